package look

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const traySide = 64

// TrayIcon returns the app's icon, a PNG, with a count on a disc that trouble turns red. The disc is large, since a
// tray shows the icon at a third of this size.
func TrayIcon(logo fyne.Resource, count int, trouble bool) fyne.Resource {
	icon := image.NewRGBA(image.Rect(0, 0, traySide, traySide))
	if logo != nil {
		if whole, err := png.Decode(bytes.NewReader(logo.Content())); err == nil {
			draw.BiLinear.Scale(icon, icon.Rect, whole, whole.Bounds(), draw.Src, nil)
		}
	}
	fill, ink, label := color.Color(color.White), color.Color(color.NRGBA{0x1b, 0x21, 0x30, 0xff}), strconv.Itoa(count)
	if trouble {
		fill, ink = color.NRGBA{0xc4, 0x34, 0x3a, 0xff}, color.White
	}
	switch {
	case count > 99:
		label = "99+"
	case count == 0:
		label = "!"
	}
	if count > 0 || trouble {
		const centre, radius = traySide - 22, 22
		disc(icon, centre, radius, ink)
		disc(icon, centre, radius-2, fill)
		inscribe(icon, centre, label, ink)
	}
	hardenEdges(icon)
	var file bytes.Buffer
	_ = png.Encode(&file, icon) // A buffer never fails.
	return fyne.NewStaticResource(fmt.Sprintf("tray-%d-%t.png", count, trouble), file.Bytes())
}

// hardenEdges makes each pixel opaque or clear, because on Linux the tray's library garbles the colour of any other.
func hardenEdges(icon *image.RGBA) {
	for pixel := range slices.Chunk(icon.Pix, 4) {
		c := color.NRGBAModel.Convert(color.RGBA{pixel[0], pixel[1], pixel[2], pixel[3]}).(color.NRGBA)
		if clear(pixel); c.A >= 0x80 {
			copy(pixel, []uint8{c.R, c.G, c.B, 0xff})
		}
	}
}

func disc(on *image.RGBA, centre, radius float64, fill color.Color) {
	cover := image.NewAlpha(on.Rect)
	for i := range cover.Pix {
		inside := radius - math.Hypot(float64(i%traySide)+0.5-centre, float64(i/traySide)+0.5-centre)
		cover.Pix[i] = uint8(255 * max(0, min(inside+0.5, 1)))
	}
	draw.DrawMask(on, on.Rect, image.NewUniform(fill), image.Point{}, cover, image.Point{}, draw.Over)
}

// inscribe centres a label of one to three figures.
func inscribe(on *image.RGBA, centre int, label string, ink color.Color) {
	bold, err := opentype.Parse(theme.DefaultTextBoldFont().Content())
	if err != nil {
		return
	}
	face, err := opentype.NewFace(bold, &opentype.FaceOptions{Size: []float64{36, 29, 21}[len(label)-1], DPI: 72})
	if err != nil {
		return
	}
	bounds, _ := font.BoundString(face, label)
	pen := font.Drawer{Dst: on, Src: image.NewUniform(ink), Face: face}
	pen.Dot = fixed.P(centre, centre).Sub(bounds.Min.Add(bounds.Max).Div(fixed.I(2)))
	pen.DrawString(label)
}
