package dynamics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/mcgen-dev/mcgen/runtime/density"
	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/internal/testmodel"
)

// randomMetric returns a metric and its Σ, multiplied out by gonum.
func randomMetric(dim, rank int) (dynamics.Metric, *mat.Dense) {
	random := rand.New(rand.NewPCG(3, 4))
	noise := mat.NewDense(dim, dim, nil)
	noise.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, noise)
	var qr mat.QR
	var q, sigma mat.Dense
	qr.Factorize(noise)
	qr.QTo(&q)
	var metric dynamics.Metric
	variances := slices.Repeat([]float64{1}, dim)
	for k := range dim {
		metric.Scale = append(metric.Scale, 0.5+random.Float64())
		if k < rank {
			variances[k] = math.Exp(2*random.Float64() - 1)
			metric.Directions, metric.Variances = append(metric.Directions, mat.Col(nil, k, &q)...), variances[:k+1]
		}
	}
	scale := mat.NewDiagDense(dim, metric.Scale)
	sigma.Product(scale, &q, mat.NewDiagDense(dim, variances), q.T(), scale)
	return metric, &sigma
}

// eachLayout covers diagonal, low-rank and dense metrics, on short and long vectors.
func eachLayout(t *testing.T, test func(t *testing.T, system *dynamics.System, start *dynamics.Point, sigma *mat.Dense)) {
	t.Helper()
	for _, dim := range []int{5, 37} {
		quartic := testmodel.Must(density.Func{Dim: dim, LogProbGrad: func(x, grad []float64) (logProb float64) {
			for i, v := range x {
				logProb -= v * v * v * v / 4
				grad[i] = -v * v * v
			}
			return logProb
		}})
		for _, rank := range []int{0, 2, dim} {
			t.Run(fmt.Sprintf("dim %d rank %d", dim, rank), func(t *testing.T) {
				system, start := testmodel.Start(quartic, floats.Span(make([]float64, dim), -1, 1.5)...)
				metric, sigma := randomMetric(dim, rank)
				if err := metric.Validate(dim); err != nil {
					t.Fatal(err)
				}
				system.SetMetric(metric)
				system.Launch(start)
				test(t, system, start, sigma)
			})
		}
	}
}

func travel(system *dynamics.System, from *dynamics.Point, step float64, steps int) *dynamics.Point {
	to := dynamics.NewPoint(system.Dim())
	for range steps {
		system.Leapfrog(to, from, step)
		from = to
	}
	return to
}

func TestLeapfrogIsReversible(t *testing.T) {
	eachLayout(t, func(t *testing.T, system *dynamics.System, start *dynamics.Point, _ *mat.Dense) {
		end := travel(system, start, 0.1, 20)
		if floats.Distance(end.Position, start.Position, 2) < 0.5 {
			t.Fatal("the trajectory went nowhere")
		}
		floats.Scale(-1, end.Momentum)
		system.Prepare(end)
		back := travel(system, end, 0.1, 20)
		floats.Scale(-1, back.Momentum)
		if !floats.EqualApprox(back.Position, start.Position, 1e-11) || !floats.EqualApprox(back.Momentum, start.Momentum, 1e-11) {
			t.Errorf("came back to %v, not %v", back.Position, start.Position)
		}
	})
}

func TestEnergyErrorIsSecondOrder(t *testing.T) {
	eachLayout(t, func(t *testing.T, system *dynamics.System, start *dynamics.Point, _ *mat.Dense) {
		coarse, fine := travel(system, start, 0.01, 50).Energy-start.Energy, travel(system, start, 0.005, 100).Energy-start.Energy
		if ratio := coarse / fine; !(math.Abs(ratio-4) < 0.05) {
			t.Errorf("halving the step divided the error by %v, want 4", ratio)
		}
	})
}

func TestEnergyAndLeapfrogUseTheSameMetric(t *testing.T) {
	eachLayout(t, func(t *testing.T, system *dynamics.System, start *dynamics.Point, sigma *mat.Dense) {
		end := travel(system, start, 0.1, 30)
		momentum := mat.NewVecDense(system.Dim(), end.Momentum)
		if want := mat.Inner(momentum, sigma, momentum)/2 - end.LogProb; math.Abs(end.Energy-want) > 1e-10 {
			t.Errorf("energy = %v, want %v", end.Energy, want)
		}
		for i, got := range system.Metric().Diagonal() {
			if math.Abs(got-sigma.At(i, i)) > 1e-12 {
				t.Errorf("diagonal[%d] = %v, want %v", i, got, sigma.At(i, i))
			}
		}
	})
}

func TestVelocitiesHaveTheMetricAsCovariance(t *testing.T) {
	eachLayout(t, func(t *testing.T, system *dynamics.System, point *dynamics.Point, sigma *mat.Dense) {
		const draws = 10000
		velocities := mat.NewDense(draws, system.Dim(), nil)
		for i := range draws {
			system.DrawVelocity(point)
			velocities.SetRow(i, point.Velocity)
		}
		var covariance mat.SymDense
		stat.CovarianceMatrix(&covariance, velocities, nil)
		for i := range system.Dim() {
			for j := range i + 1 {
				want := sigma.At(i, j)
				if se := math.Sqrt((sigma.At(i, i)*sigma.At(j, j) + want*want) / draws); math.Abs(covariance.At(i, j)-want) > 5*se {
					t.Errorf("covariance[%d,%d] = %v, want %v ± %v", i, j, covariance.At(i, j), want, se)
				}
			}
		}
	})
}

func TestStepsDoNotAllocate(t *testing.T) {
	eachLayout(t, func(t *testing.T, system *dynamics.System, point *dynamics.Point, _ *mat.Dense) {
		if n := testing.AllocsPerRun(20, func() { system.Launch(point); system.Leapfrog(point, point, 0.01) }); n != 0 {
			t.Errorf("%v allocations", n)
		}
	})
}

func TestValidateRefusesWhatIsNotAMetric(t *testing.T) {
	ones := []float64{1, 1}
	for want, metric := range map[string]dynamics.Metric{
		"does not fit 2": {Scale: []float64{1}},
		"positive":       {Scale: ones, Directions: []float64{1, 0}, Variances: []float64{-1}},
		"finite":         {Scale: []float64{1, math.NaN()}},
		"orthonormal":    {Scale: ones, Directions: []float64{1, 0, 1, 0}, Variances: ones},
	} {
		if err := metric.Validate(2); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
