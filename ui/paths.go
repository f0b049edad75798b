package ui

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/design"
	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/drawing"
	"example.org/lwe/ui/internal/form"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

var bpmnEndings = []string{".bpmn", ".bpmn2", ".xml"}

// shelved is a path of the library or, without one, a design.
type shelved struct {
	path *lwe.Path
	design.Entry
}

// paths is the person's designs, and the library.
type paths struct {
	browser[shelved]
	reload func()
	// checked holds what designOffers has found.
	checked map[string]offer
}

func newPaths(d *desk) *paths {
	p := &paths{}
	p.key = func(s shelved) string {
		if s.path == nil {
			return s.Folder
		}
		return s.path.ID + " " + s.path.Publisher
	}
	p.line = func(s shelved) kit.Item {
		if s.path == nil {
			return kit.Item{Glyph: look.Pencil, Title: s.Name, Detail: designPlace(s.Entry),
				When: brief(s.Changed, d.engine.Now()), States: designStates(s.Entry)}
		}
		return kit.Item{
			Glyph: look.Route, Title: s.path.Name, Detail: fmt.Sprintf(lang.L("Published by %s"), d.who(s.path.Publisher)),
			When: brief(s.path.Published, d.engine.Now()), States: pathStates(s.path),
		}
	}
	p.open = func(s shelved) page {
		if s.path == nil {
			return p.designPage(s.Entry)
		}
		return p.libraryPage(s)
	}
	p.nothing = func() kit.Object {
		return kit.Empty(look.Route, lang.L("You have no paths yet"),
			lang.L("A path says who does what with a document, and in which order. "+
				"Design one from nothing or from a template, and practise it before anyone else is involved."),
			kit.NewButton(kit.Primary, look.Plus, lang.L("Design a path…"), p.askNew))
	}
	p.reload = reloader(d.ctx, d.app, always(d.shelved), func(all []shelved, err error) {
		if err != nil {
			p.failed(err)
			return
		}
		p.set(all)
	})
	p.build(d, lang.L("Paths"), kit.NewButton(kit.Plain, look.Plus, lang.L("New…"), p.askNew), kit.Flow(0,
		link(look.Folder, lang.L("Open a folder…"), func() { d.app.chooseFolder(p.openFolder) }),
		link(look.File, lang.L("Import BPMN…"), func() { d.app.chooseFile(d.importBPMN, bpmnEndings...) })))
	return p
}

func (d *desk) shelved() ([]shelved, error) {
	var all []shelved
	for _, entry := range d.shelf().List() {
		all = append(all, shelved{Entry: entry})
	}
	library, err := d.engine.Library()
	for _, path := range library {
		all = append(all, shelved{path: path})
	}
	return all, err
}

func (p *paths) refresh() { p.reload() }

func (p *paths) drop(files []string) bool {
	switch {
	case len(files) != 1 || isPackage(files[0]):
		return false
	case slices.Contains(bpmnEndings, ending(files[0])):
		p.desk.importBPMN(files[0])
	default:
		p.openFolder(files[0])
	}
	return true
}

// drawn returns a page about a path, and the diagram that update is to put on it.
func (p *paths) drawn(name string, update func(*kit.Slot)) (*live, *drawing.View) {
	page, diagram := newLive(name, update), p.desk.newDiagram()
	diagram.InPage(520, func(e *fyne.ScrollEvent) { page.object.(*container.Scroll).Scrolled(e) })
	return page, diagram
}

func (p *paths) libraryPage(first shelved) page {
	var diagram *drawing.View
	page, diagram := p.drawn(first.path.Name, func(slot *kit.Slot) {
		if s, ok := p.item(p.key(first)); ok {
			slot.Show(pathStates(s.path), func() kit.Object { return p.describe(s.path, diagram.Box) })
		}
	})
	diagram.Set(first.path.Outline())
	return page
}

func pathStates(path *lwe.Path) []kit.Status {
	states := []kit.Status{{Text: lang.L("In your library"), Tone: look.Good}}
	if path.Offered {
		states[0] = kit.Status{Text: lang.L("Offered to you"), Tone: look.Accent}
	}
	if path.Unconfirmed {
		states = append(states, keyStatus(""))
	}
	return states
}

