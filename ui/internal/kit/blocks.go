package kit

import (
	"reflect"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/widget"

	"example.org/lwe/ui/internal/look"
)

// Card sets objects apart on a raised surface.
func Card(objects ...Object) Object {
	return Pad(16, 18, NewPanel(look.Surface, look.Rule, 10), Column(12, objects...))
}

// Section is a card with a heading, which may have something at its right. It is nil without objects.
func Section(heading string, beside Object, objects ...Object) Object {
	if !slices.ContainsFunc(objects, func(o Object) bool { return o != nil }) {
		return nil
	}
	return Card(append([]Object{Row(8, Line(heading, Heading), beside)}, objects...)...)
}

// Well sets objects apart inside a card.
func Well(objects ...Object) Object {
	return Pad(10, 12, NewPanel(look.Page, look.Rule, 8), Column(8, objects...))
}

// Banner is a message that stands out, with more below it if need be. It is nil without text.
func Banner(tone look.Tone, text string, more ...Object) Object {
	if text == "" {
		return nil
	}
	glyph := look.Info
	switch tone {
	case look.Warn, look.Bad:
		glyph = look.Alert
	case look.Good:
		glyph = look.Done
	}
	body := Column(8, append([]Object{Prose(text, Body)}, more...)...)
	return Pad(10, 12, NewPanel(tone.Wash(), look.Clear, 8),
		TopRow(10, Pad(1, 0, NewIcon(glyph, tone.Ink(), 18)), Grow(body)))
}

// Banners returns a column of banners.
func Banners(tone look.Tone, texts []string) Object {
	return Each(8, texts, func(text string) Object { return Banner(tone, text) })
}

// Note is a line of small text after an icon. It is nil without text.
func Note(glyph look.Glyph, ink fyne.ThemeColorName, text string) Object {
	if text == "" {
		return nil
	}
	return TopRow(6, Pad(1, 0, NewIcon(glyph, ink, 15)), Para(text, Small.In(ink)))
}

// Field is an input under its label.
func Field(label string, objects ...Object) Object {
	return Column(5, append([]Object{Para(label, Tag)}, objects...)...)
}

// Empty fills a page that has nothing to show with what to do about it.
func Empty(glyph look.Glyph, title, text string, actions ...Object) Object {
	centre := func(objects ...Object) Object { return Row(8, Grow(), Row(8, objects...), Grow()) }
	heading := Heading.Centred()
	heading.Size = 17
	return Pad(24, 24, Middle(400, Column(12,
		centre(Badge(glyph, look.Accent, 64)), Para(title, heading), Para(text, Muted.Centred()), centre(actions...))))
}

// Each returns a column with an object for each item, or nil without items. Of many items it shows some at a time.
func Each[T any](gap float32, items []T, show func(T) Object) Object {
	if len(items) == 0 {
		return nil
	}
	const batch = 60
	list := Column(gap)
	var extend func()
	extend = func() {
		n := min(batch, len(items))
		for _, item := range items[:n] {
			if o := show(item); o != nil {
				list.Objects = append(list.Objects, o)
			}
		}
		if items = items[n:]; len(items) > 0 {
			list.Objects = append(list.Objects, showMore(list, extend))
		}
	}
	extend()
	return list
}

// showMore is the last object of a list, and gives way to what extend adds.
func showMore(list *fyne.Container, extend func()) Object {
	return Flow(0, NewButton(Link, look.Down, lang.L("Show more"), func() {
		Replace(list, list.Objects[:len(list.Objects)-1]...)
		extend()
	}))
}

// Prose is people's own text: it wraps, a right click copies it, and very long text shows a page at a time.
func Prose(text string, style Style) Object {
	if text == "" {
		return nil
	}
	const page = 3000
	list, rest := Column(0), []rune(text)
	var extend func()
	extend = func() {
		n := min(page, len(rest))
		if end := slices.Index(rest[n:min(n+page, len(rest))], '\n'); end >= 0 {
			n += end + 1
		}
		part := &copyable{Text: Text{text: string(rest[:n]), style: style, fit: wrapped}, all: text}
		part.ExtendBaseWidget(part)
		list.Objects = append(list.Objects, part)
		if rest = rest[n:]; len(rest) > 0 {
			list.Objects = append(list.Objects, showMore(list, extend))
		}
	}
	extend()
	return list
}

type copyable struct {
	Text
	all string
}

func (c *copyable) TappedSecondary(e *fyne.PointEvent) {
	item := fyne.NewMenuItem(lang.L("Copy"), func() { fyne.CurrentApp().Clipboard().SetContent(c.all) })
	widget.ShowPopUpMenuAtPosition(fyne.NewMenu("", item), canvasOf(c), e.AbsolutePosition)
}

// Slot is a place whose content is made anew only when what it shows has changed, so that a refresh disturbs neither
// the focus nor the pointer.
type Slot struct {
	Box   *fyne.Container
	shown any
}

// NewSlot returns an empty slot.
func NewSlot() *Slot { return &Slot{Box: Pad(0, 0)} }

// Show fills the slot with what build returns, unless it already shows equal data.
func (s *Slot) Show(data any, build func() Object) {
	if s.shown == nil || !reflect.DeepEqual(s.shown, data) {
		s.Set(build())
		s.shown = data
	}
}

// Set fills the slot, or empties it with nil.
func (s *Slot) Set(o Object) {
	s.shown = nil
	Replace(s.Box, o)
}

// Replace changes what a container holds. If that takes away the focused button, its namesake gets the focus.
func Replace(box *fyne.Container, objects ...Object) {
	c := canvasOf(box)
	var focused Object
	if c != nil {
		focused, _ = c.Focused().(Object)
	}
	had := focused != nil && trail(box, focused) != nil
	box.Objects = arranged(nil, objects).Objects
	if box.Size().Width > 0 {
		box.Layout.Layout(box.Objects, box.Size())
	}
	if c != nil {
		c.Refresh(box)
	}
	if !had || trail(box, focused) != nil {
		return
	}
	c.Unfocus()
	if old, ok := focused.(*Button); ok {
		namesakes := find(box, func(o Object) bool { b, ok := o.(*Button); return ok && b.Name() == old.Name() })
		if len(namesakes) == 1 {
			c.Focus(namesakes[0].(*Button))
		}
	}
}
