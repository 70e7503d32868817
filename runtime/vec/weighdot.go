package vec

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/special"
)

// WeighDot is Dot, but a zero in either vector annihilates Inf and NaN in the
// other. It takes that care only if the plain sum is NaN.
func WeighDot(x, y []float64) float64 {
	sum := Dot(x, y)
	if math.IsNaN(sum) {
		sum = 0
		for i := range x {
			sum += special.Weigh(x[i], y[i])
		}
	}
	return sum
}

// WeighMatTVec is MatTVec with the care of WeighDot.
func WeighMatTVec(acc, x []float64, stride int, w []float64) {
	const columns = 16
	for first := 0; first < len(acc); first += columns {
		var buffer [columns]float64
		sums := buffer[:min(columns, len(acc)-first)]
		MatTVec(sums, x[first*stride:], stride, w)
		for k, sum := range sums {
			if math.IsNaN(sum) {
				sum = WeighDot(w, x[(first+k)*stride:])
			}
			acc[first+k] += sum
		}
	}
}
