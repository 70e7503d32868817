package nuts_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"github.com/mcgen-dev/mcgen/runtime/density"
	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/internal/testmodel"
	"github.com/mcgen-dev/mcgen/runtime/nuts"
)

func standardNormal(dim int) *density.Model {
	return testmodel.Independent(slices.Repeat([]float64{1}, dim)...)
}

// Exact draws must stay exact draws. The log of an Exponential(1) has a flat side
// and a steep one, so that the larger steps here are often cut, or irreversible.
func TestTransitionsLeaveTheDensityInvariant(t *testing.T) {
	model := testmodel.Must(density.Func{Dim: 2, LogProbGrad: func(x, grad []float64) float64 {
		a, b := math.Exp(x[0]), math.Exp(x[1])
		grad[0], grad[1] = 1-a, 1-b
		return x[0] - a + x[1] - b
	}})
	for _, pace := range []dynamics.Pace{
		{StepSize: 0.3}, {StepSize: 1.3}, {StepSize: 3}, {StepSize: 0.8, RoughDepth: 2},
		{StepSize: 1.2, Orbit: dynamics.Orbit{Whitened: true}},
		{StepSize: 1.2, Orbit: dynamics.Orbit{Whitened: true, Turn: 1.8}},
		{StepSize: 4, Orbit: dynamics.Orbit{Whitened: true, Turn: 1.8}},
	} {
		t.Run(fmt.Sprint(pace), func(t *testing.T) {
			system, point := testmodel.Start(model)
			kernel := nuts.New(system, 10)
			const draws = 60000
			logs, values, moved := make([]float64, draws), make([]float64, draws), 0
			for i := range draws {
				first := math.Log(system.Rand.ExpFloat64())
				point.Position[0], point.Position[1] = first, math.Log(system.Rand.ExpFloat64())
				system.Evaluate(point)
				for range 3 {
					kernel.Transition(point, pace)
				}
				logs[i], values[i] = point.Position[0], math.Exp(point.Position[1])
				if logs[i] != first {
					moved++
				}
			}
			if moved < draws/2 {
				t.Errorf("only %d of %d moved", moved, draws)
			}
			testmodel.CheckMean(t, "log x", [][]float64{logs}, mathext.Digamma(1), 0.006)
			testmodel.CheckMean(t, "x", [][]float64{values}, 1, 0.005)
		})
	}
}

// Where a doubling spans just over a period, the turn falls between the two halves.
func TestTreesStayShallowOnAnIndependentNormal(t *testing.T) {
	system, point := testmodel.Start(standardNormal(200))
	for i := range point.Position {
		point.Position[i] = system.Rand.NormFloat64()
	}
	system.Evaluate(point)
	kernel := nuts.New(system, 10)
	for step := 0.09; step < 0.45; step *= 1.03 {
		for range 30 {
			if stats := kernel.Transition(point, dynamics.Pace{StepSize: step}); float64(int(1)<<stats.TreeDepth-1)*step > 3*math.Pi {
				t.Fatalf("a step of %.3f gave depth %d", step, stats.TreeDepth)
			}
		}
	}
}

// Under a metric that is too wide, a turn's energy errs by about 1, so the accept step must do real work.
func TestTurnsKeepANormalThatTheMetricMisses(t *testing.T) {
	const sd = 0.7
	system, point := testmodel.Start(testmodel.Independent(sd, sd, sd, sd))
	kernel, pace := nuts.New(system, 10), dynamics.Pace{StepSize: 1.25, Orbit: dynamics.Orbit{Whitened: true, Turn: 1.2}}
	variances := make([]float64, 100_000)
	for i := range variances {
		kernel.Transition(point, pace)
		variances[i] = floats.Dot(point.Position, point.Position) / 4
	}
	testmodel.CheckMean(t, "x²", [][]float64{variances}, sd*sd, 0.003)
}

// A rotation by θ takes a normal's x to x·cos θ + p·sin θ, at any dimension and with no error in energy.
func TestTurnsOnANormalAreExactAndCheap(t *testing.T) {
	system, point := testmodel.Start(standardNormal(500))
	kernel, pace := nuts.New(system, 10), dynamics.Pace{StepSize: 1.25, Orbit: dynamics.Orbit{Whitened: true, Turn: math.Pi / 2}}
	turns, correlations, before := 0, 0.0, make([]float64, system.Dim())
	for i := range 450 {
		copy(before, point.Position)
		if stats := kernel.Transition(point, pace); i >= 50 && stats.TreeDepth == 0 {
			if stats.Steps != 2 || stats.AcceptStat < 1-1e-9 {
				t.Fatalf("%+v", stats)
			}
			turns++
			correlations += stat.Correlation(before, point.Position, nil)
		}
	}
	if mean := correlations / float64(turns); turns < 325 || turns > 375 || math.Abs(mean) > 0.03 {
		t.Errorf("%d of 400 were turns, want 350; their mean correlation is %v, want 0", turns, mean)
	}
}

