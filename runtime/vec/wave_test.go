package vec

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestSinAndCos(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, size := range []float64{1e-200, 1e-5, 1, 10, 1e3, 1e7, 1e12, 1e300, math.Inf(1)} {
		x, sine, cosine := make([]float64, 203), make([]float64, 203), make([]float64, 203)
		for i := range x {
			x[i] = size * r.NormFloat64()
		}
		Sin(sine, x)
		Cos(cosine, x)
		for i, x := range x {
			if floor := 2e-16 * min(1, size); !agrees(sine[i], math.Sin(x), 6e-16, floor) || !agrees(cosine[i], math.Cos(x), 6e-16, floor) {
				t.Fatalf("at %v: %v and %v, want %v and %v", x, sine[i], cosine[i], math.Sin(x), math.Cos(x))
			}
		}
	}
}
