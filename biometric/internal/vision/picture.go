package vision

import (
	"image"
	"image/color"
	"math"
	"math/cmplx"

	"example.org/lwe/biometric/internal/neural"
)

// workingSize is the longest side to which a picture is reduced before anything else.
const workingSize = 1400

// Picture is an upright RGB picture. A point in it is x+yi, and the centre of its first pixel is 0.5+0.5i.
type Picture struct {
	w, h int
	rgb  []uint8
}

// NewPicture reduces an image, and turns it as an EXIF orientation from 1 to 8 says.
func NewPicture(img image.Image, orientation int) *Picture {
	bounds := img.Bounds()
	step := max(1, (max(bounds.Dx(), bounds.Dy())+workingSize-1)/workingSize)
	w, h := bounds.Dx()/step, bounds.Dy()/step
	p := &Picture{w: w, h: h, rgb: make([]uint8, 3*w*h)}
	if orientation >= 5 {
		p.w, p.h = h, w
	}
	for y := range h {
		for x := range w {
			tx, ty := x, y
			if orientation >= 5 {
				tx, ty = y, x
			}
			if orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7 {
				tx = p.w - 1 - tx
			}
			if orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8 {
				ty = p.h - 1 - ty
			}
			to := p.rgb[3*(ty*p.w+tx):]
			to[0], to[1], to[2] = meanColour(img, bounds.Min.X+x*step, bounds.Min.Y+y*step, step)
		}
	}
	return p
}

func meanColour(img image.Image, left, top, size int) (r, g, b uint8) {
	var sum [3]int
	n := size * size
	if photo, ok := img.(*image.YCbCr); ok { // what a phone's many pixels are, so it is worth a short cut
		for y := top; y < top+size; y++ {
			for _, luma := range photo.Y[photo.YOffset(left, y):][:size] {
				sum[0] += int(luma)
			}
		}
		at := photo.COffset(left+size/2, top+size/2)
		return color.YCbCrToRGB(uint8(sum[0]/n), photo.Cb[at], photo.Cr[at])
	}
	direct, isDirect := img.(image.RGBA64Image)
	for y := top; y < top+size; y++ {
		for x := left; x < left+size; x++ {
			var r, g, b uint32
			if isDirect {
				r, g, b, _ = direct.RGBA64At(x, y).RGBA()
			} else {
				r, g, b, _ = img.At(x, y).RGBA()
			}
			sum[0], sum[1], sum[2] = sum[0]+int(r>>8), sum[1]+int(g>>8), sum[2]+int(b>>8)
		}
	}
	return uint8(sum[0] / n), uint8(sum[1] / n), uint8(sum[2] / n)
}

// similarity turns, scales and shifts the plane.
type similarity struct{ turn, shift complex128 }

func (s similarity) apply(p complex128) complex128 { return s.turn*p + s.shift }

// fit returns the similarity that takes some points nearest to others, by least squares.
func fit(from, to []complex128) similarity {
	var fromMean, toMean, product, norm complex128
	n := complex(float64(len(from)), 0)
	for i := range from {
		fromMean, toMean = fromMean+from[i]/n, toMean+to[i]/n
	}
	for i := range from {
		conjugate := cmplx.Conj(from[i] - fromMean)
		product, norm = product+conjugate*(to[i]-toMean), norm+conjugate*(from[i]-fromMean)
	}
	return similarity{product / norm, toMean - product/norm*fromMean}
}

func (p *Picture) inside(at complex128) bool {
	return real(at) >= 0 && imag(at) >= 0 && real(at) < float64(p.w) && imag(at) < float64(p.h)
}

// grey returns the brightness of the pixel at a point, and black outside.
func (p *Picture) grey(at complex128) float32 {
	if !p.inside(at) {
		return 0
	}
	pixel := p.rgb[3*(int(imag(at))*p.w+int(real(at))):]
	return float32((int(pixel[0]) + int(pixel[1]) + int(pixel[2])) / 3)
}

// add adds a share of the colour at a point, interpolated, to a cell.
func (p *Picture) add(cell []float32, at complex128, share float32) {
	x, y := max(real(at)-0.5, 0), max(imag(at)-0.5, 0)
	left, top := int(x), int(y)
	right, bottom := min(left+1, p.w-1), min(top+1, p.h-1)
	fx, fy := float32(x-float64(left)), float32(y-float64(top))
	a, b := p.rgb[3*(top*p.w+left):][:3], p.rgb[3*(top*p.w+right):][:3]
	c, d := p.rgb[3*(bottom*p.w+left):][:3], p.rgb[3*(bottom*p.w+right):][:3]
	for i := range cell[:3] {
		upper, lower := float32(a[i])*(1-fx)+float32(b[i])*fx, float32(c[i])*(1-fx)+float32(d[i])*fx
		cell[i] += (upper*(1-fy) + lower*fy) * share
	}
}

// sample returns a network's input: (colour-mean)/spread at the points to which view takes its cells, with black
// outside the picture. Where it reduces, a cell is the mean of several points.
func (p *Picture) sample(view similarity, h, w int, mean [3]float32, spread float32) neural.Tensor {
	out := neural.New(h, w, 3)
	n := min(max(int(math.Round(cmplx.Abs(view.turn))), 1), 8)
	step, share := 1/float64(n), 1/float32(n*n)
	for y := range h * n {
		for x := range w * n {
			switch at := view.apply(complex((float64(x)+0.5)*step, (float64(y)+0.5)*step)); {
			case !p.inside(at):
			case n < 3:
				p.add(out.At(y/n, x/n), at, share)
			default: // among so many points, interpolating each adds nothing
				cell, pixel := out.At(y/n, x/n)[:3], p.rgb[3*(int(imag(at))*p.w+int(real(at))):][:3]
				cell[0], cell[1], cell[2] = cell[0]+float32(pixel[0])*share, cell[1]+float32(pixel[1])*share, cell[2]+float32(pixel[2])*share
			}
		}
	}
	for i, v := range out.Data {
		out.Data[i] = (v - mean[i%3]) / spread
	}
	return out
}
