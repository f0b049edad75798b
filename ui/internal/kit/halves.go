package kit

import "fyne.io/fyne/v2"

// Halves sets two panes side by side. The left gets half the width, but no less and no more than the limits.
func Halves(least, most float32, left, right Object) *fyne.Container {
	return arranged(halves{least, most}, []Object{left, right})
}

type halves struct{ least, most float32 }

func (halves) MinSize([]Object) fyne.Size { return fyne.Size{} }

func (h halves) Layout(panes []Object, size fyne.Size) {
	width := whole(min(max(size.Width/2, h.least), h.most))
	place(panes[0], 0, 0, width, size.Height)
	place(panes[1], width, 0, size.Width-width, size.Height)
}
