package shrink_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/shrink"
	"github.com/mcgen-dev/mcgen/runtime/special"
)

func TestSortedMatchesALoop(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	odd := []float64{0, math.Copysign(0, -1), 5e-324, math.MaxFloat64, -math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	kinds := []func() float64{
		random.NormFloat64,
		func() float64 { return float64(random.IntN(4)) },
		func() float64 { return math.Exp(20 * random.NormFloat64()) },
		func() float64 { return 7 },
		func() float64 { return odd[random.IntN(len(odd))] },
	}
	for range 2000 {
		mix := [...]func() float64{kinds[random.IntN(len(kinds))], kinds[random.IntN(len(kinds))]}
		keys := make([]float64, random.IntN(1<<random.IntN(7)))
		weights := make([]float64, len(keys))
		for i := range keys {
			keys[i], weights[i] = mix[random.IntN(2)](), float64(random.IntN(9)-3)
		}
		counted, weighed := shrink.Sort(keys, nil), shrink.Sort(keys, weights)
		for _, x := range append(append([]float64{mix[0](), mix[1]()}, odd...), keys...) {
			var want [4]float64
			for i, key := range keys {
				below, upTo := special.Bool(key < x), special.Bool(key <= x)
				want = [4]float64{want[0] + below, want[1] + upTo, want[2] + below*weights[i], want[3] + upTo*weights[i]}
			}
			if got := [4]float64{counted.Below(x), counted.UpTo(x), weighed.Below(x), weighed.UpTo(x)}; got != want {
				t.Fatalf("at %v the sums are %v, want %v, for the keys %v", x, got, want, keys)
			}
		}
	}
}
