package patterns

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"example.org/lwe/patterns/internal/model"
)

// Unnumbered returns the names of the serial numbers that the task has yet to give.
func (s *Sheet) Unnumbered() []string {
	var names []string
	for _, e := range s.entries {
		if e.leaf.Type == model.Serial && s.task != nil && !s.task.onErrand() && e.known && e.Value.IsEmpty() && s.seat.edits(e.Name) {
			names = append(names, e.Name)
		}
	}
	return names
}

// Number fills in those of the serial numbers that are [Sheet.Unnumbered]. One that has been given never changes.
func (s *Sheet) Number(serials map[string]string) {
	for _, name := range s.Unnumbered() {
		if e, _ := s.find(name); serials[name] != "" {
			e.Value = Text(serials[name])
			s.compute()
		}
	}
}

// Serial writes the nth serial number of a field, given at that time.
func (p *Path) Serial(field string, n int64, at time.Time) string {
	if zone, err := time.LoadLocation(p.model.Zone); err == nil && p.model.Zone != "" {
		at = at.In(zone)
	}
	return model.SerialMark.ReplaceAllStringFunc(cmp.Or(p.views.Leaf(field).Format, "{n}"), func(mark string) string {
		if mark == "{year}" {
			return strconv.Itoa(at.Year())
		}
		digits, _ := strconv.Atoi(model.SerialMark.FindStringSubmatch(mark)[1]) // none for a bare {n}
		return fmt.Sprintf("%0*d", digits, n)
	})
}

// renumbers reports whether the step writes a part that already had one value.
func (n *node) renumbers(part string) bool {
	return slices.ContainsFunc(n.writes, func(v *version) bool {
		return v.Part == part && len(v.replaces) == 1 && v.replaces[0].Hash != ""
	})
}
