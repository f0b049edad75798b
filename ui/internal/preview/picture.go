package preview

import (
	"bytes"
	"errors"
	"image"
	// The formats that Offered names.
	_ "image/gif"
	_ "image/jpeg"
	_ "image/png"

	"fyne.io/fyne/v2/lang"
	_ "golang.org/x/image/bmp" // likewise
	"golang.org/x/image/draw"
	_ "golang.org/x/image/tiff" // likewise
	_ "golang.org/x/image/webp" // likewise

	"example.org/lwe/internal/exif"
)

func readPicture(data []byte, side int) (Content, error) {
	damaged := errors.New(lang.L("This file is damaged, or is not the kind of picture that its name says. Try to open it in its own program."))
	header, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || header.Width <= 0 || header.Height <= 0 {
		return Content{}, damaged
	}
	if header.Width > mostPixels/header.Height {
		return Content{}, errors.New(lang.L("This picture has more than 50 million pixels, which is too many for a preview. Open it in its own program."))
	}
	whole, _, err := image.Decode(bytes.NewReader(data))
	if err != nil || whole.Bounds().Empty() {
		return Content{}, damaged
	}
	size, orientation := whole.Bounds().Size(), exif.Orientation(data)
	if orientation >= 5 {
		size.X, size.Y = size.Y, size.X
	}
	return Content{Picture: upright(reduced(whole, side), orientation), Size: size}, nil
}

// reduced puts a picture on white, as on paper, so that a drawing without a background shows in the dark theme too.
func reduced(whole image.Image, side int) *image.RGBA {
	within := func(side int) image.Rectangle {
		size := whole.Bounds().Size()
		if longest := max(size.X, size.Y); longest > side {
			size = size.Mul(side).Div(longest)
		}
		return image.Rect(0, 0, max(size.X, 1), max(size.Y, 1))
	}
	// Sampling to twice the size and then halving is nearly as smooth as averaging every pixel, and far quicker.
	for _, bounds := range []image.Rectangle{within(2 * side), within(side)} {
		smaller := image.NewRGBA(bounds)
		draw.Draw(smaller, bounds, image.White, image.Point{}, draw.Src)
		draw.ApproxBiLinear.Scale(smaller, bounds, whole, whole.Bounds(), draw.Over, nil)
		whole = smaller
	}
	return whole.(*image.RGBA)
}

// upright turns a picture as its EXIF orientation says.
func upright(stored *image.RGBA, orientation int) *image.RGBA {
	if orientation == 1 {
		return stored
	}
	size := stored.Rect.Size()
	across, mirrored, flipped := orientation >= 5, orientation%4 >= 2, orientation%4 == 3 || orientation%4 == 0
	if across {
		size.X, size.Y = size.Y, size.X
	}
	turned := image.NewRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			from := image.Pt(x, y)
			if mirrored {
				from.X = size.X - 1 - x
			}
			if flipped {
				from.Y = size.Y - 1 - y
			}
			if across {
				from.X, from.Y = from.Y, from.X
			}
			turned.SetRGBA(x, y, stored.RGBAAt(from.X, from.Y))
		}
	}
	return turned
}
