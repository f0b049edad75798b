package ui

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"example.org/lwe/examples"
	"example.org/lwe/ui/internal/kit"
)

// controls returns the inputs and buttons inside an object.
func controls(o fyne.CanvasObject) (all []fyne.CanvasObject) {
	switch o := o.(type) {
	case *kit.Button, *kit.Chooser, *kit.Switch, *kit.Entry:
		return []fyne.CanvasObject{o}
	case *fyne.Container:
		for _, inner := range o.Objects {
			all = append(all, controls(inner)...)
		}
	case fyne.Widget:
		for _, inner := range test.WidgetRenderer(o).Objects() {
			all = append(all, controls(inner)...)
		}
	}
	return all
}

// fiddle uses a random control of the forms, or of the dialog in front.
func (s *screen) fiddle(r *rand.Rand, forms kit.Object) {
	if top := s.canvas().Overlays().Top(); top != nil {
		if forms = top; kit.TopDialog(s.canvas()) == nil {
			s.canvas().Overlays().Remove(top)
			return
		}
	}
	all := controls(forms)
	switch o := all[r.IntN(len(all))].(type) {
	case *kit.Button:
		if o.Name() != "Add a file…" {
			test.Tap(o)
		}
	case *kit.Chooser:
		if len(o.Options) > 0 {
			o.SetSelectedIndex(r.IntN(len(o.Options)))
		}
	case *kit.Switch:
		o.TypedKey(&fyne.KeyEvent{Name: fyne.KeySpace})
	case *kit.Entry:
		typed := []string{"", "3", "Zoë, Łukasz", `a: "b" # {c}`, "end", "2026-03-31", "next", "of", "one\ntwo"}
		o.SetText(typed[r.IntN(len(typed))])
	}
}

func TestWhateverIsDoneInTheFormsCanBeWrittenAndUndone(t *testing.T) {
	s := newOffice(t).person("ann").opensWindow()
	s.presses("Paths")
	for seed := range uint64(2) {
		r, before := rand.New(rand.NewPCG(seed, 1)), s.desk.pages[designerPage]
		s.desk.newDesign(examples.All()[seed])
		s.until("the designer", func() bool { return s.desk.pages[designerPage] != before })
		page := s.desk.page().(*studio)
		for step := range 30 {
			s.fiddle(r, page.forms.Box)
			if text := s.text(); strings.Contains(text, "cannot take this change") || strings.Contains(text, "%!") {
				t.Fatalf("seed %d, step %d:\n%s", seed, step, text)
			}
		}
		for _, overlay := range slices.Backward(s.canvas().Overlays().List()) {
			s.canvas().Overlays().Remove(overlay)
		}
		for page.design.CanUndo() {
			ok(t, page.design.Undo())
		}
		if page.design.Unsaved() {
			t.Errorf("seed %d: undoing all leaves a change", seed)
		}
	}
}
