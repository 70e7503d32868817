package vec_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

func TestRecurMatchesSingleSteps(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for n := range 20 {
		a, state := 2*r.Float64()-1, r.NormFloat64()
		b, want, start := make([]float64, n), make([]float64, n), state
		for i := range b {
			b[i] = r.NormFloat64()
			want[i], state = state, a*state+b[i]
		}
		forward, backward := make([]float64, n), make([]float64, n)
		forward = append(forward, vec.Recur(forward, start, a, b))
		slices.Reverse(b)
		last := vec.RecurBack(backward, start, a, b)
		slices.Reverse(backward)
		for _, got := range [][]float64{forward, append(backward, last)} {
			if !slices.EqualFunc(got, append(want, state), func(x, y float64) bool { return math.Abs(x-y) < 1e-14 }) {
				t.Errorf("%d steps: got %v, want %v and then %v", n, got, want, state)
			}
		}
	}
}
