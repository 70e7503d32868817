package mc_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcgen-dev/mcgen/ir/interp"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

// A univariate is a distribution, and where its mass lies.
type univariate struct {
	dist   func(k mc.Dim) mc.Dist // k has three positions
	edges  []float64              // of the stretches on which its density is smooth
	lumps  []float64
	counts bool
	noCDF  bool
}

func smooth(dist mc.Dist, edges ...float64) univariate {
	return univariate{dist: func(mc.Dim) mc.Dist { return dist }, edges: edges}
}

func counting(dist mc.Dist) univariate { return countingOver(func(mc.Dim) mc.Dist { return dist }) }

func countingOver(dist func(k mc.Dim) mc.Dist) univariate {
	return univariate{dist: dist, counts: true, lumps: floats.Span(make([]float64, 105), -4, 100)}
}

func (u univariate) lumpy(lumps ...float64) univariate {
	u.lumps = lumps
	return u
}

func (u univariate) withoutCDF() univariate {
	u.noCDF = true
	return u
}

func weights(k mc.Dim) mc.Expr { return mc.Stack(k, 0.2, 0.5, 0.3) }

var rayleigh = mc.Custom("Rayleigh", mc.HalfFlat(), func(x mc.Expr) mc.Expr { return mc.Log(x).Sub(mc.Square(x).Div(2)) }).
	DrawnBy(func(draw func(mc.Dist) mc.Expr) mc.Expr { return mc.Sqrt(draw(mc.Exponential(0.5))) })

var univariates = []univariate{
	smooth(mc.Normal(1, 2), -inf, inf), smooth(mc.Cauchy(1, 2), -inf, inf), smooth(mc.StudentT(3, 1, 2), -inf, 1, inf),
	smooth(mc.Laplace(1, 2), -inf, 1, inf), smooth(mc.LogisticDist(1, 2), -inf, inf), smooth(mc.Gumbel(1, 2), -inf, inf),
	smooth(mc.SkewNormal(1, 2, 3), -inf, -1.5, 1, inf), smooth(mc.SkewNormal(1, 2, -0.7), -inf, 1, 9, inf),
	smooth(mc.HalfNormal(2), 0, inf), smooth(mc.HalfCauchy(2), 0, inf), smooth(mc.HalfStudentT(4, 2), 0, inf),
	smooth(mc.LogNormal(0.5, 0.7), 0, inf), smooth(mc.Exponential(3), 0, inf), smooth(mc.Gamma(0.6, 2), 0, inf),
	smooth(mc.Gamma(4e4, 2e4), 0, 1.9, 2.1, inf), smooth(mc.InvGamma(3, 2), 0, inf), smooth(mc.ChiSquared(5), 0, inf),
	smooth(mc.Weibull(1.7, 2), 0, inf), smooth(mc.Pareto(2, 3), 2, inf), smooth(mc.Uniform(-1, 3), -1, 3), smooth(mc.Beta(0.7, 2), 0, 1),
	smooth(mc.VonMises(2.5, 1.5), -math.Pi, math.Pi).withoutCDF(), smooth(rayleigh, 0, inf).withoutCDF(),

	counting(mc.Bernoulli(0.3)), counting(mc.BernoulliLogit(-0.8)), counting(mc.Binomial(12, 0.3)), counting(mc.BinomialLogit(12, 0.5)),
	counting(mc.BetaBinomial(12, 0.8, 2)), counting(mc.Poisson(4.5)), counting(mc.PoissonLog(1)), counting(mc.NegBinomial(3, 2)),
	counting(mc.NegBinomialLog(1, 3)), counting(mc.Geometric(0.3)), counting(mc.DiscreteUniform(-2, 5)),
	countingOver(func(k mc.Dim) mc.Dist { return mc.Categorical(weights(k)) }),
	countingOver(func(k mc.Dim) mc.Dist { return mc.CategoricalLogit(mc.Stack(k, 1, -0.5, 0.2)) }),
	countingOver(func(k mc.Dim) mc.Dist { return mc.OrderedLogistic(0.3, mc.Stack(k, -1, 0, 1.5)) }),
	countingOver(func(k mc.Dim) mc.Dist { return mc.OrderedProbit(0.3, mc.Stack(k, -1, 0, 1.5)) }), counting(mc.Binomial(12, mc.Phi(0.4))),

	smooth(mc.Normal(0, 1).Truncated(-0.5, 2), -0.5, 2), smooth(mc.Normal(0, 1).Truncated(40, inf), 40, inf),
	smooth(mc.Flat().Truncated(1, 3), 1, 3), counting(mc.Poisson(1.5).Truncated(2, 5)),
	smooth(mc.Normal(0, 1).Censored(-0.5, 1), -0.5, 1).lumpy(-0.5, 1), counting(mc.Poisson(3).Censored(1, 4)),
	counting(mc.ZeroInflated(0.3, mc.Poisson(2))), counting(mc.Hurdle(0.3, mc.Geometric(0.4))),
	smooth(mc.Hurdle(0.3, mc.LogNormal(0, 1)), 0, inf).lumpy(0), smooth(mc.ZeroInflated(0.2, mc.Normal(1, 1)), -inf, 0, inf).lumpy(0),
	{dist: func(k mc.Dim) mc.Dist { return mc.Mixture(k, weights(k), mc.Normal(mc.Stack(k, -2, 0, 3), 1)) }, edges: []float64{-inf, inf}},
	{dist: func(k mc.Dim) mc.Dist { return mc.Mixture(k, weights(k), mc.Pareto(k.Pos().Add(1), 3)) }, edges: []float64{1, 2, 3, inf}},
	countingOver(func(k mc.Dim) mc.Dist { return mc.Mixture(k, weights(k), mc.Binomial(mc.Stack(k, 2, 5, 9), 0.6)) }),
}

