package ui

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/form"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// offer is a path from which a thread can start. The path is nil if its folder has mistakes.
type offer struct {
	key      string
	path     *lwe.Path
	name     string
	source   kit.Status
	findings []patterns.Finding
	// template is the folder of a path that is built in.
	template fs.FS
}

// newThread is the page on which one chooses a path, and starts a thread from it.
type newThread struct {
	browser[offer]
	// opened holds the paths that were opened from folders or the gallery, and reads counts them.
	opened []offer
	reads  int
	reload func()
}

func newNewThread(d *desk) *newThread {
	n := &newThread{}
	n.key = func(o offer) string { return o.key }
	n.open = func(o offer) page {
		if o.key == galleryKey {
			return n.gallery()
		}
		return newStarter(d, o)
	}
	n.line = func(o offer) kit.Item {
		item := kit.Item{Glyph: look.Route, Title: o.name, States: []kit.Status{o.source}}
		switch {
		case o.key == galleryKey:
			item.Glyph, item.Detail = look.Copy, lang.L("Leave, expenses, contracts and more")
		case o.path == nil:
			item.Detail = lang.L("This path has mistakes")
		default:
			item.Detail = o.path.Description
		}
		return item
	}
	n.nothing = func() kit.Object { return nil }
	n.reload = reloader(d.ctx, d.app, always(d.offers), func(offers []offer, err error) {
		if err != nil {
			n.failed(err)
			return
		}
		n.set(slices.Concat(n.opened, offers))
	})
	n.build(d, lang.L("New thread"), nil, kit.Row(0, kit.Line(lang.L("Choose a path"), kit.Muted),
		link(look.Folder, lang.L("From a folder…"), func() { d.app.chooseFolder(n.openFolder) })))
	return n
}

func (n *newThread) refresh() { n.reload() }

// offers returns the library's paths, the person's designs, and then the gallery of templates.
func (d *desk) offers() ([]offer, error) {
	library, err := d.engine.Library()
	var offers []offer
	for _, path := range library {
		if !path.Offered && !slices.ContainsFunc(offers, func(o offer) bool { return o.key == path.ID }) {
			offers = append(offers, offer{key: path.ID, path: path, name: path.Name,
				source: kit.Status{Text: lang.L("In your library"), Tone: look.Good}})
		}
	}
	offers = append(offers, d.paths.designOffers()...)
	builtIn := kit.Status{Text: fmt.Sprintf(lang.L("%d built in"), len(templates())), Tone: look.Neutral}
	return append(offers, offer{key: galleryKey, name: lang.L("Templates"), source: builtIn}), err
}

// readPath checks the path in a folder, in the background.
func (d *desk) readPath(folder string, then func(offer)) {
	fetch(d.ctx, d.app, func() (o offer, err error) {
		o = offer{name: filepath.Base(folder), source: kit.Status{Text: lang.L("From a folder"), Tone: look.Accent}}
		if o.path, o.findings, err = lwe.OpenPath(folder); o.path != nil {
			o.name = o.path.Name
		}
		return o, err
	}, func(o offer, err error) {
		if err != nil {
			d.app.fail(err)
			return
		}
		then(o)
	})
}

func (n *newThread) openFolder(folder string) {
	n.desk.readPath(folder, func(o offer) { n.add(folder, o) })
}

// add puts an offer at the top of the list, in place of an earlier one from the same place, and chooses it.
func (n *newThread) add(place string, o offer) {
	n.reads++
	o.key = fmt.Sprintf("%s\x00%d", place, n.reads)
	n.opened = append([]offer{o}, filter(n.opened, func(old offer) bool {
		return !strings.HasPrefix(old.key, place+"\x00")
	})...)
	n.seek(o.key)
	n.reload()
}

func findings(all []patterns.Finding) kit.Object {
	return kit.Each(8, all, func(f patterns.Finding) kit.Object {
		if f.Warning {
			return kit.Banner(look.Warn, f.String())
		}
		return kit.Banner(look.Bad, f.String())
	})
}

// starter asks for what a thread needs before it can start.
type starter struct {
	plain
	desk           *desk
	path           *lwe.Path
	roles          *form.Roles
	as             *kit.Chooser
	attached       []string
	files, problem *kit.Slot
	start          *kit.Button
	people         kit.Object
}

