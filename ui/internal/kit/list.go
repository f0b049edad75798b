package kit

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"example.org/lwe/ui/internal/look"
)

// Item is what one line of a [List] shows.
type Item struct {
	// Person gives the line an avatar; without one it has Glyph.
	Person              string
	Glyph               look.Glyph
	Title, Detail, When string
	States              []Status
	// Note makes the line taller, and goes below the rest.
	Note string
}

const rowHeight, noteLines = 84, 2

// List shows any number of items, and makes only those in view. The arrow keys move the selection.
type List struct {
	widget.List
	// Noted tells the lines that have a note, without the cost of making every item.
	Noted   func(int) bool
	current int
	focused bool
	// tall holds the lines that have room for a note.
	tall map[int]bool
}

// NewList returns a list. It tells chosen of every change of selection, Choose included.
func NewList(length func() int, item func(int) Item, chosen func(int)) *List {
	l := &List{current: -1, tall: map[int]bool{}}
	l.Length, l.HideSeparators = length, true
	l.CreateItem = func() Object {
		r := &listRow{slot: NewSlot(), ring: NewPanel(look.Clear, look.Clear, 8)}
		r.ExtendBaseWidget(r)
		return r
	}
	l.UpdateItem = func(i widget.ListItemID, o Object) {
		shown := item(i)
		o.(*listRow).themed.follow(o)
		o.(*listRow).slot.Show(shown, shown.object)
		o.(*listRow).ring.outline(l.ring(i))
	}
	l.OnSelected = func(i widget.ListItemID) {
		l.current = i
		l.Refresh()
		chosen(i)
		Settle(canvasOf(l))
	}
	l.ExtendBaseWidget(l)
	return l
}

// Reload shows the items as they now are.
func (l *List) Reload() {
	for i := range l.Length() {
		if noted := l.Noted != nil && l.Noted(i); noted != l.tall[i] {
			height := float32(rowHeight)
			if l.tall[i] = noted; noted {
				height += 4 + noteLines*Small.lineHeight()
			}
			l.SetItemHeight(i, height)
		}
	}
	l.Refresh()
}

// Choose selects a line, or none with -1.
func (l *List) Choose(i int) {
	if i < 0 {
		l.current = -1
		l.UnselectAll()
		return
	}
	l.Select(i)
}

// TypedKey moves the selection itself, where Fyne's list would move a cursor.
func (l *List) TypedKey(key *fyne.KeyEvent) {
	const page = 8
	steps := map[fyne.KeyName]int{
		fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -page, fyne.KeyPageDown: page,
		fyne.KeyHome: -l.Length(), fyne.KeyEnd: l.Length(),
	}
	if step, ok := steps[key.Name]; ok {
		l.Select(max(0, min(l.current+step, l.Length()-1)))
	} else if isEnter(key) {
		canvasOf(l).FocusNext()
	} else {
		Escape(canvasOf(l), key)
	}
}

// FocusGained draws a ring, in place of Fyne's cursor beside the selection.
func (l *List) FocusGained() { l.focused = true; l.Refresh() }

// FocusLost takes the ring away.
func (l *List) FocusLost() { l.focused = false; l.Refresh() }

// ring shows that the list has the keyboard: round the selection, or thinly round the line that Down would select.
func (l *List) ring(line int) (fyne.ThemeColorName, float32) {
	switch {
	case !l.focused || line != max(l.current, 0):
		return look.Clear, 1
	case l.current < 0:
		return theme.ColorNamePrimary, 1
	}
	return theme.ColorNamePrimary, 2
}

type listRow struct {
	widget.BaseWidget
	slot   *Slot
	ring   *Panel
	themed themed
}

// themed tells the theme in which a row was last painted: a list keeps rows that a change of theme does not reach.
type themed struct{ ink color.Color }

func (t *themed) follow(row Object) {
	was := t.ink
	if t.ink = theme.Color(look.Ink); was != nil && was != t.ink {
		row.Refresh()
	}
}

func (r *listRow) MinSize() fyne.Size { return fyne.NewSize(120, rowHeight) }
func (r *listRow) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(arranged(screen{}, []Object{r.slot.Box, Pad(1, 1, Pad(0, 0, r.ring))}))
}

func (i Item) object() Object {
	picture := Badge(i.Glyph, look.Neutral, 34)
	if i.Person != "" {
		picture = Avatar(i.Person, 34)
	}
	detail := Muted
	detail.Size = 12.5
	return Pad(10, 10, TopRow(10, Pad(2, 0, picture), Grow(Column(1,
		Row(8, Line(i.Title, Strong), Label(i.When, Small)),
		Line(i.Detail, detail),
		Inset(4, 0, 0, 0, Row(5, Chips(i.States...)...)),
		Inset(3, 0, 0, 0, Excerpt(i.Note, Small, noteLines))))))
}
