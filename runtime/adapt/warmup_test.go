package adapt

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/mcgen-dev/mcgen/runtime/density"
	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/internal/testmodel"
	"github.com/mcgen-dev/mcgen/runtime/nuts"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

type chain struct {
	*Warmup
	kernel dynamics.Kernel
	point  *dynamics.Point
}

func newChain(model target.Model, config Config, start ...float64) chain {
	system, point := testmodel.Start(model, start...)
	system.Centring = FirstCentring(model.Dim(), config.Tunable)
	system.Evaluate(point)
	if config.TargetAccept == 0 {
		config.TargetAccept = 0.8
	}
	return chain{New(system, point, config), nuts.New(system, 10), point}
}

func (c chain) next() dynamics.Stats { return c.kernel.Transition(c.point, c.Pace()) }

func (c chain) run() error {
	for !c.Done() {
		if err := c.Learn(c.point, c.next()); err != nil {
			return err
		}
	}
	return nil
}

func warmUp(t *testing.T, model target.Model, config Config, start ...float64) chain {
	t.Helper()
	c := newChain(model, config, start...)
	if err := c.run(); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAwkwardStartsFindTheScales(t *testing.T) {
	sds := []float64{1e-4, 1, 1e5}
	for name, start := range map[string][]float64{
		"zero gradient": {0, 0, 0},
		"tiny gradient": {1e-300, 1e-30, 1e-10},
		"deep in tails": {100, 1e6, 1e11},
	} {
		c := warmUp(t, testmodel.Independent(sds...), Config{}, start...)
		ratios := floats.DivTo(make([]float64, 3), c.system.Metric().Scale, sds)
		if !floats.EqualApprox(ratios, []float64{1, 1, 1}, 0.01) || c.point.LogProb < -12 || c.iteration > 200 {
			t.Errorf("%s: after %d iterations, scale/sd = %v and the log density is %v", name, c.iteration, ratios, c.point.LogProb)
		}
	}
}

func TestComesInAlongLinearAndExponentialTails(t *testing.T) {
	logExponential := testmodel.Must(density.Func{Dim: 2, LogProbGrad: func(x, grad []float64) float64 {
		grad[0], grad[1] = 1-math.Exp(x[0]), 1-math.Exp(x[1])
		return x[0] - math.Exp(x[0]) + x[1] - math.Exp(x[1])
	}})
	for _, start := range [][]float64{{-1e5, 0}, {40, 0}, {-300, 25}} {
		if c := warmUp(t, logExponential, Config{}, start...); c.point.LogProb < -15 || c.Pace().StepSize < 0.2 {
			t.Errorf("from %v: ended at %v with step %v", start, c.point.Position, c.Pace().StepSize)
		}
	}
}

func TestAChainThatCannotMoveSaysSo(t *testing.T) {
	spike := testmodel.Must(density.Func{Dim: 1, LogProbGrad: func(x, _ []float64) float64 {
		if x[0] == 1 {
			return 0
		}
		return math.NaN()
	}})
	if c := newChain(spike, Config{}, 1); !errors.Is(c.run(), ErrStuck) || !(c.Pace().StepSize > 0) {
		t.Errorf("no ErrStuck, or a step of %v", c.Pace().StepSize)
	}
}

func TestFinalStepMatchesFinalMetric(t *testing.T) {
	for _, asked := range []float64{0.72, 0.85, 0.95} {
		c := warmUp(t, testmodel.Normal(testmodel.Spiked(20, 100, 1e3, 50)), Config{TargetAccept: asked, Length: 500})
		accept, want := 0.0, c.Tuning().TargetAccept
		for range 1000 {
			stats := c.next()
			if accept += stats.AcceptStat / 1000; stats.Divergent {
				t.Error("a divergence on a normal")
			}
		}
		if math.Abs(accept-want) > 0.3*(1-want) || want < asked || want > (1+asked)/2 {
			t.Errorf("mean acceptance %.3f, aiming at %.3f when asked for %v", accept, want, asked)
		}
	}
}

func TestLateDivergencesShrinkTheStep(t *testing.T) {
	model := testmodel.Independent(1, 1, 1)
	calm, troubled := warmUp(t, model, Config{}), newChain(model, Config{})
	for !troubled.Done() {
		stats := troubled.next()
		stats.Divergent = troubled.Pace().StepSize > 0.7
		if err := troubled.Learn(troubled.point, stats); err != nil {
			t.Fatal(err)
		}
	}
	if calm.Pace().StepSize < 0.9 || troubled.Pace().StepSize > 0.8 || troubled.iteration <= calm.iteration {
		t.Errorf("step %v after %d iterations; with divergences, %v after %d",
			calm.Pace().StepSize, calm.iteration, troubled.Pace().StepSize, troubled.iteration)
	}
}

func TestEveryLengthIsKeptTo(t *testing.T) {
	for _, length := range []int{-1, 1, 2, 3, 7, 20, 74, 150, 2500} {
		c := warmUp(t, testmodel.Schools(), Config{Length: length, Tunable: []target.Span{{Start: 2, End: 10}}})
		if err := c.Tuning().Validate(10); err != nil || c.iteration != max(length, 0) || c.Pace().RoughDepth != 0 || c.window.len() > WindowLimit {
			t.Errorf("length %d: %d iterations, %+v, %v", length, c.iteration, c.Pace(), err)
		}
	}
}

func TestCentringFollowsTheData(t *testing.T) {
	// Two groups that the data pin down, and ten that they say nothing about.
	model := testmodel.Hierarchy{
		Y: append([]float64{-1, 1}, make([]float64, 10)...), SE: append([]float64{0.01, 0.01}, slices.Repeat([]float64{1e3}, 10)...),
		TauPrior: testmodel.LogNormal(1),
	}
	c := warmUp(t, model, Config{Length: 400, Tunable: []target.Span{{Start: 2, End: 14}}})
	if b := c.system.Centring.B; slices.Max(b[2:4]) > 0.15 || slices.Min(b[4:]) < 0.75 {
		t.Errorf("B = %.2f, want 0 for the first two groups and 1 for the rest", b[2:])
	}
	for i, position := range c.window.positions {
		copy(c.point.Position, position)
		if c.system.Evaluate(c.point); !floats.EqualApprox(c.point.Gradient, c.window.gradients[i], 1e-7) {
			t.Fatalf("draw %d of the window has the gradient %v, want %v", i, c.window.gradients[i], c.point.Gradient)
		}
	}
}
