package sim

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// staffed is a role that is filled from the staff list.
type staffed struct {
	name, yaml string
	// count of the candidates get it.
	count      int
	candidates []string
}

// manager returns a person's: the next one, in a ring.
func (w *World) manager(of *person) *person {
	return w.people[(slices.Index(w.people, of)+1)%len(w.people)]
}

// skilled returns who knows law: everyone but the first.
func (w *World) skilled() []*person { return w.people[1:] }

// staffing has a task go to someone from the list of the starter, or of whoever holds the task before it.
func (b *blueprint) staffing(size int, next string) string {
	w, a := b.w, b.add("chosen")
	role := &staffed{name: a.name + "_role", count: 1, yaml: "{with: {skills: law}, not: starter}"}
	for _, p := range w.skilled() {
		role.candidates = append(role.candidates, p.address)
	}
	switch w.between(1, 3) {
	case 1:
		role.yaml, role.candidates = "{of: starter, as: manager}", []string{w.manager(w.person(b.starter)).address}
	case 2:
		role.yaml, role.count = "{with: {skills: law}, count: 2}", 2
	default:
		role.candidates = where(role.candidates, func(address string) bool { return address != b.starter })
	}
	a.by, a.open, a.staffed = role.name, true, role
	a.set("next", "%s", next)
	if size == 1 {
		return a.name
	}
	namer := b.add("name")
	namer.set("names", "[%s]", role.name)
	return b.leadTo(namer, a.name)
}

// importStaff gives every device the list, once a path needs it.
func (w *World) importStaff() {
	text := "Name;E-mail;Skills;Reports to\n"
	for _, p := range w.people {
		skills := "Filing"
		if slices.Contains(w.skilled(), p) {
			skills += ", Law"
		}
		text += strings.Join([]string{p.name, p.address, skills, w.manager(p).name}, ";") + "\n"
	}
	w.staffList = filepath.Join(w.dir, "staff.csv")
	w.must(os.WriteFile(w.staffList, []byte(text), 0o600), "writing the staff list")
	for _, d := range w.devices() {
		d.importStaff()
	}
}

func (d *device) importStaff() {
	d.insist("imports the staff list", func() error {
		_, err := d.engine.ImportStaff(d.w.staffList)
		return err
	})
}

// checkStaffed makes sure that the list gave each role as many people as it takes, all of whom qualify.
func (h *history) checkStaffed() {
	for _, s := range h.steps {
		for _, a := range where(h.activities, func(a *activity) bool { return a.staffed != nil }) {
			role := a.staffed
			chosen := s.Roles[role.name]
			if h.activityOf(s) == a && s.closes() && !slices.Contains(role.candidates, s.By) {
				h.w.breaks(Staffed, "%s has done %s, which is for one of %v", s.By, a.name, role.candidates)
			}
			if len(chosen) == 0 {
				continue
			}
			h.w.seen["role from the list"]++
			qualified := where(union(chosen), func(address string) bool { return slices.Contains(role.candidates, address) })
			if len(chosen) != role.count || len(qualified) != role.count {
				h.w.breaks(Staffed, "%v were chosen as %s", chosen, fmt.Sprint(role.name, ": ", role.yaml))
			}
		}
	}
}
