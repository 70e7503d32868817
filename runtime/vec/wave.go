package vec

import "math"

// widestWave is the largest argument that the kernels reduce to full accuracy.
const widestWave = 1e9

// Sin sets dst = sin x.
func Sin(dst, x []float64) {
	if !carefully(dst, x, widestWave, math.Sin) {
		sin(dst, x)
	}
}

// Cos sets dst = cos x.
func Cos(dst, x []float64) {
	if !carefully(dst, x, widestWave, math.Cos) {
		cos(dst, x)
	}
}

func sinGo(dst, x []float64) { apply(dst, x, math.Sin) }
func cosGo(dst, x []float64) { apply(dst, x, math.Cos) }