func (u univariate) draws(t *testing.T, hook drawHook, n int) []float64 {
	term := build(t, func(m *mc.Model) {
		declare := map[bool]func(string, ...mc.Dim) mc.Expr{false: m.Data, true: m.IntData}[u.counts]
		m.Observe("x", u.dist(m.DimOf("K", 3)), declare("x", m.DimOf("N", n)))
	}).Terms[0]
	return slices.Sorted(slices.Values((&interp.Env{Draw: hook}).Array(term.Draw, term.Over...)))
}

// exp returns the exponential of a method of the distribution at each x.
func (u univariate) exp(t *testing.T, method func(mc.Dist, any) mc.Expr, x ...float64) []float64 {
	model := build(t, func(m *mc.Model) {
		m.Deterministic("p", mc.Exp(method(u.dist(m.DimOf("K", 3)), m.Data("x", m.DimOf("N", len(x))))))
	})
	return envWith(model.Data[0], x).Array(model.Deterministics[0].Value, model.Data[0].Axes...)
}

// mass integrates the density from a to b, of which one at most is infinite, by the double-exponential rule.
func (u univariate) mass(t *testing.T, a, b float64) float64 {
	const step = 1.0 / 24
	var x, w []float64
	for s := -4.0; s <= 4; s += step {
		e := math.Exp(math.Pi * math.Sinh(s))
		at, slope := a+(b-a)*e/(1+e), (b-a)/(1+e)/(1+e)
		if a == -inf {
			at, slope = b-e, 1
		} else if b == inf {
			at, slope = a+e, 1
		}
		if a < at && at < b {
			x, w = append(x, at), append(w, step*math.Pi*math.Cosh(s)*e*slope)
		}
	}
	return floats.Dot(w, u.exp(t, mc.Dist.LogProb, x...))
}

// A cell is the open range from lo to hi, or a single number if those are equal.
type cell struct{ lo, hi, mass float64 }

func (c cell) has(x float64) bool { return c.lo < x && x < c.hi || c.lo == x && x == c.hi }

// cells splits the support, in order, at its edges and at some quantiles of a pilot sample.
func (u univariate) cells(t *testing.T) (cells []cell) {
	for i, mass := range u.exp(t, mc.Dist.LogProb, u.lumps...) {
		cells = append(cells, cell{u.lumps[i], u.lumps[i], mass})
	}
	if !u.counts {
		pilot := u.draws(t, honest(0), 40)
		edges := slices.Compact(slices.Sorted(slices.Values(append([]float64{pilot[3], pilot[11], pilot[20], pilot[28], pilot[36]}, u.edges...))))
		for i, hi := range edges[1:] {
			cells = append(cells, cell{edges[i], hi, u.mass(t, edges[i], hi)})
		}
	}
	slices.SortFunc(cells, func(a, b cell) int { return slices.Compare([]float64{a.lo, a.hi}, []float64{b.lo, b.hi}) })
	return cells
}

// chiSquaredTail is the p-value of Pearson's test. Cells that expect few draws are pooled.
func chiSquaredTail(cells []cell, draws []float64) float64 {
	n := float64(len(draws))
	statistic, freedom, restSeen, restExpected := 0.0, -1.0, n, n
	for _, c := range cells {
		seen, expected := float64(floats.Count(c.has, draws)), n*c.mass
		if c.mass == 0 && seen > 0 {
			return 0
		}
		if expected >= 10 {
			statistic, freedom = statistic+(seen-expected)*(seen-expected)/expected, freedom+1
			restSeen, restExpected = restSeen-seen, restExpected-expected
		}
	}
	if restSeen > 0 || restExpected > 1 {
		statistic, freedom = statistic+(restSeen-restExpected)*(restSeen-restExpected)/math.Abs(restExpected), freedom+1
	}
	return distuv.ChiSquared{K: freedom}.Survival(statistic)
}

