package docs_test

import (
	"math"
	"testing"

	"github.com/mcgen-dev/mcgen/gen"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

// idioms holds the models that idioms.md and language.md quote.
var idioms = map[string]func(m *mc.Model){
	"Logistic": func(m *mc.Model) {
		rows, predictors := m.Dim("N"), m.Dim("K")
		beta := m.Param("beta", mc.Normal(0, 2), predictors)
		eta := mc.Dot(m.Data("x", rows, predictors), beta)
		m.Observe("y", mc.BernoulliLogit(eta), m.IntData("y", rows))
	},
	"Groups": func(m *mc.Model) {
		rows, groups := m.Dim("N"), m.Dim("J")
		mu, tau := m.Param("mu", mc.Normal(0, 5)), m.Param("tau", mc.HalfNormal(1))
		group := m.Index1("group", groups, rows)
		alpha := m.Param("alpha", mc.Normal(mu, tau), groups)
		m.Observe("y", mc.PoissonLog(alpha.At(group)), m.IntData("y", rows))
	},
	"Slopes": func(m *mc.Model) {
		rows, groups, k := m.Dim("N"), m.Dim("J"), m.Dim("K")
		x, group := m.Data("x", rows, k), m.Factor("group", groups, rows)
		tau := m.Param("tau", mc.HalfNormal(1), k)
		l := m.Param("L", mc.LKJCholesky(2), k, k.Twin())
		beta := m.Param("beta", mc.MvNormalCholesky(0, tau.Mul(l)), groups, k)
		m.Deterministic("Omega", mc.TimesTranspose(l, k))
		m.Observe("y", mc.Normal(mc.Dot(x, beta.At(group), k), 1), m.Data("y", rows))
	},
	"Bounds": func(m *mc.Model) {
		nu := m.Param("nu", mc.Gamma(2, 0.1).Truncated(1, math.Inf(1)))
		a := m.Param("a", mc.FlatOn(0, 1))
		b := m.Param("b", mc.FlatOn(0, mc.Sub(1, a)))
		m.Observe("y", mc.StudentT(nu, a, b), m.Data("y", m.Dim("N")))
	},
	"Ordinal": func(m *mc.Model) {
		rows := m.Dim("N")
		eta := m.Param("beta", mc.Normal(0, 2)).Mul(m.Data("x", rows))
		between := m.DimOf("between", m.IntData("grades").Sub(1))
		cuts := m.Param("cuts", mc.Normal(0, 5).Ordered(between), between)
		m.Observe("y", mc.OrderedLogistic(eta, cuts), m.IntData("y", rows).Sub(1))
	},
	"Zeros": func(m *mc.Model) {
		psi, rate, y := m.Param("psi", mc.Beta(1, 1)), m.Param("rate", mc.Gamma(2, 1)), m.IntData("y", m.Dim("N"))
		m.Observe("y", mc.ZeroInflated(psi, mc.Poisson(rate)), y)
	},
	"Lags": func(m *mc.Model) {
		t := m.Dim("T")
		y, rho, sigma := m.Data("y", t), m.Param("rho", mc.Uniform(-1, 1)), m.Param("sigma", mc.HalfNormal(1))
		before := y.PickOr(t, t.Pos().Sub(1), 0)
		m.ObserveIf(mc.Gt(t.Pos(), 0), "y", mc.Normal(rho.Mul(before), sigma), y)
	},
	"Walk": func(m *mc.Model) {
		t, sigma := m.Dim("T"), m.Param("sigma", mc.HalfNormal(1))
		level := m.Param("level", mc.RandomWalk(0, 5, sigma), t)
		m.Observe("y", mc.PoissonLog(level), m.IntData("y", t))
	},
	"Markov": func(m *mc.Model) {
		t, k := m.Dim("T"), m.Dim("K")
		y, mu := m.Data("y", t), m.Param("mu", mc.Normal(0, 5).Ordered(k), k)
		transition := m.Param("transition", mc.Dirichlet(1).Along(k.Twin()), k, k.Twin())
		hmm := mc.HiddenMarkov(t, k, mc.Div(1, k.Size()), transition, mc.Normal(mu, 1).LogProb(y))
		m.Potential("y", hmm.LogLik)
		m.Deterministic("state", hmm.Smoothed)
	},
	"Factors": func(m *mc.Model) {
		people, tests, factors := m.Dim("N"), m.Dim("P"), m.Dim("F")
		psi := m.Param("psi", mc.Gamma(4, 4), tests)
		loading := m.ParamIf(mc.Ge(tests.Pos(), factors.Pos()), "loading", mc.Normal(0, 1), tests, factors)
		shared := mc.Sum(mc.Outer(loading, loading, tests), factors)
		sigma := m.Deterministic("Sigma", shared.Add(mc.Square(psi).Mul(mc.Identity(tests))))
		m.Observe("y", mc.MvNormal(0, sigma), m.Data("y", people, tests))
	},
	"Own": func(m *mc.Model) {
		y := m.Data("y", m.Dim("N"))
		rayleigh := func(s any) mc.Dist {
			return mc.Custom("Rayleigh", mc.HalfFlat(), func(x mc.Expr) mc.Expr {
				return mc.Log(x.Div(mc.Square(s))).Sub(mc.Square(x.Div(s)).Div(2))
			})
		}
		m.Observe("y", rayleigh(m.Param("s", rayleigh(2))), y)
	},
}

func TestIdiomsGenerate(t *testing.T) {
	for name, define := range idioms {
		model, err := mc.Build(name, define)
		if err == nil {
			_, err = gen.Source(gen.Package{Name: "idioms", File: "model.go"}, model)
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
