package vision

import (
	"math"
	"strings"
	"sync"

	"example.org/lwe/biometric/internal/neural"
)

// The embedder takes a square of chipSize pixels, in which the face has a margin of chipPadding times its size.
const (
	chipSize    = 150
	chipPadding = 0.25
)

// chipShape is where the landmarks lay in the faces that the embedder learnt from, before padding.
var chipShape = shape{0.8595675 + 0.2134982i, 0.6460605 + 0.2289674i, 0.1205751 + 0.2137275i, 0.3340851 + 0.2290642i, 0.4901123 + 0.6277975i}

// Vector describes a face. Those of one person lie close together.
type Vector [128]float32

// Distance returns the Euclidean distance to another vector.
func (v Vector) Distance(other Vector) float64 {
	sum := 0.0
	for i := range v {
		d := float64(v[i] - other[i])
		sum += d * d
	}
	return math.Sqrt(sum)
}

// Mean returns the mean of some vectors.
func Mean(vectors ...Vector) (mean Vector) {
	for _, v := range vectors {
		for i := range v {
			mean[i] += v[i] / float32(len(vectors))
		}
	}
	return mean
}

// embedder is dlib's ResNet-29.
type embedder struct {
	first, last neural.Conv
	blocks      []residual
}

type residual struct {
	first, second neural.Conv
	halves        bool
}

var loadEmbedder = sync.OnceValue(func() *embedder {
	arrays := readArrays(embedderManifest, embedderWeights)
	conv := func(layer string) neural.Conv {
		filters := arrays[layer+"/conv/filters"]
		return neural.NewConv(filters.shape[0], filters.shape[3], filters.values,
			arrays[layer+"/conv/bias"].values, arrays[layer+"/scale/weights"].values, arrays[layer+"/scale/biases"].values)
	}
	e := &embedder{first: conv("conv32_down"), last: neural.NewConv(1, len(Vector{}), arrays["fc"].values, nil, nil, nil)}
	for _, name := range strings.Fields("32_1 32_2 32_3 64_down 64_1 64_2 64_3 128_down 128_1 128_2 256_down 256_1 256_2 256_down_out") {
		e.blocks = append(e.blocks, residual{conv("conv" + name + "/conv1"), conv("conv" + name + "/conv2"), strings.Contains(name, "down")})
	}
	return e
})

func (e *embedder) run(chip neural.Tensor) Vector {
	t := e.first.Apply(chip, 2, 0)
	t = t.MaxPool(3, 2, (t.H-1)/2, (t.W-1)/2).Rectify(0)
	for _, block := range e.blocks {
		skip, stride, pad := t, 1, 1
		if block.halves {
			skip, stride, pad = t.MeanPool(2), 2, 0
		}
		t = neural.Sum(skip, block.second.Apply(block.first.Apply(t, stride, pad).Rectify(0), 1, 1)).Rectify(0)
	}
	return Vector(e.last.Apply(t.MeanPool(t.H), 1, 0).Data)
}

// Describe returns the vector of a face: the mean of its own and its mirror image's, so that it does not matter
// whether a camera mirrors.
func (p *Picture) Describe(face Box) Vector {
	var inChip shape
	for i, point := range chipShape {
		inChip[i] = (point + chipPadding*(1+1i)) * chipSize / (1 + 2*chipPadding)
	}
	found := p.landmarks(face)
	chip := p.sample(fit(inChip[:], found[:]), chipSize, chipSize, [3]float32{122.782, 117.001, 104.298}, 256)
	mirrored := neural.New(chip.H, chip.W, chip.C)
	for y := range chip.H {
		for x := range chip.W {
			copy(mirrored.At(y, chip.W-1-x), chip.At(y, x))
		}
	}
	e := loadEmbedder()
	return Mean(e.run(chip), e.run(mirrored))
}