// TestUnivariatesAgreeWithTheirDensities holds the total mass, the two tails and the draws against integrals of the density.
func TestUnivariatesAgreeWithTheirDensities(t *testing.T) {
	for i, u := range univariates {
		var name string
		build(t, func(m *mc.Model) { name = u.dist(m.DimOf("K", 3)).String() })
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cells := u.cells(t)
			u.checkTails(t, cells)
			n := 3000
			if strings.Contains(name, "Truncated") || strings.Contains(name, "Hurdle") || strings.Contains(name, "VonMises") {
				n = 400 // these iterate, which the interpreter does slowly
			}
			if p := chiSquaredTail(cells, u.draws(t, honest(uint64(i+1)), n)); !(p > 1e-4) {
				t.Errorf("the draws do not fit the density: p = %.2g", p)
			}
			if p := chiSquaredTail(cells, u.draws(t, planted(uint64(i+1)), n/2)); !(p < 1e-4) {
				t.Errorf("a planted bug went unnoticed: p = %.2g", p)
			}
		})
	}
}

func (u univariate) checkTails(t *testing.T, cells []cell) {
	masses := make([]float64, len(cells))
	for i, c := range cells {
		masses[i] = c.mass
	}
	if total := floats.Sum(masses); !within(total, 1, 1e-9) {
		t.Errorf("the total mass is %.12g", total)
	}
	for i, c := range cells[:min(len(cells)-1, 20)] {
		if u.noCDF || cells[i+1].has(c.hi) {
			continue
		}
		got := [2]float64{u.exp(t, mc.Dist.LogCDF, c.hi)[0], u.exp(t, mc.Dist.LogCCDF, c.hi)[0]}
		want := [2]float64{floats.Sum(masses[:i+1]), floats.Sum(masses[i+1:])}
		for side := range got {
			if !(math.Abs(got[side]-want[side]) <= 1e-8*want[side]+1e-14) {
				t.Errorf("the tails at %v are %v, want %v", c.hi, got, want)
			}
		}
	}
}

func TestMultinomialDraws(t *testing.T) {
	testSharedTrials(t, mc.Multinomial)
	testSharedTrials(t, func(n, p any) mc.Dist { return mc.DirichletMultinomial(n, mc.Mul(2, p)) })
}

func testSharedTrials(t *testing.T, dist func(n, p any) mc.Dist) {
	const n, trials = 1500, 3
	term := build(t, func(m *mc.Model) {
		k := m.DimOf("K", 3)
		m.Observe("x", dist(trials, weights(k)), m.IntData("x", m.DimOf("N", n), k))
	}).Terms[0]
	code := func(counts []float64) float64 { return 100*counts[0] + 10*counts[1] + counts[2] }
	var cells []cell
	for a := range trials + 1 {
		for b := range trials + 1 - a {
			x := []float64{float64(a), float64(b), float64(trials - a - b)}
			mass := math.Exp(envWith(term.Observed.Input, x).At(term.LogProb, nil))
			cells = append(cells, cell{code(x), code(x), mass})
		}
	}
	fit := func(hook drawHook) float64 {
		var codes []float64
		for x := range slices.Chunk((&interp.Env{Draw: hook}).Array(term.Draw, term.Observed.Input.Axes...), 3) {
			codes = append(codes, code(x))
		}
		return chiSquaredTail(cells, codes)
	}
	if good, bad := fit(honest(1)), fit(planted(1)); !(good > 1e-4 && bad < 1e-4) {
		t.Errorf("p = %.2g, and %.2g with a planted bug", good, bad)
	}
}

func TestPlainNumbersNeedNoModel(t *testing.T) {
	for _, c := range []struct {
		got  mc.Expr
		want float64
	}{
		{mc.Normal(0, 1).LogCDF(0), -math.Ln2},
		{mc.BetaBinomial(9, 1, 1).LogCDF(2), math.Log(0.3)},
		{mc.SkewNormal(0, 1, 1).LogCCDF(0), math.Log(0.75)},
		{mc.SkewNormal(0, 1, 1e3).LogCDF(0), math.Log(math.Atan(1e-3) / math.Pi)},
	} {
		if got, err := strconv.ParseFloat(c.got.String(), 64); err != nil || !within(got, c.want, 1e-12) {
			t.Errorf("got %s, want %v", c.got, c.want)
		}
	}
}
