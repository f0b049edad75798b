package ui

import (
	"fmt"
	"io/fs"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/design"
	"example.org/lwe/internal/outline"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/designer"
	"example.org/lwe/ui/internal/drawing"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// studio is the designer's page: the forms, beside the diagram and the checker's findings.
type studio struct {
	plain
	desk             *desk
	design           *design.Design
	forms            *designer.Forms
	diagram          *drawing.View
	caption, state   *kit.Text
	undo, redo, save *kit.Button
	verdict          *kit.Slot
	// check and keep follow every change: one runs the checker, and the other stores the unsaved work.
	check, keep func()
	closed      bool
}

// verdict is what the checker makes of a design. The path is nil if it has mistakes.
type verdict struct {
	path     *lwe.Path
	outline  *outline.Outline
	findings []design.Finding
}

func judge(s design.Snapshot) verdict {
	var v verdict
	var findings []patterns.Finding
	if v.path, findings = lwe.LoadPathAt(s.Source()); len(findings) > 0 {
		v.findings = s.Locate(func(fsys fs.FS, folder string) []patterns.Finding {
			_, findings := lwe.LoadPathAt(fsys, folder)
			return findings
		})
	}
	v.outline = patterns.OutlineAt(s.Source())
	return v
}

func (d *desk) shelf() design.Shelf { return design.ShelfIn(d.engine.Home()) }

// newDesign copies a path's folder into the home, and opens the copy in the designer.
func (d *desk) newDesign(from fs.FS) {
	d.openDesign(func() (string, error) { return d.shelf().Create(from, "") })
}

// design opens the path in a folder in the designer.
func (d *desk) design(folder string) {
	if s, open := d.pages[designerPage].(*studio); open && !s.closed && s.design.Folder == folder && s.design.Unsaved() {
		d.show(designerPage)
		return
	}
	d.openDesign(func() (string, error) { return folder, nil })
}

func (d *desk) openDesign(folder func() (string, error)) {
	if old := d.pages[designerPage]; old != nil && d.current != designerPage {
		old.close()
	}
	inOrder(d.ctx, d.app, func() (*design.Design, error) {
		folder, err := folder()
		if err != nil {
			return nil, err
		}
		return d.shelf().Open(folder)
	}, func(opened *design.Design, err error) {
		if err != nil {
			d.app.fail(err)
			return
		}
		if old := d.pages[designerPage]; old != nil {
			old.close()
		}
		d.pages[designerPage] = newStudio(d, opened)
		d.paths.seek(opened.Folder)
		if d.show(designerPage); opened.Unsaved() {
			d.app.toast.say(lang.L("Your unsaved changes are back."))
		}
	})
}

func newStudio(d *desk, opened *design.Design) *studio {
	s := &studio{desk: d, design: opened, diagram: d.newDiagram(), verdict: kit.NewSlot()}
	s.caption, s.state = kit.Line("", kit.Heading), kit.Line("", kit.Small)
	s.undo = kit.NewButton(kit.Tool, look.Undo, lang.L("Undo"), func() { s.travel(s.design.Undo) })
	s.redo = kit.NewButton(kit.Tool, look.Redo, lang.L("Redo"), func() { s.travel(s.design.Redo) })
	s.save = button(lang.L("Save"), func() { s.saveAnd(func() {}) })
	s.check = reloader(d.ctx, d.app, func() func() (verdict, error) {
		snapshot := s.design.Snapshot
		return func() (verdict, error) { return judge(snapshot), nil }
	}, func(v verdict, _ error) { s.showVerdict(v) })
	s.keep = reloader(d.ctx, d.app, func() func() (struct{}, error) {
		snapshot, closed := s.design.Snapshot, s.closed
		return func() (struct{}, error) {
			if closed {
				return struct{}{}, nil
			}
			return struct{}{}, snapshot.Keep()
		}
	}, func(_ struct{}, err error) {
		if err != nil {
			s.state.Restyle(fmt.Sprintf(lang.L("Your changes could not be kept: %s"), explain(err)), kit.Small.In(look.Bad.Ink()))
		}
	})
	s.forms = designer.New(opened, designer.Host{
		Dialog: d.app.dialog, Explain: explain, Fail: d.app.fail, Changed: s.changed, Chosen: s.diagram.Select,
		Contacts: d.addresses, Canvas: d.app.canvas(),
		AddFile: func() { d.app.chooseFile(func(path string) { s.addFiles([]string{path}) }) },
		RemoveFile: func(name string) {
			s.changeFiles(func(now design.Snapshot) (design.FileChange, error) { return now.RemoveFile(name) })
		},
	})
	s.diagram.OnSelected = func(activity string) {
		if activity != "" {
			s.forms.Show(design.Place{design.Activities, activity})
			d.app.settle()
		}
	}
	var more *kit.Button
	more = kit.NewButton(kit.Plain, look.Down, lang.L("More"), func() { s.more(more) })
	bar := kit.Pad(8, 12, kit.Fill(look.Surface), kit.Row(8,
		link(look.Back, lang.L("Paths"), s.leave), kit.Grow(kit.Column(0, s.caption, s.state)), s.undo, s.redo, more, s.save,
		button(lang.L("Practise"), func() { s.withPath(d.practise) }),
		kit.NewButton(kit.Primary, look.Play, lang.L("Start a thread"), s.proceed)))
	s.object = kit.Column(0, bar, kit.Rule(), kit.Grow(kit.Panes(0, kit.Wide(468, s.forms.Box), kit.Rule(),
		kit.Grow(kit.Column(0, kit.Grow(kit.Pad(8, 8, s.diagram.Box)), kit.Rule(), s.verdict.Box)))))
	s.changed()
	return s
}

func (s *studio) fillsWindow() {}
func (s *studio) focus()       { s.forms.Focus() }
func (s *studio) edit()        { s.forms.Edit() }

func (s *studio) changed() {
	s.name = s.design.Path().Text(design.Place{"name"})
	s.caption.Set(s.name)
	if s.state.Restyle(lang.L("Saved"), kit.Small); s.design.Unsaved() {
		s.state.Set(lang.L("Not saved yet"))
	}
	s.undo.SetEnabled(s.design.CanUndo())
	s.redo.SetEnabled(s.design.CanRedo())
	s.save.SetEnabled(s.design.Unsaved())
	s.keep()
	s.check()
}

func (s *studio) travel(move func() error) {
	if err := move(); err != nil {
		s.desk.app.fail(err)
	}
	s.forms.Renew()
	s.changed()
}

func marksOf(findings []design.Finding) map[string]drawing.Mark {
	marks := map[string]drawing.Mark{}
	for _, f := range findings {
		switch inActivity := len(f.At) > 1 && f.At[0] == design.Activities; {
		case inActivity && !f.Warning:
			marks[f.At[1]] = drawing.Mistake
		case inActivity && marks[f.At[1]] != drawing.Mistake:
			marks[f.At[1]] = drawing.Warning
		}
	}
	return marks
}

func (s *studio) showVerdict(v verdict) {
	s.diagram.Set(v.outline)
	s.diagram.Mark(marksOf(v.findings))
	s.forms.SetFindings(v.findings)
	s.verdict.Show(append([]design.Finding{}, v.findings...), func() kit.Object {
		if len(v.findings) == 0 {
			return kit.Pad(10, 16, kit.Note(look.Done, look.Good.Ink(), lang.L("No mistakes. This path is ready to run.")))
		}
		return kit.Panes(0, kit.Block(look.Clear, 0, min(62*float32(len(v.findings)), 140)+8),
			kit.Grow(kit.Scroll(kit.Pad(4, 8, s.problems(v.findings, func() {})))))
	})
}

// problems lists findings, each of which leads to its form.
func (s *studio) problems(findings []design.Finding, chosen func()) kit.Object {
	return kit.Each(0, findings, func(f design.Finding) kit.Object {
		p := designer.Plain(s.design.Path(), f)
		return kit.NewTile(p.Text, kit.TopRow(8, kit.Pad(1, 0, kit.NewIcon(look.Alert, p.Tone.Ink(), 16)),
			kit.Grow(kit.Column(0, kit.Line(p.About, kit.Tag), kit.Excerpt(p.Text, kit.Small, 2)))), func() {
			chosen()
			s.forms.Show(f.At)
		})
	})
}

// withPath goes on with the path as it is now, unless it has mistakes.
func (s *studio) withPath(then func(*lwe.Path)) {
	d, snapshot := s.desk, s.design.Snapshot
	inOrder(d.ctx, d.app, func() (verdict, error) { return judge(snapshot), nil }, func(v verdict, _ error) {
		if v.path != nil {
			then(v.path)
			return
		}
		var dialog *kit.Dialog
		mistakes := filter(v.findings, func(f design.Finding) bool { return !f.Warning })
		dialog = d.app.dialog(lang.L("Mend these mistakes first"), nil, s.problems(mistakes, func() { dialog.Close() }))
	})
}

func (s *studio) proceed() {
	s.withPath(func(*lwe.Path) { s.saveAnd(func() { s.desk.startFrom(s.design.Folder) }) })
}

func (s *studio) more(below kit.Object) {
	d := s.desk
	discard := fyne.NewMenuItem(lang.L("Discard the unsaved changes…"), s.askToDiscard)
	discard.Disabled = !s.design.Unsaved()
	kit.Menu(below, slices.Concat([]*fyne.MenuItem{
		fyne.NewMenuItem(lang.L("Publish to my library…"), func() {
			s.withPath(func(*lwe.Path) { s.saveAnd(func() { d.paths.publish(s.design.Folder) }) })
		}),
		fyne.NewMenuItem(lang.L("Export as BPMN…"), func() { s.withPath(d.exportBPMN) }),
		fyne.NewMenuItem(lang.L("Save as a new design"), s.saveAsNew),
	}, d.folderItems(s.design), []*fyne.MenuItem{fyne.NewMenuItemSeparator(), discard})...)
}

func (s *studio) drop(paths []string) bool {
	if slices.ContainsFunc(paths, func(path string) bool { return ending(path) == ".lwe" }) {
		return false
	}
	s.addFiles(paths)
	return true
}

func (s *studio) addFiles(paths []string) {
	s.changeFiles(func(now design.Snapshot) (design.FileChange, error) { return now.AddFiles(paths) })
}

func (s *studio) changeFiles(prepare func(design.Snapshot) (design.FileChange, error)) {
	d, snapshot := s.desk, s.design.Snapshot
	inOrder(d.ctx, d.app, func() (design.FileChange, error) { return prepare(snapshot) }, func(c design.FileChange, err error) {
		if err == nil {
			err = s.design.Apply(c)
		}
		if err != nil {
			d.app.fail(err)
		}
		s.forms.Show(design.Place{design.Files})
		s.changed()
	})
}

// editMenu acts on the design while the designer is in front, and otherwise on the text that has the keyboard.
func (a *App) editMenu() *fyne.Menu {
	item := func(label string, shortcut fyne.Shortcut, button func(*studio) *kit.Button) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, Shortcut: shortcut, Action: func() {
			defer a.settle()
			if a.desk != nil && a.canvas().Overlays().Top() == nil {
				if s, is := a.desk.page().(*studio); is {
					button(s).Tapped(nil)
					return
				}
			}
			if box, is := a.canvas().Focused().(fyne.Shortcutable); is {
				box.TypedShortcut(shortcut)
			}
		}}
	}
	return fyne.NewMenu(lang.L("Edit"),
		item(lang.L("Undo"), &fyne.ShortcutUndo{}, func(s *studio) *kit.Button { return s.undo }),
		item(lang.L("Redo"), &fyne.ShortcutRedo{}, func(s *studio) *kit.Button { return s.redo }),
		item(lang.L("Save the design"), &desktop.CustomShortcut{KeyName: fyne.KeyS, Modifier: fyne.KeyModifierShortcutDefault},
			func(s *studio) *kit.Button { return s.save }))
}
