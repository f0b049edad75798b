package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

// canvasOf returns the canvas that an object is on. Fyne knows that only once the object has been drawn; until then
// the app's one window is meant.
func canvasOf(o Object) fyne.Canvas {
	driver := fyne.CurrentApp().Driver()
	if c := driver.CanvasForObject(o); c != nil {
		return c
	}
	if windows := driver.AllWindows(); len(windows) > 0 {
		return windows[0].Canvas()
	}
	return nil
}

func inside(o Object) []Object {
	switch o := o.(type) {
	case *fyne.Container:
		return o.Objects
	case *container.Scroll:
		return []Object{o.Content}
	}
	return nil
}

// trail returns the objects from target up to root, or nil if root does not hold it.
func trail(root, target Object) []Object {
	if root == target {
		return []Object{root}
	}
	for _, child := range inside(root) {
		if found := trail(child, target); found != nil {
			return append(found, root)
		}
	}
	return nil
}

// find returns the visible objects that match, in reading order.
func find(root Object, matches func(Object) bool) []Object {
	if !root.Visible() {
		return nil
	}
	if matches(root) {
		return []Object{root}
	}
	var found []Object
	for _, child := range inside(root) {
		found = append(found, find(child, matches)...)
	}
	return found
}

// scrollOf returns the scrolling area that an object is in, or nil, and how far down in it the object is.
func scrollOf(o Object) (*container.Scroll, float32) {
	for _, root := range roots(canvasOf(o)) {
		var y float32
		for _, step := range trail(root, o) {
			if scroll, ok := step.(*container.Scroll); ok {
				return scroll, y - scroll.Content.Position().Y
			}
			y += step.Position().Y
		}
	}
	return nil, 0
}

// Reveal scrolls an object into view, with room for its label and for a message below it.
func Reveal(o Object) {
	scroll, top := scrollOf(o)
	if scroll == nil {
		return
	}
	const margin = 44
	bottom, window := top+o.Size().Height, scroll.Size().Height
	if top >= scroll.Offset.Y && bottom <= scroll.Offset.Y+window {
		return
	}
	offset := min(max(scroll.Offset.Y, bottom+margin-window), top-margin)
	scroll.ScrollToOffset(fyne.NewPos(0, max(0, min(offset, scroll.Content.Size().Height-window))))
}

// FocusFirst gives the keyboard to the first input inside an object or, without any, to the first button.
// It reports whether there was either. While a dialog is open, nothing behind it takes the keyboard.
func FocusFirst(root Object) bool {
	c := canvasOf(root)
	Settle(c)
	if trail(inFront(c), root) == nil {
		return false
	}
	usable := func(o Object) bool {
		_, focusable := o.(fyne.Focusable)
		off, ok := o.(fyne.Disableable)
		return focusable && (!ok || !off.Disabled())
	}
	found := find(root, func(o Object) bool { _, button := o.(*Button); return usable(o) && !button })
	if found = append(found, find(root, usable)...); len(found) > 0 {
		c.Focus(found[0].(fyne.Focusable))
	}
	return len(found) > 0
}

// Escape closes the dialog or pop-up on top if the key is Escape, and passes F1 on to the window. It reports whether
// the key was either.
func Escape(c fyne.Canvas, key *fyne.KeyEvent) bool {
	if help := c.OnTypedKey(); key.Name == fyne.KeyF1 && help != nil {
		help(key)
		return true
	}
	if key.Name != fyne.KeyEscape {
		return false
	}
	switch top := c.Overlays().Top().(type) {
	case *Dialog:
		top.Close()
	case *widget.PopUp:
		top.Hide()
	}
	return true
}

func isEnter(key *fyne.KeyEvent) bool { return key.Name == fyne.KeyReturn || key.Name == fyne.KeyEnter }
