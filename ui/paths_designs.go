package ui

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/examples"
	"example.org/lwe/internal/design"
	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/drawing"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

func designPlace(e design.Entry) string {
	if e.Elsewhere {
		return e.Folder
	}
	return lang.L("On this computer")
}

func designStates(e design.Entry) []kit.Status {
	states := []kit.Status{{Text: lang.L("Your design"), Tone: look.Accent}}
	if e.Unsaved {
		states = append(states, kit.Status{Text: lang.L("Not saved yet"), Tone: look.Warn})
	}
	return states
}

// askNew makes a design, from nothing or from a template.
func (p *paths) askNew() {
	d := p.desk
	sources, labels := []fs.FS{design.Blank()}, []string{lang.L("A blank path")}
	for _, template := range examples.All() {
		sources, labels = append(sources, template), append(labels, design.NameOf(template))
	}
	name, from := kit.NewEntry(lang.L("Such as: Contract approval")), kit.NewChooser("", labels, nil)
	from.Selected = labels[0]
	var folder string
	submits(name, d.app.ask(question{
		title: lang.L("Design a path"), verb: lang.L("Create"),
		body: []kit.Object{kit.Field(lang.L("Name"), name), kit.Field(lang.L("Start from"), from.Outlined())},
		prepare: func() func() error {
			source, name := sources[from.SelectedIndex()], name.Text
			return func() (err error) {
				folder, err = d.shelf().Create(source, name)
				return err
			}
		},
		done: func() { d.design(folder) },
	}))
}

// openFolder puts the path in a folder on the list.
func (p *paths) openFolder(folder string) {
	d := p.desk
	inOrder(d.ctx, d.app, func() (string, error) {
		opened, err := d.shelf().Open(folder)
		if err != nil {
			return "", err
		}
		return opened.Folder, opened.Keep()
	}, func(folder string, err error) {
		if err != nil {
			d.app.fail(err)
			return
		}
		p.seek(folder)
		p.reload()
	})
}

// startFrom goes to where a thread is started from the path in a folder.
func (d *desk) startFrom(folder string) {
	inOrder(d.ctx, d.app, func() ([]offer, error) { return d.paths.designOffers(), nil }, func(offers []offer, _ error) {
		if i := slices.IndexFunc(offers, func(o offer) bool { return strings.HasPrefix(o.key, folder+"\x00") }); i >= 0 {
			d.newThread.seek(offers[i].key)
		} else {
			d.newThread.openFolder(folder) // which says what is wrong
		}
		d.show(newThreadPage)
	})
}

// designOffers returns the designs that can run, as they were last saved. It is for work given to inOrder, and
// checks a design again only when it has changed.
func (p *paths) designOffers() []offer {
	var offers []offer
	checked := map[string]offer{}
	for _, e := range p.desk.shelf().List() {
		key := e.Folder + "\x00" + e.Changed.String()
		o, known := p.checked[key]
		if !known {
			o = offer{key: key, source: designStates(e)[0]}
			o.path, o.findings, _ = lwe.OpenPath(e.Folder) // its own page says what is wrong
		}
		if checked[key] = o; o.path != nil {
			o.name = o.path.Name
			offers = append(offers, o)
		}
	}
	p.checked = checked
	return offers
}

// designPage checks a design again whenever it has changed.
func (p *paths) designPage(first design.Entry) page {
	d := p.desk
	var diagram *drawing.View
	var shown design.Entry
	page, diagram := p.drawn(first.Name, func(slot *kit.Slot) {
		s, ok := p.item(first.Folder)
		if !ok || s.Entry == shown {
			return
		}
		shown = s.Entry
		var opened *design.Design
		inOrder(d.ctx, d.app, func() (v verdict, err error) {
			if opened, err = d.shelf().Open(s.Folder); err == nil {
				v = judge(opened.Snapshot)
			}
			return v, err
		}, func(v verdict, err error) {
			if err != nil {
				slot.Set(kit.Column(14, heading(lang.L("Your design"), s.Name), kit.Banner(look.Bad, explain(err)),
					kit.Flow(8, button(lang.L("Show its folder"), func() { d.app.showFolder(s.Folder) }),
						button(lang.L("Remove…"), func() { p.removeDesign(s.Entry) }))))
				return
			}
			diagram.Set(v.outline)
			diagram.Mark(marksOf(v.findings))
			slot.Set(p.describeDesign(s.Entry, opened, v, diagram.Box))
		})
	})
	return page
}