func (p *paths) describe(path *lwe.Path, diagram kit.Object) kit.Object {
	d := p.desk
	remove := kit.NewButton(kit.Danger, "", lang.L("Remove…"), func() { p.remove(path) })
	actions := kit.Flow(8, kit.NewButton(kit.Primary, look.Play, lang.L("Start a thread"), func() {
		d.newThread.seek(path.ID)
		d.show(newThreadPage)
	}), button(lang.L("Practise"), func() { d.practise(path) }), button(lang.L("Share…"), func() { p.share(path) }),
		button(lang.L("Export as BPMN…"), func() { d.exportBPMN(path) }), remove)
	if path.Offered {
		actions = kit.Flow(8, kit.NewButton(kit.Primary, look.Tick, lang.L("Add to my library"), func() {
			d.do("", func() error { return d.engine.AcceptPath(path.ID) })
		}), button(lang.L("Practise"), func() { d.practise(path) }), remove)
	}
	var roles []string
	for _, role := range path.Roles {
		roles = append(roles, role.Label)
	}
	return kit.Column(14,
		heading(lang.L("Path"), path.Name, kit.Flow(6, kit.Chips(pathStates(path)...)...),
			kit.Prose(path.Description, kit.Body)),
		when(path.Unconfirmed, kit.Banner(look.Warn,
			lang.L("The publisher's key is not confirmed, so this may come from someone else. See Contacts."))),
		actions, diagram,
		kit.Card(personLine(path.Publisher, fmt.Sprintf(lang.L("Published by %s"), d.who(path.Publisher)),
			moment(path.Published)),
			fact(lang.L("People to name"), strings.Join(roles, ", ")),
			fact(lang.L("Starting files"), strings.Join(path.Files, ", ")),
			fact(lang.L("Id"), path.ID)))
}

func fact(label, value string) kit.Object {
	return when(value != "", kit.TopRow(12, kit.Wide(120, kit.Para(label, kit.Muted)),
		kit.Grow(kit.Prose(value, kit.Body))))
}

func (p *paths) publish(folder string) {
	d := p.desk
	d.readPath(folder, func(o offer) {
		if o.path == nil {
			d.app.dialog(lang.L("This path has mistakes"), nil, findings(o.findings))
			return
		}
		var published *lwe.Path
		d.app.ask(question{
			title: fmt.Sprintf(lang.L("Publish %s?"), o.name), verb: lang.L("Publish"),
			body: []kit.Object{kit.Para(lang.L("It is signed as yours and added to your library. "+
				"Nobody gets it until you share it."), kit.Body), findings(o.findings)},
			prepare: just(func() (err error) {
				published, err = d.engine.Publish(o.path)
				return err
			}),
			done: func() {
				p.seek(p.key(shelved{path: published}))
				d.show(pathsPage)
			},
		})
	})
}

func (p *paths) share(path *lwe.Path) {
	d := p.desk
	people := form.NewPeople(true, d.addresses)
	submits(people, d.app.ask(question{
		title: fmt.Sprintf(lang.L("Share %s"), path.Name), verb: lang.L("Share"),
		body: []kit.Object{kit.Para(lang.L("They get it by mail, and choose whether to add it to their library."),
			kit.Body),
			kit.Field(lang.L("With"), people)},
		prepare: func() func() error {
			to := form.Addresses(people.Text)
			return func() error { return d.engine.Share(path.ID, to...) }
		},
		done: d.saying(lang.L("The path is queued to be sent")),
	}))
}

func (p *paths) remove(path *lwe.Path) {
	d := p.desk
	d.app.ask(question{
		title: fmt.Sprintf(lang.L("Remove %s?"), path.Name), verb: lang.L("Remove"), danger: true,
		body:    []kit.Object{kit.Para(lang.L("Its threads go on, and show as following an unknown path."), kit.Body)},
		prepare: just(func() error { return d.engine.RemovePath(path.ID) }), done: d.saying(""),
	})
}
