package kit

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"example.org/lwe/ui/internal/look"
)

// Picture shows a picture with an edge, as large as the width and a height allow, but never enlarged.
func Picture(picture image.Image, tallest float32, centred bool) Object {
	size := picture.Bounds().Size()
	return arranged(&fitted{natural: fyne.NewSize(float32(size.X), float32(size.Y)), tallest: tallest, centred: centred},
		[]Object{Pad(0, 0, canvas.NewImageFromImage(picture), NewPanel(look.Clear, look.Outline, 0))})
}

type fitted struct {
	natural        fyne.Size
	tallest, width float32
	centred        bool
}

func (f *fitted) size(width float32) fyne.Size {
	scale := min(1, width/f.natural.Width, f.tallest/f.natural.Height)
	return fyne.NewSize(max(whole(f.natural.Width*scale), 1), max(whole(f.natural.Height*scale), 1))
}

func (f *fitted) heightFor(_ []Object, width float32) float32 { return f.size(width).Height }
func (f *fitted) MinSize([]Object) fyne.Size                  { return fyne.NewSize(0, f.size(f.width).Height) }

func (f *fitted) Layout(objects []Object, room fyne.Size) {
	f.width = room.Width
	size, x := f.size(room.Width), float32(0)
	if f.centred {
		x = (room.Width - size.Width) / 2
	}
	place(objects[0], x, 0, size.Width, size.Height)
}
