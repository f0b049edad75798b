package kit

import (
	"fyne.io/fyne/v2"

	"example.org/lwe/ui/internal/look"
)

// BarPart is one piece of a bar. Its length is a fraction of the whole width.
type BarPart struct {
	Length float64
	Fill   fyne.ThemeColorName
}

const barHeight = 14

// Bar is a bar of a chart, with its parts end to end. A part that has any length can be seen.
func Bar(parts ...BarPart) Object {
	var panels []Object
	for _, part := range parts {
		panels = append(panels, NewPanel(part.Fill, look.Clear, 2))
	}
	return arranged(bar(parts), panels)
}

type bar []BarPart

func (bar) MinSize([]Object) fyne.Size { return fyne.NewSize(0, barHeight) }

func (b bar) Layout(objects []Object, size fyne.Size) {
	var x float32
	for i, o := range objects {
		width := max(whole(size.Width*float32(b[i].Length)), 2)
		if b[i].Length == 0 {
			o.Hide()
			continue
		}
		place(o, x, (size.Height-barHeight)/2, width, barHeight)
		x += width
	}
}
