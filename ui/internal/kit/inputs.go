package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"example.org/lwe/ui/internal/look"
)

// Entry is a text box that behaves well in a long form: Tab and Enter move on, it scrolls into view with the focus,
// and the mouse wheel over it moves the page.
type Entry struct {
	widget.Entry
	offer func()
	wheel *wheel
}

// NewEntry returns a box for one line.
func NewEntry(placeholder string) *Entry {
	e := &Entry{}
	e.PlaceHolder, e.Wrapping = placeholder, fyne.TextWrap(fyne.TextTruncateClip)
	e.wheel = &wheel{entry: e}
	e.wheel.ExtendBaseWidget(e.wheel)
	e.ExtendBaseWidget(e)
	return e
}

// NewPassword returns a box that hides what is typed.
func NewPassword() *Entry {
	e := NewEntry("")
	e.Password = true
	return e
}

// NewTextArea returns a box for several lines.
func NewTextArea(placeholder string) *Entry {
	e := NewEntry(placeholder)
	e.MultiLine, e.Wrapping = true, fyne.TextWrapWord
	return e
}

// Offer puts an icon into the box that calls offer, as the Down key then does too.
func (e *Entry) Offer(glyph look.Glyph, offer func()) {
	e.offer = offer
	e.ActionItem = newSpot(Pad(8, 7, NewIcon(glyph, look.Muted, 18)), offer)
}

// AcceptsTab is false, so that Tab leaves even a box of several lines.
func (e *Entry) AcceptsTab() bool { return false }

// TypedKey adds Escape, Enter and Down to the usual keys.
func (e *Entry) TypedKey(key *fyne.KeyEvent) {
	switch c := canvasOf(e); {
	case e.MultiLine && Escape(c, key), !e.MultiLine && WindowKey(c, key):
	case key.Name == fyne.KeyDown && e.offer != nil:
		e.offer()
	case isEnter(key) && !e.MultiLine && e.OnSubmitted == nil:
		c.FocusNext()
	default:
		e.Entry.TypedKey(key)
		Settle(c)
	}
}

// FocusGained scrolls the box into view.
func (e *Entry) FocusGained() {
	e.wheel.Hidden = e.MultiLine
	e.Entry.FocusGained()
	Reveal(e)
}

// FocusLost gives the mouse wheel back to the page.
func (e *Entry) FocusLost() {
	e.wheel.Hidden = false
	e.Entry.FocusLost()
}

// CreateRenderer is for Fyne.
func (e *Entry) CreateRenderer() fyne.WidgetRenderer {
	return entryRenderer{e.Entry.CreateRenderer(), e.wheel}
}

type entryRenderer struct {
	fyne.WidgetRenderer
	wheel *wheel
}

func (r entryRenderer) Layout(size fyne.Size) {
	r.WidgetRenderer.Layout(size)
	r.wheel.Resize(size)
}

func (r entryRenderer) Objects() []Object {
	own := r.WidgetRenderer.Objects()
	return append(own[:len(own):len(own)], r.wheel)
}

// wheel lies over an entry, because Fyne's swallows the mouse wheel and the page would stop under the pointer.
type wheel struct {
	widget.BaseWidget
	entry *Entry
}

func (w *wheel) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(Pad(0, 0)) }

func (w *wheel) Scrolled(e *fyne.ScrollEvent) {
	if scroll, _ := scrollOf(w.entry); scroll != nil {
		scroll.Scrolled(e)
	}
}

// NewChooser returns a drop-down list, whose choice is made with the pointer, Space or the arrow keys.
func NewChooser(placeholder string, options []string, changed func(string)) *Chooser {
	c := &Chooser{edge: NewPanel(look.Clear, look.Outline, 7)}
	c.PlaceHolder, c.Options, c.OnChanged = placeholder, options, changed
	c.ExtendBaseWidget(c)
	return c
}

// Chooser is a drop-down list with an edge, which scrolls into view with the focus.
type Chooser struct {
	widget.Select
	edge *Panel
}

