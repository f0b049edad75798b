package ui

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/form"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// amender is the inputs of an amendment.
type amender struct {
	view    *threadView
	library []*lwe.Path
	shelf   *kit.Chooser
	// folder is where the path is, unless it is one of the library's. swaps holds the folders of other subflows.
	folder string
	swaps  map[string]string
	// path is nil until a sound one has been read; reads counts the readings, of which only the last holds.
	path    *lwe.Path
	reads   int
	roles   *form.Roles
	details *kit.Slot
}

// candidate is a path as it was read, with what an amendment to it needs.
type candidate struct {
	path     *lwe.Path
	findings []patterns.Finding
	subflows []string
	vacant   []patterns.Role
}

func (v *threadView) amend() {
	inOrder(v.ctx, v.desk.app, func() ([]*lwe.Path, error) {
		library, err := v.desk.engine.Library()
		for _, design := range v.desk.paths.designOffers() {
			library = append(library, design.path)
		}
		return library, err
	}, func(library []*lwe.Path, err error) {
		if err != nil {
			v.desk.app.fail(err)
			return
		}
		newAmender(v, filter(library, func(p *lwe.Path) bool { return !p.Offered })).ask()
	})
}

func newAmender(v *threadView, library []*lwe.Path) *amender {
	m := &amender{view: v, library: library, details: kit.NewSlot(), roles: form.NewRoles(nil, nil, nil, nil)}
	var labels []string
	for _, path := range library {
		if path.Publisher == "" {
			labels = append(labels, joined(path.Name, lang.L("Your design"), path.ID))
		} else {
			labels = append(labels, joined(path.Name, path.Publisher, moment(path.Published)))
		}
	}
	m.shelf = kit.NewChooser(lang.L("One of your paths"), labels, func(label string) {
		if i := slices.Index(labels, label); i >= 0 {
			m.folder, m.swaps = "", nil
			m.read(func() (candidate, error) { return candidate{path: library[i]}, nil })
		}
	})
	return m
}

func (m *amender) ask() {
	v, d := m.view, m.view.desk
	folder := kit.NewButton(kit.Plain, look.Folder, lang.L("From a folder…"), func() { d.app.chooseFolder(m.openFolder) })
	const everyThread = 1
	scope := kit.NewSwitch(0, nil, lang.L("This thread"), lang.L("All my unfinished threads of this path"))
	d.propose(proposal{
		title: lang.L("Amend the path"), question: lang.L("Make these changes?"), verb: lang.L("Amend"), said: lang.L("Threads amended: %d"),
		body: []kit.Object{
			kit.Para(lang.L("Another path is put in force from where the thread stands. An open task follows the activity "+
				"of the same name. Everyone sees what you changed."), kit.Body),
			kit.Field(lang.L("The new path"), kit.Row(8, when(len(m.library) > 0, kit.Grow(m.shelf.Outlined())), folder)),
			m.details.Box, kit.Field(lang.L("Amend"), kit.Flow(0, scope))},
		prepare: func(reason string) func(bool) ([]lwe.Effect, error) {
			a := lwe.Amendment{Path: m.path, Roles: m.roles.Named(), Reason: reason, All: scope.Chosen() == everyThread}
			return func(preview bool) ([]lwe.Effect, error) {
				switch {
				case a.Path == nil:
					return nil, errors.New(lang.L("Choose a path that has no mistakes."))
				case preview:
					return d.engine.PreviewAmendment(v.id, a)
				}
				return d.engine.Amend(v.id, a)
			}
		},
	})
}

func (m *amender) openFolder(folder string) {
	m.shelf.ClearSelected()
	m.folder, m.swaps = folder, map[string]string{}
	m.readFolder()
}

// swap gives an activity the subflow in a folder, or with "" its own again.
func (m *amender) swap(activity, folder string) {
	if m.swaps[activity] = folder; folder == "" {
		delete(m.swaps, activity)
	}
	m.readFolder()
}

func (m *amender) readFolder() {
	folder, swaps := m.folder, maps.Clone(m.swaps)
	m.read(func() (c candidate, err error) {
		if c.path, c.findings, err = lwe.OpenPath(folder); c.path != nil {
			c.subflows = c.path.Subflows()
		}
		if c.path != nil && len(swaps) > 0 {
			c.path, c.findings, err = lwe.OpenPathWith(folder, swaps)
		}
		return c, err
	})
}

func (m *amender) read(open func() (candidate, error)) {
	v, d := m.view, m.view.desk
	m.path, m.reads = nil, m.reads+1
	reading := m.reads
	fetch(d.ctx, d.app, func() (c candidate, err error) {
		if c, err = open(); c.path != nil {
			c.vacant, err = d.engine.Vacancies(v.id, c.path)
		}
		return c, err
	}, func(c candidate, err error) {
		if reading == m.reads {
			m.show(c, err)
		}
	})
}

func (m *amender) show(c candidate, err error) {
	d := m.view.desk
	if top := kit.TopDialog(d.app.canvas()); top != nil {
		top.Complain("")
	}
	m.path, m.roles = c.path, form.NewRoles(c.vacant, m.roles.Named(), d.addresses, func() {})
	var about kit.Object
	if err != nil {
		about = kit.Banner(look.Bad, explain(err))
	} else if c.path != nil {
		about = badgeLine(look.Route, look.Accent, fmt.Sprintf(lang.L("Chosen: %s"), c.path.Name), cmp.Or(m.folder, c.path.Description))
	}
	var other kit.Object
	if own := m.view.status.Path; c.path != nil && c.path.Name != own {
		other = kit.Banner(look.Warn, fmt.Sprintf(lang.L("This thread follows “%s”, and the path that you chose is “%s”."), own, c.path.Name))
	}
	m.details.Set(kit.Column(12, about, other, findings(c.findings), kit.Each(10, c.subflows, m.subflow),
		when(len(c.vacant) > 0, kit.Well(kit.Para(lang.L("Name the people of its new roles."), kit.Body), m.roles.Object))))
}

func (m *amender) subflow(activity string) kit.Object {
	folder, swapped := m.swaps[activity]
	control := link(look.Undo, lang.L("Keep its own"), func() { m.swap(activity, "") })
	if !swapped {
		folder = lang.L("As the path has it")
		control = link(look.Folder, lang.L("Swap…"), func() {
			m.view.desk.app.chooseFolder(func(folder string) { m.swap(activity, folder) })
		})
	}
	return badgeLine(look.Route, look.Neutral, fmt.Sprintf(lang.L("Subflow: %s"), spoken(activity)), folder, control)
}
