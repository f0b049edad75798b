package form

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
	"example.org/lwe/ui/internal/people"
)

// Addresses splits a list as people type or paste it. The engine judges each address.
func Addresses(text string) []string { return people.Addresses(text) }

// NewPeople returns a box for one address or many, which suggests the contacts that match what is being typed.
func NewPeople(many bool, contacts func() []string) *kit.Entry {
	box := kit.NewEntry(lang.L("name@example.org"))
	if many {
		box.PlaceHolder = lang.L("Addresses, with commas between")
	}
	box.Offer(look.Down, func() {
		kept, suggested := suggest(box.Text, many, contacts())
		var items []*fyne.MenuItem
		for _, address := range suggested {
			items = append(items, fyne.NewMenuItem(address, func() {
				box.SetText(strings.Join(append(kept, address), ", "))
				box.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEnd})
			}))
		}
		if items == nil {
			items = []*fyne.MenuItem{{Label: lang.L("No contact matches; type the address"), Disabled: true}}
		}
		kit.Menu(box, items...)
	})
	return box
}

// suggest returns the addresses that stay in the box, and the contacts that may follow them.
func suggest(text string, many bool, contacts []string) (kept, suggested []string) {
	const most = 15
	kept, begun := Addresses(text), ""
	if last := len(kept) - 1; last >= 0 {
		if _, domain, _ := strings.Cut(kept[last], "@"); !strings.Contains(domain, ".") {
			kept, begun = kept[:last], strings.ToLower(kept[last])
		}
	}
	for _, contact := range contacts {
		if strings.Contains(contact, begun) && !slices.Contains(kept, contact) && len(suggested) < most {
			suggested = append(suggested, contact)
		}
	}
	if !many {
		kept = nil
	}
	return kept, suggested
}

// Roles holds a box for each role that someone has to name.
type Roles struct {
	// Object is nil without roles.
	Object kit.Object
	boxes  map[string]*kit.Entry
}

// NewRoles returns boxes filled in with a draft, or else with the people named so far.
func NewRoles(roles []patterns.Role, draft map[string][]string, contacts func() []string, changed func()) *Roles {
	r := &Roles{boxes: map[string]*kit.Entry{}}
	var fields []kit.Object
	for _, role := range roles {
		box := NewPeople(role.Many, contacts)
		people, drafted := draft[role.Name]
		if !drafted {
			people = role.People
		}
		box.Text, box.OnChanged = strings.Join(people, ", "), func(string) { changed() }
		r.boxes[role.Name] = box
		help := ""
		if len(role.Not) > 0 {
			help = fmt.Sprintf(lang.L("Someone other than: %s"),
				strings.ReplaceAll(strings.Join(role.Not, ", "), "_", " "))
		}
		staffed := ""
		if role.Staff != "" {
			box.PlaceHolder = lang.L("From the staff list")
			staffed = fmt.Sprintf(lang.L("Leave it empty, and LWE finds %s in your staff list."), role.Staff)
		}
		fields = append(fields, kit.Field(role.Label, box, kit.Para(staffed, kit.Small), kit.Para(help, kit.Small)))
	}
	if fields != nil {
		r.Object = kit.Column(12, fields...)
	}
	return r
}

// Named returns the people of each role that has any.
func (r *Roles) Named() map[string][]string {
	named := map[string][]string{}
	for role, box := range r.boxes {
		if people := Addresses(box.Text); len(people) > 0 {
			named[role] = people
		}
	}
	return named
}
