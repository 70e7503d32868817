package testmodel

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/stats"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// Start returns a seeded system for the model, and its evaluated point at the
// position, whose missing entries are 0.
func Start(model target.Model, position ...float64) (*dynamics.System, *dynamics.Point) {
	system := dynamics.NewSystem(context.Background(), model.Evaluator(), model.Dim(), rand.New(dynamics.NewStream(1, 0)))
	point := dynamics.NewPoint(model.Dim())
	copy(point.Position, position)
	system.Evaluate(point)
	return system, point
}

// CheckMean fails the test unless the mean of the chains is within four Monte
// Carlo errors of want, and that error is at most precision.
func CheckMean(t *testing.T, name string, chains [][]float64, want, precision float64) {
	t.Helper()
	s := stats.Summarize(chains)
	if !(math.Abs(s.Mean-want) <= 4*s.MCSE && s.MCSE <= precision) {
		t.Errorf("mean of %s = %.5g ± %.2g, want %.5g with an error below %.2g", name, s.Mean, s.MCSE, want, precision)
	}
}
