package vec

import "github.com/mcgen-dev/mcgen/runtime/special"

// largestRoot has a finite square.
const largestRoot = 1e154

// Log1pSquare sets dst = log(1 + x²), which is finite for every finite x.
func Log1pSquare(dst, x []float64) {
	if !carefully(dst, x, largestRoot, special.Log1pSquare) {
		Mul(dst, x, x)
		Log1p(dst, dst)
	}
}

// Log1pSquareSlope sets dst = 2x/(1 + x²).
func Log1pSquareSlope(dst, x []float64) {
	if carefully(dst, x, largestRoot, special.Log1pSquareSlope) {
		return
	}
	var buffer [Block]float64
	for lo := 0; lo < len(dst); lo += Block {
		hi := End(lo, len(dst))
		half := buffer[:hi-lo]
		Mul(half, x[lo:hi], x[lo:hi])
		Linear1(half, 0.5, 0.5, half)
		Div(dst[lo:hi], x[lo:hi], half)
	}
}
