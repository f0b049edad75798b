package neural

import "golang.org/x/sys/cpu"

func multiply(block *[blockRows * blockColumns]float32, rows, panel []float32) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		multiplyPlainly(block, rows, panel)
		return
	}
	depth := len(panel) / blockColumns
	_ = rows[blockRows*depth-1] // the kernel checks no bounds
	multiplyAVX2(block, &rows[0], &panel[0], depth)
}

//go:noescape
func multiplyAVX2(block *[blockRows * blockColumns]float32, rows, panel *float32, depth int)