func TestATurnTakesNoMoreStepsThanATree(t *testing.T) {
	system, point := testmodel.Start(standardNormal(3), 1, 1, 1)
	kernel := nuts.New(system, 4)
	for range 20 {
		if stats := kernel.Transition(point, dynamics.Pace{StepSize: 1e-3, Orbit: dynamics.Orbit{Whitened: true, Turn: 2}}); stats.Steps != 15 {
			t.Fatalf("%+v", stats)
		}
	}
}

func TestAFallInEnergyIsNoDivergence(t *testing.T) {
	system, point := testmodel.Start(standardNormal(1), 1e4)
	stats := nuts.New(system, 10).Transition(point, dynamics.Pace{StepSize: 1, RoughDepth: 3})
	if fall := 1e8/2 - stats.Energy; stats.Divergent || !stats.Moved || stats.AcceptStat != 1 || fall < 1e6 {
		t.Errorf("the energy fell by %v: %+v", fall, stats)
	}
}

func TestLeavingTheSupportIsADivergence(t *testing.T) {
	for _, outside := range []float64{math.Inf(-1), math.Inf(1), math.NaN()} {
		system, point := testmodel.Start(testmodel.Must(density.Func{Dim: 1, LogProbGrad: func(x, _ []float64) float64 {
			if x[0] != 0 {
				return outside
			}
			return 0
		}}))
		stats := nuts.New(system, 10).Transition(point, dynamics.Pace{StepSize: 1})
		if !stats.Divergent || stats.Moved || stats.AcceptStat != 0 || point.Position[0] != 0 {
			t.Errorf("with a density of %v: %+v", outside, stats)
		}
	}
}

func TestCutStepsPassWherePlainOnesDiverge(t *testing.T) {
	divergences := func(pace dynamics.Pace) (count int) {
		system, point := testmodel.Start(testmodel.Schools(), 0, -3)
		kernel, start := nuts.New(system, 10), dynamics.NewPoint(system.Dim())
		for j := 2; j < system.Dim(); j++ {
			point.Position[j] = math.Exp(-3) * system.Rand.NormFloat64()
		}
		system.Evaluate(point)
		start.MoveTo(point)
		for range 100 {
			point.MoveTo(start)
			if kernel.Transition(point, pace).Divergent {
				count++
			}
		}
		return count
	}
	if plain, cut := divergences(dynamics.Pace{StepSize: 0.3, RoughDepth: 10}), divergences(dynamics.Pace{StepSize: 0.3}); plain < 90 || cut > 5 {
		t.Errorf("in the neck of a funnel, %d plain trajectories diverged and %d with cut steps", plain, cut)
	}
}

func TestStatsDescribeTheTransition(t *testing.T) {
	system, point := testmodel.Start(standardNormal(3), 1, 1, 1)
	kernel := nuts.New(system, 4)
	stats := kernel.Transition(point, dynamics.Pace{StepSize: 1e-3})
	if !stats.Saturated || stats.TreeDepth != 4 || stats.Steps != 15 || stats.StepSize != 1e-3 || stats.LogProb != point.LogProb {
		t.Errorf("%+v", stats)
	}
	kinetic := make([]float64, 20000)
	for i := range kinetic {
		stats = kernel.Transition(point, dynamics.Pace{StepSize: 0.9})
		kinetic[i] = stats.Energy + stats.LogProb
	}
	if mean := stat.Mean(kinetic, nil); math.Abs(mean-1.5) > 0.05 {
		t.Errorf("mean kinetic energy = %v, want 1.5", mean)
	}
}

func TestTransitionsDoNotAllocate(t *testing.T) {
	system, point := testmodel.Start(testmodel.Schools())
	kernel := nuts.New(system, 10)
	if n := testing.AllocsPerRun(200, func() { kernel.Transition(point, dynamics.Pace{StepSize: 0.5}) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// BenchmarkStep times a leapfrog step with its share of the tree's bookkeeping,
// on a density that costs almost nothing.
func BenchmarkStep(b *testing.B) {
	for _, dim := range []int{5, 10, 16, 26, 100, 1000} {
		b.Run(fmt.Sprint(dim), func(b *testing.B) {
			system, point := testmodel.Start(standardNormal(dim))
			kernel, pace := nuts.New(system, 10), dynamics.Pace{StepSize: 1.3 / math.Pow(float64(dim), 0.25)}
			for b.Loop() {
				kernel.Transition(point, pace)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(system.Evaluations), "ns/step")
		})
	}
}