// FocusGained draws a ring, and scrolls the list into view.
func (c *Chooser) FocusGained() {
	c.Select.FocusGained()
	c.edge.outline(theme.ColorNamePrimary, 2)
	Reveal(c)
}

// FocusLost takes the ring away.
func (c *Chooser) FocusLost() {
	c.Select.FocusLost()
	c.edge.outline(look.Outline, 1)
}

// TypedKey adds Enter and the window's keys to the usual ones.
func (c *Chooser) TypedKey(key *fyne.KeyEvent) {
	if isEnter(key) {
		key = &fyne.KeyEvent{Name: fyne.KeySpace}
	}
	if !WindowKey(canvasOf(c), key) {
		c.Select.TypedKey(key)
	}
}

// Outlined returns the list with the same edge as a text box.
func (c *Chooser) Outlined() Object { return Pad(0, 0, c, c.edge) }

// Switch is a choice between a few options that are all in view. The arrow keys move it.
type Switch struct {
	widget.BaseWidget
	// OnChanged hears of the person's choices, but not of Choose.
	OnChanged func(int)
	chosen    int
	focused   bool
	track     *Panel
	faces     []*Panel
	labels    []*Text
	content   *fyne.Container
}

// NewSwitch returns a switch at an option, or at none with -1.
func NewSwitch(chosen int, changed func(int), options ...string) *Switch {
	s := &Switch{OnChanged: changed, chosen: chosen, track: NewPanel(look.Neutral.Wash(), look.Clear, 8)}
	var cells []Object
	for i, option := range options {
		face, label := NewPanel(look.Clear, look.Clear, 6), Label(option, Tag.Centred())
		s.faces, s.labels = append(s.faces, face), append(s.labels, label)
		cells = append(cells, newSpot(Pad(5, 12, face, label), func() { s.pick(i) }))
	}
	s.content = Pad(3, 3, s.track, Row(2, cells...))
	s.ExtendBaseWidget(s)
	return s
}

// Chosen returns the option's index, or -1.
func (s *Switch) Chosen() int { return s.chosen }

// Choose moves the switch.
func (s *Switch) Choose(option int) {
	s.chosen = option
	s.Refresh()
}

func (s *Switch) pick(option int) {
	if option == s.chosen {
		return
	}
	s.Choose(option)
	if c := canvasOf(s); s.OnChanged != nil {
		s.OnChanged(option)
		Settle(c)
	}
}

// CreateRenderer is for Fyne.
func (s *Switch) CreateRenderer() fyne.WidgetRenderer {
	return newPainted(s.content, func() {
		if s.track.edge, s.track.thickness = look.Clear, 2; s.focused {
			s.track.edge = theme.ColorNamePrimary
		}
		for i, face := range s.faces {
			face.fill, face.edge, s.labels[i].style.Ink = look.Clear, look.Clear, look.Muted
			if i == s.chosen {
				face.fill, face.edge, s.labels[i].style.Ink = look.Surface, look.Outline, look.Ink
			}
		}
	})
}

// TypedKey moves the switch with the arrow keys and Space.
func (s *Switch) TypedKey(key *fyne.KeyEvent) {
	switch {
	case WindowKey(canvasOf(s), key):
	case key.Name == fyne.KeyLeft:
		s.pick(max(s.chosen-1, 0))
	case key.Name == fyne.KeyRight:
		s.pick(min(s.chosen+1, len(s.faces)-1))
	case key.Name == fyne.KeySpace:
		s.pick((s.chosen + 1) % len(s.faces))
	case isEnter(key):
		canvasOf(s).FocusNext()
	}
}

// TypedRune does nothing.
func (s *Switch) TypedRune(rune) {}

// FocusGained draws a ring, and scrolls the switch into view.
func (s *Switch) FocusGained() {
	s.focused = true
	s.Refresh()
	Reveal(s)
}

// FocusLost takes the ring away.
func (s *Switch) FocusLost() { s.focused = false; s.Refresh() }