func (p *paths) describeDesign(e design.Entry, opened *design.Design, v verdict, diagram kit.Object) kit.Object {
	d, ready, warning := p.desk, v.path != nil && !e.Unsaved, ""
	switch {
	case e.Unsaved:
		warning = lang.L("It has changes that are not saved yet. Edit it to save or discard them.")
	case !ready:
		warning = lang.L("It has mistakes, so it cannot run yet. Edit it to see where they are.")
	}
	item := func(label string, enabled bool, action func()) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, Action: action, Disabled: !enabled}
	}
	var more *kit.Button
	more = link(look.Down, lang.L("More"), func() {
		kit.Menu(more, slices.Concat([]*fyne.MenuItem{
			item(lang.L("Export as BPMN…"), v.path != nil, func() { d.exportBPMN(v.path) }),
			item(lang.L("Make a copy"), true, func() {
				d.openDesign(func() (string, error) { return opened.CopyTo(string(d.shelf())) })
			}),
		}, d.folderItems(opened), []*fyne.MenuItem{
			fyne.NewMenuItemSeparator(), item(lang.L("Remove…"), true, func() { p.removeDesign(e) }),
		})...)
	})
	start := kit.NewButton(kit.Primary, look.Play, lang.L("Start a thread"), func() { d.startFrom(e.Folder) })
	practise := button(lang.L("Practise"), func() { d.practise(v.path) })
	publish := button(lang.L("Publish…"), func() { p.publish(e.Folder) })
	start.SetEnabled(ready)
	publish.SetEnabled(ready)
	practise.SetEnabled(v.path != nil)
	return kit.Column(14,
		kit.TopRow(8, kit.Grow(heading(lang.L("Your design"), e.Name)), more),
		kit.Prose(opened.Path().Text(design.Place{"description"}), kit.Body),
		kit.Banner(look.Warn, warning),
		kit.Flow(8, start, kit.NewButton(kit.Plain, look.Pencil, lang.L("Edit"), func() { d.design(e.Folder) }),
			practise, publish),
		diagram, when(e.Elsewhere, fact(lang.L("Folder"), e.Folder)))
}

func (d *desk) folderItems(opened *design.Design) []*fyne.MenuItem {
	return []*fyne.MenuItem{
		fyne.NewMenuItem(lang.L("Copy to a folder…"), func() {
			snapshot := opened.Snapshot
			d.app.chooseFolder(func(parent string) { d.copyDesign(snapshot, parent) })
		}),
		fyne.NewMenuItem(lang.L("Show its folder"), func() { d.app.showFolder(opened.Folder) }),
	}
}

func (d *desk) copyDesign(s design.Snapshot, parent string) {
	inOrder(d.ctx, d.app, func() (string, error) { return s.CopyTo(parent) }, func(folder string, err error) {
		if err != nil {
			d.app.fail(err)
			return
		}
		d.app.toast.say(fmt.Sprintf(lang.L("Copied to %s"), folder))
	})
}

func (p *paths) removeDesign(e design.Entry) {
	d, what := p.desk, lang.L("Its threads go on, and so does any copy in your library.")
	if e.Elsewhere {
		what = lang.L("It leaves this list. Its folder stays as it is.")
	}
	d.app.ask(question{
		title: fmt.Sprintf(lang.L("Remove %s?"), e.Name), verb: lang.L("Remove"), danger: true,
		body: []kit.Object{kit.Para(what, kit.Body),
			when(e.Unsaved, kit.Banner(look.Warn, lang.L("Its unsaved changes will be lost.")))},
		prepare: func() func() error {
			if s, open := d.pages[designerPage].(*studio); open && s.design.Folder == e.Folder {
				s.close()
			}
			return func() error { return d.shelf().Remove(e.Folder) }
		},
		done: d.saying(""),
	})
}
