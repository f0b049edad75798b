package drawing

import (
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"example.org/lwe/internal/diagram"
	"example.org/lwe/internal/layout"
	"example.org/lwe/ui/internal/kit"
)

func (s *Sheet) canvas() fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(s) }

// pick selects a box by its index, or none by -1.
func (s *Sheet) pick(index int) {
	if s.selected, s.cursor = "", index; index >= 0 {
		s.selected = s.Picture().Boxes[index].Activity
	}
	s.moved = true
	s.reveal()
	s.picked(s.current())
	kit.Settle(s.canvas())
}

// Tapped selects the activity under the pointer, or none.
func (s *Sheet) Tapped(e *fyne.PointEvent) {
	if s.Picture() == nil {
		return
	}
	if c := s.canvas(); c != nil {
		c.Focus(s)
	}
	at := s.under(e.Position)
	s.pick(slices.IndexFunc(s.Picture().Boxes, func(b diagram.Box) bool { return b.Overlaps(layout.Rect{X: at.X, Y: at.Y}) }))
}

// Dragged moves the picture with the pointer, or against it where the drag began on a scroll bar.
func (s *Sheet) Dragged(e *fyne.DragEvent) {
	const bar = 12
	p, room := s.Picture(), s.room()
	if p == nil {
		return
	}
	if s.grip == nil {
		switch from := e.Position.Subtract(e.Dragged); {
		case from.X > s.Size().Width-bar:
			s.grip = &layout.Point{Y: p.Size.H * s.zoom / room.H}
		case from.Y > s.Size().Height-bar:
			s.grip = &layout.Point{X: p.Size.W * s.zoom / room.W}
		default:
			s.grip = &layout.Point{X: -1, Y: -1}
		}
	}
	s.scrollBy(float64(e.Dragged.DX)*s.grip.X, float64(e.Dragged.DY)*s.grip.Y)
}

// DragEnd lets go.
func (s *Sheet) DragEnd() { s.grip = nil }

func held(modifier fyne.KeyModifier) bool {
	driver, hasKeys := fyne.CurrentApp().Driver().(desktop.Driver)
	return hasKeys && driver.CurrentKeyModifiers()&modifier != 0
}

// Scrolled zooms with Ctrl, and otherwise scrolls: sideways if that is the only way.
func (s *Sheet) Scrolled(e *fyne.ScrollEvent) {
	before, dx, dy := s.origin, -float64(e.Scrolled.DX), -float64(e.Scrolled.DY)
	switch {
	case held(fyne.KeyModifierShortcutDefault):
		s.zoomAt(math.Pow(zoomStep, max(-1, min(-dy/25, 1))), e.Position)
		return
	case s.page != nil && !s.focused && dx == 0:
	case !s.down && s.origin.Y < 0 && dx == 0:
		s.scrollBy(dy, 0)
	default:
		s.scrollBy(dx, dy)
	}
	if s.origin == before && s.page != nil {
		s.page(e)
	}
}

var arrows = map[fyne.KeyName]layout.Point{
	fyne.KeyLeft: {X: -1}, fyne.KeyRight: {X: 1}, fyne.KeyUp: {Y: -1}, fyne.KeyDown: {Y: 1},
}

// TypedKey selects with the arrows, Home and End. The arrows scroll with Shift, and where no activity lies that way.
func (s *Sheet) TypedKey(key *fyne.KeyEvent) {
	const stride = 60
	p := s.Picture()
	if kit.Escape(s.canvas(), key) || p == nil || len(p.Boxes) == 0 {
		return
	}
	if way, isArrow := arrows[key.Name]; isArrow {
		if next := s.neighbour(way); next >= 0 && !held(fyne.KeyModifierShift) {
			s.pick(next)
		} else {
			s.scrollBy(way.X*stride, way.Y*stride)
		}
	}
	switch key.Name {
	case fyne.KeyHome:
		s.pick(0)
	case fyne.KeyEnd:
		s.pick(len(p.Boxes) - 1)
	case fyne.KeyPageDown:
		s.leaf(1)
	case fyne.KeyPageUp:
		s.leaf(-1)
	}
}

// leaf scrolls along the flow by most of what is in sight, and at its end scrolls the page around it.
func (s *Sheet) leaf(direction float64) {
	before := s.origin
	if s.down {
		s.scrollBy(0, direction*0.8*s.room().H)
	} else {
		s.scrollBy(direction*0.8*s.room().W, 0)
	}
	if s.origin == before && s.page != nil {
		kit.Page(s.canvas(), float32(direction))
	}
}

// neighbour returns the index of the next box in a direction, or -1. Along the flow that is the nearest of the next
// row; across it, the next in the same row, if there is one. So every box can be reached.
func (s *Sheet) neighbour(way layout.Point) int {
	if s.current().Activity == "" {
		return 0
	}
	from, best, least := s.current().Centre(), -1, math.Inf(1)
	for i, box := range s.Picture().Boxes {
		dx, dy := box.Centre().X-from.X, box.Centre().Y-from.Y
		ahead, aside := dx*way.X+dy*way.Y, math.Abs(dx*way.Y+dy*way.X)
		cost := ahead + 1e4*aside
		if alongFlow := s.down == (way.Y != 0); alongFlow {
			cost = 1e4*ahead + aside
		}
		if ahead > 1 && cost < least {
			best, least = i, cost
		}
	}
	return best
}

// TypedRune zooms with + and -, and shows the whole with 0.
func (s *Sheet) TypedRune(r rune) {
	switch r {
	case '+', '=':
		s.zoomBy(zoomStep)
	case '-':
		s.zoomBy(1 / zoomStep)
	case '0':
		s.showWhole()
	}
}

// FocusGained draws a ring, and scrolls the page to the diagram.
func (s *Sheet) FocusGained() {
	s.focused = true
	s.Refresh()
	kit.Reveal(s)
}

// FocusLost takes the ring away.
func (s *Sheet) FocusLost() {
	s.focused = false
	s.Refresh()
}
