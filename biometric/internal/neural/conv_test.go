package neural

import (
	"math"
	"math/rand/v2"
	"testing"
)

func noise(r *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = r.Float32()*2 - 1
	}
	return values
}

func TestAConvolutionIsWhatItsDefinitionSays(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		size, stride, outputs := 1+2*r.IntN(3), 1+r.IntN(2), 1+r.IntN(40)
		pad := r.IntN(size/2 + 1)
		in := New(size+r.IntN(5), size+r.IntN(5), 1+r.IntN(5))
		in.Data = noise(r, len(in.Data))
		filters, bias, scale, shift := noise(r, size*size*in.C*outputs), noise(r, outputs), noise(r, outputs), noise(r, outputs)
		out := NewConv(size, outputs, filters, bias, scale, shift).Apply(in, stride, pad)
		for i, got := range out.Data {
			y, x, o := i/outputs/out.W, i/outputs%out.W, i%outputs
			sum := bias[o]
			for k := range size * size * in.C {
				sy, sx := y*stride-pad+k/in.C/size, x*stride-pad+k/in.C%size
				if sy >= 0 && sx >= 0 && sy < in.H && sx < in.W {
					sum += in.At(sy, sx)[k%in.C] * filters[k*outputs+o]
				}
			}
			if want := sum*scale[o] + shift[o]; math.Abs(float64(got-want)) > 1e-4 {
				t.Fatalf("size %d, stride %d, pad %d: cell %d,%d,%d is %v, want %v", size, stride, pad, y, x, o, got, want)
			}
		}
	}
}

func TestThePortableKernelAgreesWithThisProcessors(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for depth := 1; depth < 70; depth++ {
		rows, panel := noise(r, blockRows*depth), noise(r, blockColumns*depth)
		var got, want [blockRows * blockColumns]float32
		multiply(&got, rows, panel)
		multiplyPlainly(&want, rows, panel)
		for i := range got {
			if math.Abs(float64(got[i]-want[i])) > 1e-4 {
				t.Fatalf("depth %d: value %d is %v, want %v", depth, i, got[i], want[i])
			}
		}
	}
}
