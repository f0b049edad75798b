package kit

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// WindowKey deals with the keys that mean the same whatever has the keyboard, and reports whether it was one of them.
func WindowKey(c fyne.Canvas, key *fyne.KeyEvent) bool {
	switch key.Name {
	case fyne.KeyPageUp:
		Page(c, -1)
	case fyne.KeyPageDown:
		Page(c, 1)
	default:
		return Escape(c, key)
	}
	return true
}

// inFront returns the dialog on top, or else the window's content.
func inFront(c fyne.Canvas) Object {
	all := roots(c)
	return all[len(all)-1]
}

// Page scrolls by so many pages: what has the keyboard in it, or else the largest scrolling area in front.
func Page(c fyne.Canvas, pages float32) {
	var scroll *container.Scroll
	if focused, ok := c.Focused().(Object); ok {
		scroll, _ = scrollOf(focused)
	}
	if scroll == nil {
		for _, o := range find(inFront(c), func(o Object) bool { _, ok := o.(*container.Scroll); return ok }) {
			if scroll == nil || o.Size().Width > scroll.Size().Width {
				scroll = o.(*container.Scroll)
			}
		}
	}
	if scroll != nil {
		window := scroll.Size().Height
		scroll.ScrollToOffset(fyne.NewPos(0, max(0, min(scroll.Offset.Y+pages*window*0.85, scroll.Content.Size().Height-window))))
	}
}

// Press presses the first button of a name inside an object, if there is one.
func Press(root Object, name string) {
	if found := find(root, func(o Object) bool { b, ok := o.(*Button); return ok && b.name == name }); len(found) > 0 {
		Reveal(found[0])
		found[0].(*Button).Tapped(nil)
	}
}

// Words returns the text of the dialog on top or, if there is none, of a page: a line for each piece.
func Words(c fyne.Canvas, page Object) string {
	if TopDialog(c) != nil {
		page = inFront(c)
	}
	var lines strings.Builder
	find(page, func(o Object) bool {
		text := ""
		switch o := o.(type) {
		case *Text:
			text = o.text
		case *copyable:
			text = o.text
		case *Entry:
			if !o.Password {
				text = o.Text
			}
		}
		if text != "" {
			lines.WriteString(strings.TrimSuffix(text, "\n") + "\n")
		}
		return false
	})
	return lines.String()
}
