package sites_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mcgen-dev/mcgen/examples/changepoints"
	"github.com/mcgen-dev/mcgen/examples/mixture"
	"github.com/mcgen-dev/mcgen/examples/polynomial"
	"github.com/mcgen-dev/mcgen/examples/selection"
	"github.com/mcgen-dev/mcgen/runtime/internal/sites"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// examples returns the example models, with made-up data.
func examples() []target.Model {
	random := rand.New(rand.NewPCG(1, 2))
	normals := func(n int) []float64 {
		x := make([]float64, n)
		for i := range x {
			x[i] = random.NormFloat64()
		}
		return x
	}
	events := normals(190)
	for i, x := range events {
		events[i] = math.Round(min(math.Abs(x)*30, 99)) // with ties, and in no order
	}
	var predictors [][]float64
	for range 30 {
		predictors = append(predictors, normals(8))
	}
	return []target.Model{
		must(changepoints.NewChangePoints(changepoints.ChangePointsData{T: events, L: 100, Until: 90, KRate: 3, KMax: 8, HeightShape: 1.5, HeightRate: 0.5})),
		must(mixture.NewMixture(mixture.MixtureData{KMax: 6, G: 2, H: 2, Delta: 1, Kappa: 0.5, Alpha: 2, Y: normals(40)})),
		must(polynomial.NewPolynomial(polynomial.PolynomialData{X: normals(12), Y: normals(12), DegreePrior: []float64{0.2, 0.2, 0.3, 0.3}, Sigma: 3})),
		must(selection.NewSelection(selection.SelectionData{
			X: predictors, Y: normals(30), POn: 0.5, SlabMean: make([]float64, 8), SlabSd: []float64{1, 1, 1, 1, 2, 2, 2, 2}, Sigma: 2,
		})),
	}
}

// A chain runs every move of a model, and then every sweep.
type chain struct {
	*sites.State
	source *rand.PCG
	moves  []*sites.Move
	sweeps []*sites.Sweep
}

func newChain(model target.Model, seed uint64) *chain {
	c := &chain{source: rand.NewPCG(seed, 0)}
	c.State = sites.New(model, must(sites.EvaluatorOf(model)), rand.New(c.source))
	c.moves = must(c.Moves())
	for i := range c.Parameters() {
		if sweep, err := c.Sweep(i); err == nil {
			c.sweeps = append(c.sweeps, sweep)
		}
	}
	c.Start(make([]float64, model.Dim()), nil)
	return c
}

func (c *chain) run(tb testing.TB, iterations int) {
	tb.Helper()
	for range iterations {
		for _, m := range c.moves {
			if err := m.Step(); err != nil {
				tb.Fatal(err)
			}
		}
		for _, w := range c.sweeps {
			if err := w.Step(tb.Context()); err != nil {
				tb.Fatal(err)
			}
		}
	}
}
