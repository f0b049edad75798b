package vision

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"example.org/lwe/biometric/internal/neural"
)

const (
	// gridCell is how many pixels of the detector's input make one cell of its output.
	gridCell = 32
	minScore = 0.5
	leak     = 0.1
)

// anchors are the sizes, in cells, to which the detector's five guesses for a cell are relative.
var anchors = [5][2]float64{{1.603231, 2.094468}, {6.041143, 7.080126}, {2.882459, 3.518061}, {4.266906, 5.178857}, {9.041765, 10.66308}}

// Box is where a face is.
type Box struct {
	centre        complex128
	Width, height float64
	score         float64
}

// overlap returns the share of the smaller box that the other covers.
func (b Box) overlap(o Box) float64 {
	common := func(apart, p, q float64) float64 { return max(0, min((p+q)/2-math.Abs(apart), p, q)) }
	apart := b.centre - o.centre
	return common(real(apart), b.Width, o.Width) * common(imag(apart), b.height, o.height) / min(b.Width*b.height, o.Width*o.height)
}

// detector is a Tiny YOLO v2 with separable convolutions.
type detector struct {
	first, last neural.Conv
	depthwise   [5][]float32
	pointwise   [5]neural.Conv
}

var loadDetector = sync.OnceValue(func() *detector {
	arrays := readArrays(detectorManifest, detectorWeights)
	conv := func(layer, name string) neural.Conv {
		filters := arrays[layer+name]
		return neural.NewConv(filters.shape[0], filters.shape[3], filters.values, arrays[layer+"bias"].values, nil, nil)
	}
	d := &detector{first: conv("conv0/", "filters"), last: conv("conv8/", "filters")}
	for i := range d.pointwise {
		layer := fmt.Sprintf("conv%d/", i+1)
		d.depthwise[i], d.pointwise[i] = arrays[layer+"depthwise_filter"].values, conv(layer, "pointwise_filter")
	}
	return d
})

// Faces returns the faces in the picture, the largest first.
func (p *Picture) Faces() []Box {
	longest := float64(max(p.w, p.h))
	if min(p.w, p.h) < gridCell {
		return nil
	}
	// The detector misses a face that fills its input, so one look is from afar, with a border. The other finds the
	// faces that are small.
	boxes := append(p.look(128, 48), p.look(min(416, 2*longest), 0)...)
	if len(boxes) == 0 {
		boxes = append(p.look(96, 32), p.look(224, 48)...)
	}
	slices.SortStableFunc(boxes, func(a, b Box) int { return cmp.Compare(b.score, a.score) })
	var faces []Box
	for _, box := range boxes {
		if p.inside(box.centre) && !slices.ContainsFunc(faces, func(face Box) bool { return face.overlap(box) > 0.4 }) {
			faces = append(faces, box)
		}
	}
	slices.SortStableFunc(faces, func(a, b Box) int { return cmp.Compare(b.Width, a.Width) })
	return faces
}

// look runs the detector on the picture with its longest side scaled to size, in the middle of a border.
func (p *Picture) look(size, border float64) []Box {
	scale := float64(max(p.w, p.h)) / size
	side := func(pixels int) int { return gridCell * int(math.Ceil((float64(pixels)/scale+2*border)/gridCell-1e-9)) }
	w, h := side(p.w), side(p.h)
	view := similarity{complex(scale, 0), complex(float64(p.w)-float64(w)*scale, float64(p.h)-float64(h)*scale) / 2}

	d := loadDetector()
	t := d.first.Apply(p.sample(view, h, w, [3]float32{117.001, 114.697, 97.404}, 255), 1, 0)
	for i := range d.pointwise {
		t = t.MaxPool(2, 2, (t.H+1)/2, (t.W+1)/2).Rectify(leak) // rectifying keeps the order, so it can come second
		t = d.pointwise[i].Apply(t.Depthwise(d.depthwise[i]), 1, 0)
	}
	t = d.last.Apply(t.MaxPool(2, 1, t.H, t.W).Rectify(leak), 1, 0)

	sigmoid := func(v float32) float64 { return 1 / (1 + math.Exp(-float64(v))) }
	var boxes []Box
	for y := range t.H {
		for x := range t.W {
			for i, anchor := range anchors {
				if guess := t.At(y, x)[5*i:]; sigmoid(guess[4]) >= minScore {
					boxes = append(boxes, Box{
						centre: view.apply(gridCell * complex(float64(x)+sigmoid(guess[0]), float64(y)+sigmoid(guess[1]))),
						Width:  math.Exp(float64(guess[2])) * anchor[0] * gridCell * scale,
						height: math.Exp(float64(guess[3])) * anchor[1] * gridCell * scale,
						score:  sigmoid(guess[4]),
					})
				}
			}
		}
	}
	return boxes
}
