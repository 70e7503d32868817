package mc_test

import (
	"math"

	"github.com/mcgen-dev/mcgen/ir/mc"
)

var standard = mc.Normal(0, 1)

var mistakes = []mistaken{
	{"a forgotten At", func(m *mc.Model) {
		homes, counties := m.Dim("N"), m.Dim("J")
		m.Factor("county", counties, homes)
		alpha := m.Param("alpha", standard, counties)
		m.Observe("y", mc.Normal(alpha.Add(m.Data("floor", homes)), 1), m.Data("y", homes))
		m.Potential("fit", mc.Square(m.Data("y", homes).Sub(alpha)))
	}},
	{"dims that the variable lacks", func(m *mc.Model) {
		n, k := m.Dim("N"), m.Dim("K")
		beta := m.Param("beta", mc.Normal(m.Data("guess", k), 1))
		m.Observe("y", mc.Normal(m.Data("x", n, k).Mul(beta), 1), m.Data("y", n))
		m.Observe("z", mc.Normal(m.Data("column", n, m.DimOf("one", 1)), 1), m.Data("y", n))
		m.Deterministic("d", m.Data("x", n, k), n)
		m.ObserveIf(m.IntData("used", k), "w", standard, m.Data("y", n))
	}},
	{"names", func(m *mc.Model) {
		n := m.Dim("N")
		m.Param("mu", standard)
		m.Deterministic("mu", 1)
		m.Data("N")
		m.Data("y", n)
		m.IntData("y", n)
		m.Potential("p", 0)
		m.Potential("p", 1)
		m.Param("2 b", standard)
		m.Dim("")
		m.Potential("", 0)
	}},
	{"a real where an integer is needed", func(m *mc.Model) {
		n := m.Dim("N")
		alpha, county := m.Param("alpha", standard, m.Dim("J")), m.Data("county", n)
		alpha.At(county)
		m.Observe("y", mc.Poisson(1), m.Data("y", n))
		m.Observe("k", mc.Binomial(m.Data("trials", n), 0.5), m.IntData("k", n))
		m.DimOf("half", n.Size().Div(2))
		alpha.At(1.5)
		m.Observe("z", mc.Binomial(2.5, 0.5), 1)
		county.At(math.Inf(1))
	}},
	{"operands of other types", func(m *mc.Model) {
		n, mu := m.Dim("N"), m.Param("mu", standard)
		mu.Add("sigma")
		mu.Mul(n)
		mu.Add(standard)
		m.Observe("y", standard, []float64{1, 2})
		mc.Where(true, mu, 0)
		mu.Add(nil)
		mu.Add(math.NaN())
		mu.Add(&mu)
		wrong := mc.Normal("0", 1)
		m.Param("x", wrong)
	}},
	{"zero values", func(m *mc.Model) {
		var sum mc.Expr
		var dim mc.Dim
		var dist mc.Dist
		x := m.Data("x", m.Dim("N"))
		sum.Add(x)
		m.Data("y", dim)
		m.Param("a", dist)
		m.Param("b", dist.Truncated(0, 1))
		m.Param("c", standard.Ordered(dim))
		m.Index("g", dim)
		mc.Sum(x, dim.Twin())
		m.Potential("p", mc.Identity(dim))
		m.Potential("q", sum.At(0))
		m.Potential("r", mc.Mixture(dim, 0.5, standard).LogProb(1))
		m.Potential("s", mc.Softmax(1, dim))
		m.Potential("t", sum.PickOr(dim, 0, 0))
	}},
	{"nil functions", func(m *mc.Model) {
		n := m.Dim("N")
		mc.Scan(n, 0, nil)
		mc.ScanMany(n, []any{0}, nil)
		mc.ODE(1, 0, m.Data("t", n), nil)
		m.Param("a", mc.Custom("Mine", standard, nil))
		m.Param("b", standard.DrawnBy(nil))
		m.Param("c", mc.Custom("Mine", standard, func(mc.Expr) mc.Expr { return mc.Expr{} }))
	}},
	{"another model", func(m *mc.Model) {
		var x mc.Expr
		var d mc.Dim
		_, _ = mc.Build("Other", func(other *mc.Model) { x, d = other.Param("x", standard), other.Dim("K") })
		m.Param("mu", standard).Add(x)
		m.Param("a", mc.Normal(x, 1))
		m.Data("y", d)
		m.Potential("p", x.Mul(2))
		x.Add(m.Data("z"))
		m.Potential("q", mc.Normal(x, m.Data("z")).LogProb(0))
	}},
	{"dims that are not there", func(m *mc.Model) {
		n, k, j := m.Dim("N"), m.Dim("K"), m.Dim("J")
		x, y := m.Data("x", n, k), m.Data("y", n)
		mc.Sum(y, k)
		y.Pick(k, 0)
		x.At(0)
		y.At(m.Index("g", j, n))
		mc.Dot(x, x)
		mc.Dot(y, m.Data("b", k))
		mc.Cholesky(x, k)
		m.Data("square", k, k)
		mc.SumBy(y, m.IntData("i", n))
		mc.Stack(m.DimOf("three", 3), 1, 2)
		m.Data("pair", m.DimOf("two", 2)).At(2)
	}},
	{"an unused flat parameter", func(m *mc.Model) {
		m.Deterministic("twice", m.Param("mu", mc.Flat()).Mul(2))
	}},
	{"constants outside their domains", func(m *mc.Model) {
		k := m.DimOf("K", 2)
		m.Param("a", mc.Normal(0, -1))
		m.Param("b", mc.Uniform(3, 1))
		m.Param("c", mc.Uniform(0, math.Inf(1)))
		m.Observe("d", mc.Bernoulli(1.5), 1)
		m.Observe("e", mc.Categorical(mc.Stack(k, 0.5, 0.6)), 1)
		m.Param("f", mc.MvNormal(0, mc.Where(mc.Identity(k), 1, 2)), k)
		m.Param("g", mc.Exponential(1).Truncated(-2, -1))
		m.Observe("h", mc.Poisson(1), -1)
		m.Potential("i", mc.Gamma(0, 1).LogProb(1))
		m.Param("j", mc.Normal(0, 1/2)) //nolint:staticcheck // that is the mistake
		m.DimOf("negative", -1)
		m.Param("w", mc.Dirichlet(1), m.DimOf("empty", 0))
		m.Param("l", mc.Normal(mc.Log(-1), 1))
	}},
	{"distributions misused", func(m *mc.Model) {
		n, k := m.Dim("N"), m.Dim("K")
		m.Param("a", mc.Dirichlet(1))
		m.Param("b", mc.Dirichlet(1), n, k)
		m.Param("c", mc.LKJCholesky(2), k)
		m.Param("d", mc.Gamma(1, 1).NonCentered())
		m.Param("e", standard.Censored(0, 1))
		m.Param("f", mc.VonMises(0, 1).Truncated(0, 1))
		m.Param("g", standard.Ordered(k))
		m.Param("h", mc.Dirichlet(1).Truncated(0, 0.5), k)
		m.Observe("i", mc.Mixture(n, 0.5, standard), m.Data("y", n))
		m.Observe("j", standard, m.Param("latent", standard))
		m.Observe("l", mc.MvNormal(0, m.Data("variances", k)), m.Data("v", k))
		m.Param("o", mc.MvNormal(0, 1), k)
		m.Param("p", standard.Along(k), k)
		m.Observe("q", mc.Categorical(0.5), 1)
		m.Param("r", mc.MvNormalCholesky(0, m.Data("variances", k)), k)
		m.Observe("s", mc.Poisson(2).Censored(0.5, 7), m.IntData("count"))
		m.Observe("t", mc.Hurdle(0.5, mc.LogNormal(0, 1)).Truncated(0, 9), m.Data("y", n))
		m.Observe("u", mc.Weibull(0.5, 1).Censored(math.Inf(-1), 9), 0)
	}},
	{"scans and ODEs", func(m *mc.Model) {
		n, k := m.Dim("N"), m.Dim("K")
		y, keep := m.Data("y", n), func(x mc.Expr) mc.Expr { return x }
		var escaped mc.Expr
		mc.Scan(n, y, keep)
		mc.Scan(n, 0, func(x mc.Expr) mc.Expr { return x.Add(m.Data("b", k)) })
		mc.Scan(n, 0, func(x mc.Expr) mc.Expr { escaped = x; return mc.Sum(x, n) })
		m.Potential("p", escaped)
		mc.ScanMany(n, []any{0, 1}, func(x []mc.Expr) []mc.Expr { return x[:1] })
		m.Potential("q", mc.ODE(1, 0, 5, func(_, z mc.Expr) mc.Expr { return z }))
		mc.ODE(1, 0, y, func(_, z mc.Expr) mc.Expr { return z }, mc.ODEOptions{RelTol: -1})
		mc.Scan(n, 0, func(x mc.Expr) mc.Expr { return m.Param("step", mc.Normal(x, 1), n) })
	}},
	{"hidden Markov models", func(m *mc.Model) {
		t, k := m.Dim("T"), m.DimOf("K", 2)
		emission := m.Data("e", t, k)
		mc.HiddenMarkov(t, k, 0.5, mc.Stack(k, 0.9, 0.1), emission)
		mc.HiddenMarkov(t, k, 1, mc.Identity(k), emission)
		mc.HiddenMarkov(t, k, 0.5, mc.Stack(k.Twin(), mc.Stack(k, 0.9, 0.1), mc.Stack(k, 0.3, 0.7)), emission)
	}},
	{"group data in no known order", func(m *mc.Model) {
		counties := m.Dim("J")
		m.Factor("county", counties, m.Dim("N"))
		m.Data("uranium", counties)
	}},
	{"one mistake does not cause others", func(m *mc.Model) {
		n, k := m.Dim("N"), m.Dim("K")
		flat, sigma := m.Param("flat", mc.Flat()), m.Param("sigma", mc.HalfNormal(-1))
		mean := mc.Sum(m.Data("x", n), k).Add(flat)
		for range 3 {
			mean = mc.Scan(n, 0, func(x mc.Expr) mc.Expr { return x.Add(mc.Exp(mean).At(0)) })
		}
		m.Observe("y", mc.Normal(m.Deterministic("mean", mean), sigma).Truncated(0, mean), m.Data("y", n))
		m.Observe("z", mc.Mixture(k, mc.Softmax(mean, k), mc.SkewNormal(mean, sigma, 1).Truncated(0, 1)), m.Data("y", n))
		m.Potential("p", mc.LogDet(mc.ExpQuad(mc.Distance(mean, n), 1, 1), n).Add(mc.PerGroup(mean, mean), mc.CumSum(mean, n)))
	}},
	{"series and products", func(m *mc.Model) {
		t, k := m.Dim("T"), m.Dim("K")
		m.Param("a", mc.AR1(0, 1, 1), t)
		m.Param("b", mc.AR1(0, m.Data("phi", t), 1), t)
		m.Param("c", mc.RandomWalk(0, 1, 1), k, t)
		mc.MatMul(m.Data("v", k), m.Data("v", k), k)
		mc.Outer(mc.Identity(k), m.Data("v", k), k)
		mc.ODE(mc.Broadcast(1, k, m.Dim("J")), 0, m.Data("times", t), func(_, z mc.Expr) mc.Expr { return z.At(0) })
	}},
	{"a panic", func(m *mc.Model) {
		m.Param("mu", mc.Normal(0, 0))
		var scales []float64
		mc.Scan(m.Dim("N"), 0, func(x mc.Expr) mc.Expr {
			return x.Mul(scales[len(scales)-1])
		})
	}},
}