func newStarter(d *desk, o offer) page {
	if o.path == nil {
		return &plain{name: o.name, object: sheet(heading(o.source.Text, o.name,
			kit.Para(lang.L("Mend these mistakes, and then open the folder again."), kit.Muted)), findings(o.findings))}
	}
	s := &starter{desk: d, path: o.path, files: kit.NewSlot(), problem: kit.NewSlot()}
	s.roles = form.NewRoles(o.path.Roles, nil, d.addresses, func() { s.problem.Set(nil) })
	var own []string
	for _, account := range d.accounts {
		own = append(append(own, account.Address), account.Aliases...)
	}
	s.as = kit.NewChooser("", own, nil)
	s.as.Selected = own[0]
	s.start = kit.NewButton(kit.Primary, look.Play, lang.L("Start the thread"), s.begin)
	s.name = o.name
	diagram := d.newDiagram()
	diagram.Set(o.path.Outline())
	s.people = kit.Pad(0, 0, kit.Section(lang.L("Who takes part"), nil, s.roles.Object,
		when(len(own) > 1, kit.Field(lang.L("Your address"), s.as.Outlined()))))
	body := sheet(heading(o.source.Text, o.name, kit.Prose(o.path.Description, kit.Body),
		kit.Flow(4, d.tryButtons(o.path, o.template), link(look.Threads, lang.L("Start many from a table…"), func() {
			d.startMany(o.path, s.as.Selected, lwe.Input{Roles: s.roles.Named(), Attach: slices.Clone(s.attached)})
		}))),
		findings(o.findings), s.people, s.files.Box, kit.Section(lang.L("How it goes"), nil, diagram.Box))
	diagram.InPage(520, body.(fyne.Scrollable).Scrolled)
	s.object = withFooter(body,
		kit.Column(10, s.problem.Box,
			kit.Row(16, kit.Para(lang.L("Next comes the first task, with the form to fill in."), kit.Small), s.start)))
	s.showFiles()
	return s
}

func (s *starter) showFiles() {
	line := func(name, note string, beside kit.Object) kit.Object {
		return kit.Row(10, kit.Badge(look.File, look.Neutral, 32),
			kit.Grow(kit.Column(0, kit.Line(name, kit.Body), kit.Line(note, kit.Small))), beside)
	}
	s.files.Set(kit.Section(lang.L("Files"), nil,
		kit.Each(10, s.path.Files,
			func(name string) kit.Object { return line(name, lang.L("Comes with the path"), nil) }),
		kit.Each(10, s.attached, func(path string) kit.Object {
			name := filepath.Base(path)
			return line(name, filepath.Dir(path), kit.NewButton(kit.Tool, look.Cross,
				fmt.Sprintf(lang.L("Remove %s"), name), func() {
					s.attached = filter(s.attached, func(other string) bool { return other != path })
					s.showFiles()
				}))
		}),
		kit.Well(kit.Row(8, kit.Para(lang.L("Drop files on this window to add them."), kit.Small),
			link(look.Plus, lang.L("Add a file…"), func() {
				s.desk.app.chooseFile(func(path string) { s.attach([]string{path}) })
			})))))
}

func (s *starter) attach(paths []string) {
	s.attached = append(s.attached,
		filter(paths, func(path string) bool { return !slices.Contains(s.attached, path) })...)
	s.showFiles()
}

func (s *starter) drop(paths []string) bool {
	if slices.ContainsFunc(paths, func(path string) bool { return ending(path) == ".lwe" }) {
		return false
	}
	s.attach(paths)
	return true
}

// edit passes over the links above the inputs.
func (s *starter) edit() {
	if !kit.FocusFirst(s.people) {
		kit.FocusFirst(s.files.Box)
	}
}

func (s *starter) proceed() { s.start.Tapped(nil) }

func (s *starter) begin() {
	d, as := s.desk, s.as.Selected
	in := lwe.Input{Roles: s.roles.Named(), Attach: slices.Clone(s.attached)}
	for _, role := range s.path.Roles {
		if in.Roles[role.Name] == nil && role.Staff == "" {
			s.problem.Set(kit.Banner(look.Bad, fmt.Sprintf(lang.L("Name someone as %s."), role.Label)))
			return
		}
	}
	s.start.Disable()
	inOrder(d.ctx, d.app, func() (lwe.Thread, error) { return d.engine.New(s.path, as, in) },
		func(t lwe.Thread, err error) {
			s.start.Enable()
			if err != nil {
				s.problem.Set(kit.Banner(look.Bad, explain(err)))
				return
			}
			d.newThread.forget()
			if len(t.Open) > 0 && t.Open[0].Task != "" {
				d.todo.startOnSight = t.Open[0].Task
				d.showTask(t.Open[0].Task)
			} else {
				d.showThread(t.ID)
			}
		})
}

// forget empties the page, so that the next thread starts afresh.
func (n *newThread) forget() {
	n.seek(n.chosen)
	n.set(nil)
}
