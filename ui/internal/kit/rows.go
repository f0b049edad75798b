package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"example.org/lwe/ui/internal/look"
)

// Rows shows any number of lines of one height, and makes only those in view. The arrow keys move a cursor, and Space
// or a click presses a line.
type Rows struct {
	widget.List
	// EnterPresses makes Enter do as Space does, and not move on.
	EnterPresses bool
	// cursor follows Fyne's, which is too faint to show where the keyboard is.
	cursor  int
	focused bool
}

// NewRows returns a list. A line is made anew whenever what it shows has changed.
func NewRows[T any](height float32, length func() int, item func(int) T, show func(T) Object, pressed func(int)) *Rows {
	r := &Rows{}
	r.Length = length
	r.CreateItem = func() Object {
		line := &plainRow{slot: NewSlot(), ring: NewPanel(look.Clear, look.Clear, 8), height: height}
		line.ExtendBaseWidget(line)
		return line
	}
	r.UpdateItem = func(i widget.ListItemID, o Object) {
		shown := item(i)
		o.(*plainRow).slot.Show(shown, func() Object { return show(shown) })
		edge := look.Clear
		if r.focused && i == r.cursor {
			edge = theme.ColorNamePrimary
		}
		o.(*plainRow).ring.outline(edge, 2)
	}
	r.OnSelected = func(i widget.ListItemID) {
		r.cursor = i
		r.UnselectAll()
		pressed(i)
		r.Refresh()
		Settle(canvasOf(r))
	}
	r.ExtendBaseWidget(r)
	return r
}

// TypedKey adds Escape and Enter to the usual keys.
func (r *Rows) TypedKey(key *fyne.KeyEvent) {
	switch c := canvasOf(r); {
	case Escape(c, key), r.Length() == 0:
	case isEnter(key) && r.EnterPresses:
		r.List.TypedKey(&fyne.KeyEvent{Name: fyne.KeySpace})
	case isEnter(key):
		c.FocusNext()
	default:
		if key.Name == fyne.KeyDown && r.cursor < r.Length()-1 {
			r.cursor++
		} else if key.Name == fyne.KeyUp && r.cursor > 0 {
			r.cursor--
		}
		r.List.TypedKey(key)
		r.Refresh()
	}
}

// FocusGained draws a ring round the cursor's line.
func (r *Rows) FocusGained() { r.focused = true; r.List.FocusGained() }

// FocusLost takes the ring away.
func (r *Rows) FocusLost() { r.focused = false; r.List.FocusLost() }

type plainRow struct {
	widget.BaseWidget
	slot   *Slot
	ring   *Panel
	height float32
}

func (r *plainRow) MinSize() fyne.Size { return fyne.NewSize(120, r.height) }
func (r *plainRow) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(Pad(0, 0, r.slot.Box, Pad(1, 1, Pad(0, 0, r.ring))))
}

// TickBox is the picture of a box that may be ticked.
func TickBox(ticked bool) Object {
	if ticked {
		return Pad(2, 2, NewPanel(look.Accent.Ink(), look.Clear, 5), NewIcon(look.Tick, look.Surface, 16))
	}
	return Pad(2, 2, NewPanel(look.Surface, look.Muted, 5), Block(look.Clear, 16, 16))
}
