package corpus

import (
	"math"
	"strings"
	"testing"
)

func TestWidestGapFindsPlantedBugs(t *testing.T) {
	drawsOf := func(seed uint64, distort func(z float64) float64) Draws {
		return Draws{
			"x.1":  distorted(seed, 1000, func(_ int, z float64) float64 { return distort(z) })(""),
			"zero": distorted(seed, 1000, func(int, float64) float64 { return 0 })(""),
			"y":    distorted(seed+100, 1000, func(_ int, z float64) float64 { return z })(""),
		}
	}
	exact := func(z float64) float64 { return z }
	for _, c := range []struct {
		name        string
		distort     func(z float64) float64
		heavyTailed []string
		miss        string
	}{
		{"exact", exact, nil, ""},
		{"shifted", func(z float64) float64 { return z + 0.15 }, nil, "x.1"},
		{"shifted, by quantiles", func(z float64) float64 { return z + 0.2 }, []string{"x"}, "quantile of x.1"},
		{"wide", func(z float64) float64 { return 1.25 * z }, nil, "quantile of x.1"},
		{"stuck", func(float64) float64 { return 0 }, nil, "x.1"},
		{"not a number", func(float64) float64 { return math.NaN() }, nil, "x.1"},
	} {
		for seed := range uint64(3) {
			gap, err := WidestGap(drawsOf(seed, c.distort), drawsOf(seed+10, exact), c.heavyTailed)
			if err != nil || gap.Chance() != (c.miss == "") || !strings.Contains(gap.Where, c.miss) {
				t.Errorf("%s, seed %d: %+v, %v", c.name, seed, gap, err)
			}
		}
	}
	if _, err := WidestGap(Draws{}, drawsOf(1, exact), nil); err == nil {
		t.Error("no error for a quantity that one sampler lacks")
	}
}
