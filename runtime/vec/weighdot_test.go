package vec_test

import (
	"math"
	"slices"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

func TestZeroWeightsAnnihilate(t *testing.T) {
	const columns = 19
	w := []float64{2, 0, 3}
	var x, want []float64
	for k := range columns {
		x, want = append(x, float64(k), []float64{math.Inf(-1), math.NaN(), 7}[k%3], 1), append(want, 1+2*float64(k)+3)
	}
	got := slices.Repeat([]float64{1}, columns)
	if vec.WeighMatTVec(got, x, len(w), w); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if sum := vec.WeighDot([]float64{1, 1}, []float64{2, math.NaN()}); !math.IsNaN(sum) {
		t.Errorf("a NaN with weight 1 gave %v", sum)
	}
}
