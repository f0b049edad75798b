package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"example.org/lwe/ui/internal/look"
)

// Kind is how much a button stands out.
type Kind int

// The kinds of button.
const (
	Plain Kind = iota
	Primary
	Danger
	// Link is small and has no edge. Tool shows only its icon.
	Link
	Tool
	// Tab and ChosenTab are lines of the sidebar.
	Tab
	ChosenTab
)

// Button is a button that Enter presses as well as Space.
type Button struct {
	widget.DisableableWidget
	kind             Kind
	name             string
	action           func()
	hovered, focused bool
	// struck says that a key went down here, which tells a press from the repeats of a key that is held.
	struck  bool
	face    *Panel
	icon    *Icon
	label   *Text
	content *fyne.Container
}

// NewButton returns a button. The glyph may be empty.
func NewButton(kind Kind, glyph look.Glyph, name string, action func()) *Button {
	b := newButton(kind, glyph, name, action)
	parts := []Object{b.icon, b.label}
	switch kind {
	case Tool:
		b.content = Pad(6, 6, b.face, b.icon)
	case Link:
		b.content = Pad(5, 8, b.face, Row(5, parts...))
	default:
		b.content = Pad(8, 10, b.face, Row(0, Grow(), Pad(0, 5, Row(7, parts...)), Grow()))
	}
	return b
}

// NewTab returns a line of the sidebar, with something at its right.
func NewTab(glyph look.Glyph, name string, beside Object, action func()) *Button {
	b := newButton(Tab, glyph, name, action)
	b.label.fit, b.icon.side = cut, 18
	b.content = Pad(8, 12, b.face, Row(10, b.icon, b.label, beside))
	return b
}

// NewTile returns a button that shows any content.
func NewTile(name string, content Object, action func()) *Button {
	b := newButton(Tab, "", name, action)
	b.content = Pad(8, 8, b.face, content)
	return b
}

func newButton(kind Kind, glyph look.Glyph, name string, action func()) *Button {
	b := &Button{kind: kind, name: name, action: action, face: NewPanel(look.Clear, look.Clear, 7)}
	b.icon, b.label = NewIcon(glyph, look.Ink, 16), Label(name, Strong)
	b.icon.Hidden = glyph == ""
	b.ExtendBaseWidget(b)
	b.paint()
	return b
}

// Name returns what the button says, or would say if it showed more than an icon.
func (b *Button) Name() string { return b.name }

// SetKind changes how the button stands out.
func (b *Button) SetKind(kind Kind) {
	if kind != b.kind {
		b.kind = kind
		b.Refresh()
	}
}

// SetEnabled wakes the button or puts it to sleep.
func (b *Button) SetEnabled(enabled bool) {
	if enabled {
		b.Enable()
	} else {
		b.Disable()
	}
}

func (b *Button) colours() (fill, hover, edge, ink fyne.ThemeColorName) {
	switch flat := b.kind == Link || b.kind == Tool; {
	case b.Disabled() && flat:
		return look.Clear, look.Clear, look.Clear, theme.ColorNameDisabled
	case b.Disabled():
		return theme.ColorNameDisabledButton, theme.ColorNameDisabledButton, look.Clear, theme.ColorNameDisabled
	}
	switch b.kind {
	case Primary:
		return theme.ColorNamePrimary, look.Pressed, look.Clear, theme.ColorNameForegroundOnPrimary
	case Danger:
		return look.Surface, look.Bad.Wash(), look.Outline, look.Bad.Ink()
	case Link:
		return look.Clear, look.Accent.Wash(), look.Clear, look.Accent.Ink()
	case Tool:
		return look.Clear, look.Neutral.Wash(), look.Clear, look.Muted
	case Tab:
		return look.Clear, look.Rule, look.Clear, look.Neutral.Ink()
	case ChosenTab:
		return look.Surface, look.Surface, look.Rule, look.Accent.Ink()
	}
	return look.Surface, look.Neutral.Wash(), look.Outline, look.Ink
}

func (b *Button) paint() {
	fill, hover, edge, ink := b.colours()
	if b.hovered {
		fill = hover
	}
	b.face.fill, b.face.edge, b.face.thickness = fill, edge, 1
	if b.focused && !b.Disabled() {
		if b.face.edge, b.face.thickness = theme.ColorNamePrimary, 2; b.kind == Primary {
			b.face.edge = look.Ink
		}
	}
	style := Strong
	switch b.kind {
	case Link:
		style = Tag
	case Tab:
		style = Body
	}
	b.icon.ink, b.label.style, b.label.broken = ink, style.In(ink), nil
}

// CreateRenderer is for Fyne.
func (b *Button) CreateRenderer() fyne.WidgetRenderer { return newPainted(b.content, b.paint) }

// Tapped presses the button.
func (b *Button) Tapped(*fyne.PointEvent) {
	if !b.Disabled() {
		c := canvasOf(b)
		b.action()
		Settle(c)
	}
}

// TypedKey presses the button on Space or Enter.
func (b *Button) TypedKey(key *fyne.KeyEvent) {
	struck := b.struck
	b.struck = false
	if !WindowKey(canvasOf(b), key) && struck && (key.Name == fyne.KeySpace || isEnter(key)) {
		b.Tapped(nil)
	}
}

// KeyDown comes before TypedKey, except for a repeat.
func (b *Button) KeyDown(*fyne.KeyEvent) { b.struck = true }

// KeyUp undoes KeyDown.
func (b *Button) KeyUp(*fyne.KeyEvent) { b.struck = false }

// TypedRune does nothing.
func (b *Button) TypedRune(rune) {}

// FocusGained draws a ring, and scrolls the button into view.
func (b *Button) FocusGained() {
	b.focused = true
	b.Refresh()
	Reveal(b)
}

// FocusLost takes the ring away.
func (b *Button) FocusLost() { b.focused, b.struck = false, false; b.Refresh() }

// MouseIn lights the button.
func (b *Button) MouseIn(*desktop.MouseEvent) { b.hovered = true; b.Refresh() }

// MouseMoved does nothing.
func (b *Button) MouseMoved(*desktop.MouseEvent) {}

// MouseOut undoes MouseIn.
func (b *Button) MouseOut() { b.hovered = false; b.Refresh() }

// Cursor is the hand over a button that can be pressed.
func (b *Button) Cursor() desktop.Cursor {
	if b.Disabled() {
		return desktop.DefaultCursor
	}
	return desktop.PointerCursor
}

// Menu opens a menu below an object.
func Menu(below Object, items ...*fyne.MenuItem) {
	c := canvasOf(below)
	for _, item := range items {
		if action := item.Action; action != nil {
			item.Action = func() { action(); Settle(c) }
		}
	}
	widget.ShowPopUpMenuAtRelativePosition(fyne.NewMenu("", items...), c, fyne.NewPos(0, below.Size().Height+2), below)
}

// spot makes an object answer the pointer without being a stop for the Tab key.
type spot struct {
	widget.BaseWidget
	content Object
	action  func()
}

func newSpot(content Object, action func()) *spot {
	s := &spot{content: content, action: action}
	s.ExtendBaseWidget(s)
	return s
}

func (s *spot) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(s.content) }
func (s *spot) Tapped(*fyne.PointEvent)             { s.action() }
func (s *spot) Cursor() desktop.Cursor              { return desktop.PointerCursor }
