package vision

import (
	"math"
	"slices"
	"sync"
)

// shape is the outer and inner corner of the eye on the right of the picture, those of the other, and the base of the nose.
type shape [5]complex128

// predictor is an ensemble of regression trees (Kazemi and Sullivan, 2014). Its shapes lie in the unit square.
type predictor struct {
	mean   shape
	stages []stage
}

type stage struct {
	trees []tree
	// A stage looks at the pixels that lie at offsets from the landmarks which anchors names.
	anchors []int
	offsets []complex128
}

type tree struct {
	splits []split
	leaves [][5]complex64
}

type split struct {
	a, b      int
	threshold float32
}

// dlibReader reads dlib's serialisation, in which a number is a byte with its sign and length, and then its bytes.
type dlibReader []byte

func (r *dlibReader) int() int {
	head, value := (*r)[0], 0
	length := int(head & 0x0f)
	for i := length; i > 0; i-- {
		value = value<<8 | int((*r)[i])
	}
	if *r = (*r)[1+length:]; head&0x80 != 0 {
		return -value
	}
	return value
}

func (r *dlibReader) float() float64 { return math.Ldexp(float64(r.int()), r.int()) }

func (r *dlibReader) point() complex128 { return complex(r.float(), r.float()) }

func (r *dlibReader) shape() (s shape) {
	_, _ = r.int(), r.int() // rows and columns
	for i := range s {
		s[i] = r.point()
	}
	return s
}

func readList[T any](r *dlibReader, read func() T) []T {
	list := make([]T, r.int())
	for i := range list {
		list[i] = read()
	}
	return list
}

func (r *dlibReader) tree() tree {
	return tree{
		splits: readList(r, func() split { return split{r.int(), r.int(), float32(r.float())} }),
		leaves: readList(r, func() (leaf [5]complex64) {
			for i, point := range r.shape() {
				leaf[i] = complex64(point)
			}
			return leaf
		}),
	}
}

var loadPredictor = sync.OnceValue(func() *predictor {
	data := dlibReader(landmarkWeights)
	r := &data
	r.int() // the version
	p := &predictor{mean: r.shape()}
	p.stages = readList(r, func() stage { return stage{trees: readList(r, r.tree)} })
	for i := range r.int() {
		p.stages[i].anchors = readList(r, r.int)
	}
	for i := range r.int() {
		p.stages[i].offsets = readList(r, r.point)
	}
	return p
})

// predict finds the landmarks of the face that view takes the unit square to.
func (p *predictor) predict(picture *Picture, view similarity) shape {
	now := p.mean
	for _, stage := range p.stages {
		turn := fit(p.mean[:], now[:]).turn
		pixels := make([]float32, len(stage.offsets))
		for i, offset := range stage.offsets {
			pixels[i] = picture.grey(view.apply(turn*offset + now[stage.anchors[i]]))
		}
		for _, tree := range stage.trees {
			node := 0
			for node < len(tree.splits) {
				s := tree.splits[node]
				if node = 2*node + 1; pixels[s.a]-pixels[s.b] <= s.threshold {
					node++
				}
			}
			for i, move := range tree.leaves[node-len(tree.splits)] {
				now[i] += complex128(move)
			}
		}
	}
	for i := range now {
		now[i] = view.apply(now[i])
	}
	return now
}

// landmarks finds a face's landmarks. The predictor learnt from another detector's boxes, so its first answer only
// places a better box. The result is the median of its answers for that box and for four beside it.
func (p *Picture) landmarks(box Box) shape {
	model := loadPredictor()
	side := complex(math.Sqrt(box.Width*box.height), 0)
	rough := model.predict(p, similarity{side, box.centre - side*(0.5+0.5i)})
	view := fit(model.mean[:], rough[:])
	var xs, ys [len(rough)][]float64
	for _, nudge := range []complex128{0, 0.04, -0.04, 0.04i, -0.04i} {
		for i, point := range model.predict(p, similarity{view.turn, view.apply(nudge)}) {
			xs[i], ys[i] = append(xs[i], real(point)), append(ys[i], imag(point))
		}
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	var found shape
	for i := range found {
		found[i] = complex(median(xs[i]), median(ys[i]))
	}
	return found
}
