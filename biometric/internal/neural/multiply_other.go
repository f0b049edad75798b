//go:build !amd64

package neural

func multiply(block *[blockRows * blockColumns]float32, rows, panel []float32) {
	multiplyPlainly(block, rows, panel)
}
