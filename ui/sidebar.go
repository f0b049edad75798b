package ui

import (
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

type sidebar struct {
	desk   *desk
	object kit.Object
	tabs   map[pageID]*kit.Button
	counts map[pageID]*kit.Slot
}

func newSidebar(d *desk) *sidebar {
	s := &sidebar{desk: d, tabs: map[pageID]*kit.Button{}, counts: map[pageID]*kit.Slot{}}
	var tabs []kit.Object
	for _, place := range destinations() {
		s.counts[place.id] = kit.NewSlot()
		s.tabs[place.id] = kit.NewTab(place.glyph, place.name, s.counts[place.id].Box, func() { d.show(place.id) })
		tabs = append(tabs, s.tabs[place.id])
	}
	s.object = kit.Inset(18, 12, 10, 12, kit.Fill(look.Sidebar), kit.Column(16,
		kit.Pad(0, 6, d.app.brand(28)),
		kit.Column(8,
			kit.NewButton(kit.Primary, look.Send, lang.L("Send a document"), func() { d.show(quickRoutePage) }),
			kit.NewButton(kit.Plain, look.Plus, lang.L("New thread"), func() { d.show(newThreadPage) })),
		kit.Column(2, tabs...), kit.Grow(), s.identity()))
	return s
}

func (a *App) brand(side float32) kit.Object {
	logo := canvas.NewImageFromResource(a.fyne.Icon())
	logo.SetMinSize(fyne.NewSquareSize(side))
	name := kit.Title
	name.Size = side * 0.62
	return kit.Row(10, logo, kit.Label("LWE", name))
}

// identity says whose desk this is and, where there are several people, switches between them.
func (s *sidebar) identity() kit.Object {
	d := s.desk
	if len(d.app.people) == 1 {
		address := d.accounts[0].Address
		local, domain, _ := strings.Cut(address, "@")
		return kit.Pad(8, 8, personLine(address, local, "@"+domain))
	}
	return kit.Column(2, kit.Pad(0, 8, kit.Line(lang.L("Demo: switch person"), kit.Small)),
		kit.NewTile(lang.L("Switch person"), kit.Row(0,
			kit.Grow(personLine(d.person.Address, d.person.Name, d.person.Job)),
			kit.NewIcon(look.Down, look.Muted, 16)),
			s.switchPerson))
}

func (s *sidebar) switchPerson() {
	a := s.desk.app
	fetch(s.desk.ctx, a, func() ([]int, error) {
		counts := make([]int, len(a.people))
		for i, person := range a.people {
			tasks, err := person.Engine.Todo(lwe.ByArrival)
			if err != nil && !noAccount(err) {
				return nil, err
			}
			counts[i] = len(tasks)
		}
		return counts, nil
	}, func(counts []int, err error) {
		if err != nil {
			a.fail(err)
			return
		}
		var dialog *kit.Dialog
		var tiles []kit.Object
		for i, person := range a.people {
			line := personLine(person.Address, person.Name, joined(person.Job, person.Address),
				when(counts[i] > 0, kit.Chip(kit.Status{Text: strconv.Itoa(counts[i]) + " " + lang.L("to do"),
					Tone: look.Accent})))
			tiles = append(tiles, kit.NewTile(person.Name, line, func() {
				dialog.Close()
				a.enter(person)
			}))
		}
		dialog = a.dialog(lang.L("Switch person"), nil, kit.Column(0, tiles...))
	})
}

func (s *sidebar) update() {
	d := s.desk
	for id, tab := range s.tabs {
		if id == d.current || id == todoPage && d.current == selectionPage {
			tab.SetKind(kit.ChosenTab)
		} else {
			tab.SetKind(kit.Tab)
		}
	}
	noticeTone := look.Accent
	if slices.ContainsFunc(d.notices, func(n lwe.Notice) bool { return n.Problem }) {
		noticeTone = look.Bad
	}
	s.count(todoPage, len(d.tasks)+len(d.replies), look.Accent)
	s.count(noticesPage, len(d.notices), noticeTone)
	s.count(contactsPage, len(filter(d.known, func(c lwe.Contact) bool { return len(c.NewKeys) > 0 })), look.Bad)
}

func (s *sidebar) count(id pageID, n int, tone look.Tone) {
	status := kit.Status{Tone: tone}
	if n > 0 {
		status.Text = strconv.Itoa(n)
	}
	s.counts[id].Show(status, func() kit.Object { return kit.Chip(status) })
}
