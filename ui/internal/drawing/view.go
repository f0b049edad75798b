// Package drawing shows the diagram of a path or a thread, to be zoomed, scrolled and picked from.
package drawing

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/theme"

	"example.org/lwe/internal/diagram"
	"example.org/lwe/internal/outline"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// Mark is what the checker has found in an activity.
type Mark = diagram.Mark

// The marks.
const (
	Warning = diagram.Warning
	Mistake = diagram.Mistake
)

const (
	minus look.Glyph = "M5 12 H19"
	whole look.Glyph = "M4 9 V4 H9 M15 4 H20 V9 M20 15 V20 H15 M9 20 H4 V15"
)

var fonts = sync.OnceValue(func() *diagram.Fonts {
	return diagram.NewFonts(theme.DefaultTextFont().Content(), theme.DefaultTextBoldFont().Content())
})

// Pictures is one outline, drawn downwards and across.
type Pictures struct{ down, across *diagram.Picture }

// Draw returns the work of laying out the outline, which may take long and is for another goroutine.
func (v *View) Draw() func() Pictures {
	o, noLanes := v.outline, v.noLanes
	draw := func(down bool) *diagram.Picture {
		return diagram.Draw(o, diagram.Options{Down: down, NoLanes: noLanes, Fonts: fonts(), Translate: translate})
	}
	return func() Pictures { return Pictures{draw(true), draw(false)} }
}

func translate(text string) string { return lang.L(text) }

// View is a diagram with its buttons.
type View struct {
	// Box is what goes on a page. It takes whatever room it is given.
	Box kit.Object
	// OnSelected hears of the activity that the person picks, and of "" when they pick none.
	OnSelected func(activity string)

	sheet   *Sheet
	outline *outline.Outline
	noLanes bool
	redraw  func()
	about   *kit.Slot
}

// New returns an empty view. Redraw is called when it has a new outline, and answers with [View.Show]. Save is
// called when the person wants a file of the diagram, with the button that they pressed.
func New(redraw func(), save func(below kit.Object)) *View {
	v := &View{redraw: redraw, about: kit.NewSlot()}
	v.sheet = newSheet(func(box diagram.Box) {
		if v.describe(box.About); v.OnSelected != nil {
			v.OnSelected(box.Activity)
		}
	})
	tool := func(glyph look.Glyph, name string, action func()) *kit.Button {
		return kit.NewButton(kit.Tool, glyph, name, action)
	}
	var arranger, saver *kit.Button
	arranger = kit.NewButton(kit.Link, "", lang.L("Arrange"), func() { kit.Menu(arranger, v.arrangements()...) })
	saver = kit.NewButton(kit.Link, "", lang.L("Save picture"), func() { save(saver) })
	bar := kit.Row(0, kit.Grow(v.about.Box),
		tool(minus, lang.L("Zoom out"), func() { v.sheet.zoomBy(1 / zoomStep) }),
		tool(look.Plus, lang.L("Zoom in"), func() { v.sheet.zoomBy(zoomStep) }),
		tool(whole, lang.L("Show the whole diagram"), v.sheet.showWhole), arranger, saver)
	v.Box = kit.Pad(1, 1, kit.NewPanel(look.Surface, look.Rule, 0), kit.Column(0, kit.Grow(v.sheet), kit.Rule(), kit.Inset(2, 4, 2, 10, bar)))
	v.describe("")
	return v
}

func (v *View) arrangements() []*fyne.MenuItem {
	s := v.sheet
	return []*fyne.MenuItem{
		{Label: lang.L("From top to bottom"), Checked: s.down, Action: func() { s.turn(true) }},
		{Label: lang.L("From left to right"), Checked: !s.down, Action: func() { s.turn(false) }},
		fyne.NewMenuItemSeparator(),
		{Label: lang.L("A lane for each role"), Checked: !v.noLanes, Action: func() {
			v.noLanes, s.zoomed, s.moved = !v.noLanes, false, false
			v.Set(v.outline)
		}},
	}
}

func (v *View) describe(about string) {
	v.about.Show(about, func() kit.Object {
		if about == "" {
			return kit.Hint(lang.L("Drag to move it"), kit.Small)
		}
		return kit.Line(about, kit.Small)
	})
}

// Set draws an outline, keeping the zoom and the selection. With nil, the last one stays.
func (v *View) Set(o *outline.Outline) {
	if o != nil {
		v.outline = o
		v.redraw()
	}
}

// Outline returns what was set last, or nil.
func (v *View) Outline() *outline.Outline { return v.outline }

// Show takes what [View.Draw] has made of the outline.
func (v *View) Show(p Pictures) {
	v.sheet.show(p)
	v.describe(v.sheet.current().About)
}

// Select rings an activity, or none, and scrolls it into view.
func (v *View) Select(activity string) {
	if activity != v.sheet.selected {
		v.sheet.selected, v.sheet.cursor = activity, 0
		v.sheet.reveal()
		v.describe(v.sheet.current().About)
	}
}

// Mark shows which activities have findings.
func (v *View) Mark(marks map[string]Mark) {
	v.sheet.marks = maps.Clone(marks)
	v.sheet.Refresh()
}

// InPage is for a view inside a page that scrolls: the wheel scrolls that page, until the diagram is clicked. The
// view is then as high as its picture needs, up to a limit.
func (v *View) InPage(highest float32, scroll func(*fyne.ScrollEvent)) {
	v.sheet.highest, v.sheet.page = highest, scroll
}

// Export draws the outline for a file: as it is shown, but in the fonts of every export.
func (v *View) Export() func() *diagram.Picture {
	o, options := v.outline, diagram.Options{Down: v.sheet.down, NoLanes: v.noLanes, Translate: translate}
	return func() *diagram.Picture { return diagram.Draw(o, options) }
}

// sights returns what should be in view at first, the most important last: where the document is, what is late, and
// the selection.
func sights(p *diagram.Picture, selected diagram.Box) []diagram.Box {
	boxes := slices.DeleteFunc(slices.Clone(p.Boxes), func(b diagram.Box) bool { return b.State <= outline.Done })
	slices.SortStableFunc(boxes, func(a, b diagram.Box) int { return cmp.Compare(a.State, b.State) })
	if selected.Activity != "" {
		boxes = append(boxes, selected)
	}
	return boxes
}
