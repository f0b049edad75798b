package ui

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/form"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// paths is the library.
type paths struct {
	browser[*lwe.Path]
	reload func()
}

func newPaths(d *desk) *paths {
	p := &paths{}
	p.key = func(path *lwe.Path) string { return path.ID + " " + path.Publisher }
	p.line = func(path *lwe.Path) kit.Item {
		return kit.Item{
			Glyph: look.Route, Title: path.Name, Detail: fmt.Sprintf(lang.L("Published by %s"), d.who(path.Publisher)),
			When: brief(path.Published, d.engine.Now()), States: pathStates(path),
		}
	}
	p.open = func(first *lwe.Path) page {
		return newLive(first.Name, func(slot *kit.Slot) {
			if path, ok := p.item(p.key(first)); ok {
				slot.Show(pathStates(path), func() kit.Object { return p.describe(path) })
			}
		})
	}
	choose := func() { d.app.chooseFolder(p.publish) }
	p.nothing = func() kit.Object {
		return kit.Empty(look.Route, lang.L("Your library is empty"),
			lang.L("A path says who does what, and in which order. Publish one and share it, "+
				"so that colleagues can see that a task follows the real thing."),
			button(lang.L("Publish from a folder…"), choose))
	}
	p.reload = reloader(d.ctx, d.app, always(d.engine.Library), func(library []*lwe.Path, err error) {
		if err != nil {
			p.failed(err)
			return
		}
		p.set(library)
	})
	p.build(d, lang.L("Paths"), link(look.Plus, lang.L("Publish…"), choose), nil)
	return p
}

func (p *paths) refresh() { p.reload() }

func (p *paths) drop(files []string) bool {
	if len(files) != 1 || isPackage(files[0]) {
		return false
	}
	p.publish(files[0])
	return true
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

func (p *paths) describe(path *lwe.Path) kit.Object {
	d := p.desk
	remove := kit.NewButton(kit.Danger, "", lang.L("Remove…"), func() { p.remove(path) })
	actions := kit.Flow(8, kit.NewButton(kit.Primary, look.Play, lang.L("Start a thread"), func() {
		d.newThread.seek(path.ID)
		d.show(newThreadPage)
	}), button(lang.L("Share…"), func() { p.share(path) }), remove)
	if path.Offered {
		actions = kit.Flow(8, kit.NewButton(kit.Primary, look.Tick, lang.L("Add to my library"), func() {
			d.do("", func() error { return d.engine.AcceptPath(path.ID) })
		}), remove)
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
		actions,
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
				p.seek(p.key(published))
				d.refresh()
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
