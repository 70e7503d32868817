package mc_test

import (
	"math"
	"slices"
	"testing"

	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/ir/interp"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

// A truncated uniform has the quantile lower + ⌊u·count⌋, so a search that stops a step early misses some values.
func TestBoundedDrawsBisectTheirRange(t *testing.T) {
	model := build(t, func(m *mc.Model) {
		rows := m.Dim("N")
		m.Param("k", mc.DiscreteUniform(-50, 50).Truncated(-3, m.IntData("upper", rows)), rows)
	})
	param, rows := model.Params[0], model.Data[0].Axes[0]
	for count := 1; count <= 33; count++ {
		upper := []float64{float64(count/2 - 3), float64(count - 4)}
		for value := range count {
			u, searched := (float64(value)+0.4137)/float64(count), 0
			env := &interp.Env{
				Sizes: map[*ir.Dim]int{rows: 2}, Inputs: map[*ir.Input][]float64{model.Data[0]: upper},
				Draw: func(ir.Op, []float64) float64 { return u },
			}
			for _, n := range ir.Reach(param.Draw) {
				if n.Op == ir.Scan {
					searched = int(env.At(n.Axes[0].Size, nil))
				}
			}
			want := []float64{math.Floor(u*(upper[0]+4)) - 3, float64(value - 3)}
			if got := env.Array(param.Draw, rows); !slices.Equal(got, want) || searched > 6 {
				t.Fatalf("up to %v, u = %v gives %v in %d steps, want %v", upper, u, got, searched, want)
			}
		}
	}
}
