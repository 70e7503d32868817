package vec

import (
	"math"
	"slices"
	"testing"
)

func TestLog1pSquareAndItsSlope(t *testing.T) {
	ordinary := []float64{0, 1e-200, -1e-9, 0.5, -3, 1e8, -1e150}
	for _, x := range [][]float64{slices.Repeat(ordinary, 50), append(ordinary, 1e200, -1e308)} {
		value, slope := slices.Clone(x), slices.Clone(x)
		Log1pSquare(value, value)
		Log1pSquareSlope(slope, slope)
		for i, x := range x {
			want, wantSlope := math.Log1p(x*x), 2/(x+1/x)
			if math.Abs(x) > 1 {
				want = 2 * math.Log(math.Hypot(1, x))
			}
			if !agrees(value[i], want, 1e-15, 0) || !agrees(slope[i], wantSlope, 1e-15, 0) {
				t.Fatalf("at %v: %v and %v, want %v and %v", x, value[i], slope[i], want, wantSlope)
			}
		}
	}
}
