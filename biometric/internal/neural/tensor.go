// Package neural runs small convolutional networks on the CPU, on one thread.
package neural

// Tensor is a picture of H rows of W cells, each with C channels side by side.
type Tensor struct {
	H, W, C int
	Data    []float32
}

// New returns a tensor of zeros.
func New(h, w, c int) Tensor { return Tensor{h, w, c, make([]float32, h*w*c)} }

// At returns the channels of one cell.
func (t Tensor) At(y, x int) []float32 {
	at := (y*t.W + x) * t.C
	return t.Data[at : at+t.C : at+t.C]
}

// Rectify multiplies the negative values by slope, in place.
func (t Tensor) Rectify(slope float32) Tensor {
	for i, v := range t.Data {
		t.Data[i] = max(v, v*slope)
	}
	return t
}

// MaxPool returns h by w maxima of windows of a size, which are cut off at the edge.
func (t Tensor) MaxPool(size, stride, h, w int) Tensor {
	out := New(h, w, t.C)
	for y := range h {
		for x := range w {
			cell := out.At(y, x)
			copy(cell, t.At(y*stride, x*stride))
			for sy := y * stride; sy < min(y*stride+size, t.H); sy++ {
				for sx := x * stride; sx < min(x*stride+size, t.W); sx++ {
					for c, v := range t.At(sy, sx) {
						cell[c] = max(cell[c], v)
					}
				}
			}
		}
	}
	return out
}

// MeanPool returns the means of the whole windows of a size, which do not overlap.
func (t Tensor) MeanPool(size int) Tensor {
	out, share := New(t.H/size, t.W/size, t.C), 1/float32(size*size)
	for y := range out.H * size {
		for x := range out.W * size {
			cell := out.At(y/size, x/size)
			for c, v := range t.At(y, x) {
				cell[c] += v * share
			}
		}
	}
	return out
}

// Sum adds two tensors, taking what either lacks for zero.
func Sum(a, b Tensor) Tensor {
	out := New(max(a.H, b.H), max(a.W, b.W), max(a.C, b.C))
	for _, t := range []Tensor{a, b} {
		for y := range t.H {
			for x := range t.W {
				cell := out.At(y, x)
				for c, v := range t.At(y, x) {
					cell[c] += v
				}
			}
		}
	}
	return out
}
