package adapt

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/internal/testmodel"
)

// windowAt holds the positions, with their exact gradients under N(0, covariance).
func windowAt(covariance *mat.SymDense, positions [][]float64) *window {
	system, point := testmodel.Start(testmodel.Normal(covariance))
	var w window
	for _, position := range positions {
		copy(point.Position, position)
		system.Evaluate(point)
		w.add(point)
	}
	return &w
}

func normalWindow(covariance *mat.SymDense, n int) *window {
	normal, _ := distmv.NewNormal(make([]float64, covariance.SymmetricDim()), covariance, rand.NewPCG(5, 6))
	positions := make([][]float64, n)
	for i := range positions {
		positions[i] = normal.Rand(nil)
	}
	return windowAt(covariance, positions)
}

func learn(t *testing.T, w *window, config Config) dynamics.Metric {
	t.Helper()
	dim := len(w.positions[0])
	config.Scratch = new(Scratch)
	learner := metricLearner{Config: config, dim: dim, random: rand.New(rand.NewPCG(7, 8))}
	metric := learner.learn(w, dynamics.UnitMetric(dim), 1000).metric
	if err := metric.Validate(dim); err != nil {
		t.Fatal(err)
	}
	return metric
}

func multiplyOut(m dynamics.Metric) *mat.SymDense {
	dim := len(m.Scale)
	sigma := mat.NewSymDense(dim, nil)
	for i, scale := range m.Scale {
		sigma.SetSym(i, i, scale*scale)
	}
	for k, variance := range m.Variances {
		sigma.SymRankOne(sigma, variance-1, mat.NewVecDense(dim, floats.MulTo(make([]float64, dim), m.Scale, m.Direction(k))))
	}
	return sigma
}

// condition is that of the covariance once the metric has whitened it.
func condition(t *testing.T, m dynamics.Metric, covariance *mat.SymDense) float64 {
	t.Helper()
	var sigma, truth mat.Cholesky
	var ratio mat.Dense
	if !sigma.Factorize(multiplyOut(m)) || !truth.Factorize(covariance) || ratio.Solve(sigma.RawU().T(), truth.RawU().T()) != nil {
		t.Fatal("the metric is not positive definite")
	}
	return math.Pow(mat.Cond(&ratio, 2), 2)
}

// The wrong geometric mean flips the correlation; a heavy ridge, or sums divided by n, weakens it.
func TestFiveDrawsGiveAStrongCorrelation(t *testing.T) {
	w := windowAt(mat.NewSymDense(2, []float64{4, 1.98, 1.98, 1}), [][]float64{{2, 1}, {-2, -1}, {1, 0.6}, {-1, -0.4}, {0, -0.2}})
	for _, shape := range []Shape{Auto, LowRank, Dense} {
		metric := learn(t, w, Config{Shape: shape})
		sigma := multiplyOut(metric)
		got := slices.Concat(metric.Scale, slices.Sorted(slices.Values(metric.Variances)), []float64{sigma.At(0, 0), sigma.At(0, 1), sigma.At(1, 1)})
		want := []float64{0.719657, 0.360161, 0.077164, 15.354911, 3.999880, 1.979940, 0.999970}
		if !floats.EqualApprox(got, want, 2e-6) {
			t.Errorf("shape %d: got %v, want %v", shape, got, want)
		}
	}
	if metric := learn(t, w, Config{Shape: Diagonal}); metric.Rank() != 0 {
		t.Errorf("the diagonal metric has rank %d", metric.Rank())
	}
}

func TestRiccatiSolution(t *testing.T) {
	c, f := testmodel.Spiked(7, 10, 100, 5), testmodel.Spiked(7, 0.1, 2, 3, 400)
	s, scratch := mat.NewSymDense(7, nil), mat.NewSymDense(7, nil)
	s.CopySym(c)
	scratch.CopySym(f)
	var product mat.Dense
	for i := range s.SymmetricDim() {
		clear(s.RawSymmetric().Data[i*s.SymmetricDim():][:i])
		clear(scratch.RawSymmetric().Data[i*s.SymmetricDim():][:i])
	}
	if !solveRiccati(s.RawSymmetric(), scratch.RawSymmetric(), new(Scratch)) {
		t.Fatal("no solution")
	}
	if product.Product(s, f, s); !mat.EqualApprox(&product, c, 1e-9) {
		t.Errorf("S·F·S =\n%v\nwant\n%v", mat.Formatted(&product), mat.Formatted(c))
	}
}

func TestFewerDrawsThanDimensionsFindStrongDirections(t *testing.T) {
	covariance := testmodel.Spiked(200, 10, 1e4, 1e3, 300)
	w := normalWindow(covariance, 120)
	diagonal := condition(t, learn(t, w, Config{Shape: Diagonal}), covariance)
	for _, shape := range []Shape{Auto, LowRank, Dense} {
		if got := condition(t, learn(t, w, Config{Shape: shape, GradientCost: 1e5}), covariance); got > 10 || diagonal < 1000 {
			t.Errorf("shape %d leaves a condition number of %.3g; the diagonal leaves %.3g", shape, got, diagonal)
		}
	}
}

func TestAutoWeighsGainAgainstCost(t *testing.T) {
	w := normalWindow(testmodel.Spiked(60, 1, 0.5, 0.4, 0.4, 0.3, 0.3, 0.3), 300)
	cheap, dear := learn(t, w, Config{}).Rank(), learn(t, w, Config{GradientCost: 1e7}).Rank()
	if cheap >= 4 || dear < 6 {
		t.Errorf("weak correlations got rank %d with a cheap gradient and %d with a dear one", cheap, dear)
	}
}

func TestAutoIgnoresNoiseInShortWindows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var w window
	point := dynamics.NewPoint(400)
	for range 150 {
		for i := range point.Position { // independent logs of Exponential(1)
			x := random.ExpFloat64()
			point.Position[i], point.Gradient[i] = math.Log(x), 1-x
		}
		w.add(point)
	}
	if metric := learn(t, &w, Config{GradientCost: 1e4}); metric.Rank() > 0 {
		t.Errorf("independent coordinates got the directions %.2f", metric.Variances)
	}
}

func TestDegenerateWindowsGiveAValidMetric(t *testing.T) {
	for name, spoil := range map[string]func(i int, x, g []float64){
		"constant gradient": func(_ int, _, g []float64) { g[0] = -1 },
		"constant position": func(_ int, x, _ []float64) { x[1] = 3 },
		"collinear":         func(_ int, x, g []float64) { x[1], x[2], g[1], g[2] = x[0], -x[0], g[0], g[0] },
		"overflowing":       func(i int, x, g []float64) { x[0], g[1] = 1e200*float64(i), 1e300*float64(i) },
		"ill-conditioned":   func(_ int, x, g []float64) { x[1], g[1] = x[0]+1e-12*x[1], 1e12*g[1]; g[0] -= g[1] },
	} {
		t.Run(name, func(t *testing.T) {
			for _, n := range []int{3, 40} {
				w := normalWindow(testmodel.Spiked(4, 1, 5), n)
				for i := range n {
					spoil(i, w.positions[i], w.gradients[i])
				}
				for shape := range Dense + 1 {
					learn(t, w, Config{Shape: shape})
					learn(t, w, Config{Shape: shape, NoGradient: true})
				}
			}
		})
	}
}
