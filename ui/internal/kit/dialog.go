package kit

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/widget"

	"example.org/lwe/ui/internal/look"
)

// Dialog is a card over the window, which scrolls if it is too tall. Escape closes it.
type Dialog struct {
	widget.BaseWidget
	Title string
	// OnClosed is called once, however the dialog closes.
	OnClosed func()
	// Progress shows work that goes on while the dialog is in front.
	Progress *Progress
	// Awaited says that the work waits for this dialog's answer, and so makes no progress.
	Awaited bool
	canvas  fyne.Canvas
	width   *frame
	root    *fyne.Container
	main    *Button
	problem *Slot
}

// ShowDialog opens a dialog. With a main button it also has Cancel, and without one, Close.
func ShowDialog(c fyne.Canvas, title string, main *Button, body ...Object) *Dialog {
	d := &Dialog{Title: title, canvas: c, main: main, problem: NewSlot(), Progress: NewProgress()}
	d.ExtendBaseWidget(d)
	first := NewButton(Plain, "", lang.L("Close"), d.Close)
	buttons := EndFlow(8, first)
	if main != nil {
		dismiss := lang.L("Cancel")
		if strings.HasPrefix(main.name, dismiss) { // as in "Cancel the thread"
			dismiss = lang.L("Go back")
		}
		first = NewButton(Plain, "", dismiss, d.Close)
		if buttons = EndFlow(8, first, main); main.kind != Danger {
			first = main
		}
	}
	heading := Title
	heading.Size = 18
	scroll := Scroll(Pad(4, 24, Column(14, body...)))
	card := Inset(20, 0, 20, 0, NewPanel(look.Surface, look.Rule, 14), Column(12,
		Pad(0, 24, Para(title, heading)),
		Grow(arranged(&snug{}, []Object{scroll})),
		Inset(4, 24, 0, 24, Column(12, d.problem.Box, buttons))))
	d.width = &frame{limit: 560, middle: true}
	card = Pad(0, 0, card, Pad(6, 24, Column(0, Grow(), d.Progress)))
	d.root = Pad(28, 28, Fill(look.Scrim), arranged(d.width, []Object{card}))
	c.Overlays().Add(d)
	d.Resize(c.Size())
	if len(find(scroll, func(o Object) bool { _, ok := o.(*Entry); return ok })) > 0 {
		FocusFirst(scroll)
	} else {
		FocusFirst(first)
	}
	return d
}

// TopDialog returns the dialog that has the keyboard, or nil.
func TopDialog(c fyne.Canvas) *Dialog {
	d, _ := c.Overlays().Top().(*Dialog)
	return d
}

// Widen gives the dialog more room than usual, as far as the window has it.
func (d *Dialog) Widen(width float32) {
	d.width.limit = width
	Settle(d.canvas)
}

// Confirm presses the main button.
func (d *Dialog) Confirm() {
	if d.main != nil {
		d.main.Tapped(nil)
	}
}

// Complain shows what is wrong above the buttons, or with "" takes that away.
func (d *Dialog) Complain(text string) { d.problem.Set(Banner(look.Bad, text)) }

// Close takes the dialog away, and only it: Fyne removes every overlay above the one that it is given.
func (d *Dialog) Close() {
	overlays := d.canvas.Overlays()
	var above []Object
	open := false
	for _, overlay := range overlays.List() {
		if open {
			above = append(above, overlay)
		}
		open = open || overlay == Object(d)
	}
	if !open {
		return
	}
	overlays.Remove(d)
	for _, overlay := range above {
		overlays.Add(overlay)
	}
	if d.OnClosed != nil {
		d.OnClosed()
	}
}

// MinSize is nothing, as the dialog takes the window's size.
func (d *Dialog) MinSize() fyne.Size { return fyne.Size{} }

// CreateRenderer is for Fyne.
func (d *Dialog) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(d.root) }

// snug lays out one scrolling area, and asks for the height of what is in it.
type snug struct{ screen }

func (*snug) heightFor(objects []Object, width float32) float32 {
	return heightFor(objects[0].(*container.Scroll).Content, width)
}
