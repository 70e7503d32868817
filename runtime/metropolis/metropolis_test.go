package metropolis_test

import (
	"math"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/density"
	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/internal/testmodel"
	"github.com/mcgen-dev/mcgen/runtime/metropolis"
)

func TestSamplesADensityWithAWallWithoutAllocating(t *testing.T) {
	exponential := testmodel.Must(density.Func{Dim: 1, LogProb: func(x []float64) float64 {
		if x[0] < 0 {
			return math.NaN()
		}
		return -x[0]
	}})
	system, point := testmodel.Start(exponential, 1)
	kernel := metropolis.New(system)
	draws := make([]float64, 0, 20001)
	allocations := testing.AllocsPerRun(20000, func() {
		kernel.Transition(point, dynamics.Pace{StepSize: 2})
		draws = append(draws, point.Position[0])
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
	testmodel.CheckMean(t, "x", [][]float64{draws}, 1, 0.02)
}
