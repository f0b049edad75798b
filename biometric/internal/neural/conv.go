package neural

// The block of a matrix product that one call of a kernel works out.
const (
	blockRows    = 4
	blockColumns = 16
)

// Conv is a convolution with its bias.
type Conv struct {
	size, outputs int
	// panels holds the filters in strips of blockColumns outputs, so that a kernel reads straight through one.
	panels [][]float32
	bias   []float32
}

// NewConv takes square filters laid out as height, width, input, output. Each output is then scale*(sum+bias)+shift,
// of which any may be nil.
func NewConv(size, outputs int, filters, bias, scale, shift []float32) Conv {
	c := Conv{size: size, outputs: outputs, bias: make([]float32, outputs)}
	depth := len(filters) / outputs
	for range (outputs + blockColumns - 1) / blockColumns {
		c.panels = append(c.panels, make([]float32, depth*blockColumns))
	}
	copy(c.bias, bias)
	for k := range depth {
		for o, weight := range filters[k*outputs : (k+1)*outputs] {
			if scale != nil {
				weight *= scale[o]
			}
			c.panels[o/blockColumns][k*blockColumns+o%blockColumns] = weight
		}
	}
	for o := range scale {
		c.bias[o] = c.bias[o]*scale[o] + shift[o]
	}
	return c
}

// Apply convolves a tensor that is surrounded by pad cells of zeros.
func (c Conv) Apply(in Tensor, stride, pad int) Tensor {
	out := New((in.H+2*pad-c.size)/stride+1, (in.W+2*pad-c.size)/stride+1, c.outputs)
	depth, cells := c.size*c.size*in.C, out.H*out.W
	windows := make([]float32, blockRows*depth)
	var block [blockRows * blockColumns]float32
	for first := 0; first < cells; first += blockRows {
		rows := min(blockRows, cells-first)
		for r := range rows {
			y, x := (first+r)/out.W, (first+r)%out.W
			in.window(windows[r*depth:(r+1)*depth], y*stride-pad, x*stride-pad, c.size)
		}
		for p, panel := range c.panels {
			multiply(&block, windows, panel)
			bias := c.bias[p*blockColumns : min((p+1)*blockColumns, c.outputs)]
			for r := range rows {
				to, from := out.Data[(first+r)*c.outputs+p*blockColumns:][:len(bias)], block[r*blockColumns:][:len(bias)]
				for o, b := range bias {
					to[o] = from[o] + b
				}
			}
		}
	}
	return out
}

// window copies a square of cells, with zeros for those outside.
func (t Tensor) window(to []float32, top, left, size int) {
	if top < 0 || left < 0 || top+size > t.H || left+size > t.W {
		clear(to)
	}
	from, upTo := max(left, 0), min(left+size, t.W)
	for y := max(top, 0); y < min(top+size, t.H); y++ {
		copy(to[((y-top)*size+from-left)*t.C:], t.Data[(y*t.W+from)*t.C:(y*t.W+upTo)*t.C])
	}
}

// Depthwise convolves each channel by itself with a filter of 3 by 3, and keeps the size.
func (t Tensor) Depthwise(filters []float32) Tensor {
	out := New(t.H, t.W, t.C)
	for y := range t.H {
		for x := range t.W {
			cell := out.At(y, x)
			for sy := max(y-1, 0); sy < min(y+2, t.H); sy++ {
				for sx := max(x-1, 0); sx < min(x+2, t.W); sx++ {
					in, filter := t.At(sy, sx)[:len(cell)], filters[((sy-y+1)*3+sx-x+1)*t.C:][:len(cell)]
					for c := range cell {
						cell[c] += in[c] * filter[c]
					}
				}
			}
		}
	}
	return out
}

// multiplyPlainly sets block to the product of blockRows rows and a panel.
func multiplyPlainly(block *[blockRows * blockColumns]float32, rows, panel []float32) {
	depth := len(panel) / blockColumns
	for r := range blockRows {
		row := rows[r*depth : (r+1)*depth]
		for column := 0; column < blockColumns; column += 8 {
			var s0, s1, s2, s3, s4, s5, s6, s7 float32
			for k, v := range row {
				w := (*[8]float32)(panel[k*blockColumns+column:])
				s0, s1, s2, s3 = s0+v*w[0], s1+v*w[1], s2+v*w[2], s3+v*w[3]
				s4, s5, s6, s7 = s4+v*w[4], s5+v*w[5], s6+v*w[6], s7+v*w[7]
			}
			*(*[8]float32)(block[r*blockColumns+column:]) = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}
