package gen_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcgen-dev/mcgen/gen/internal/trial/testdata/driver"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

func normal(mu, sigma float64) distuv.Normal { return distuv.Normal{Mu: mu, Sigma: sigma} }

func sumOver(x []float64, f func(float64) float64) (sum float64) {
	for _, v := range x {
		sum += f(v)
	}
	return sum
}

var closedForms = []scenario{
	scenarioOf("ZeroSum", func(m *mc.Model) { m.Param("x", mc.ZeroSumNormal(m.Param("sd", mc.HalfFlat())), m.Dim("K")) },
		follows(`{"K": 4}`, vector(0.5, 0.3, -1, 0.8), func(x []float64) float64 {
			return sumOver(x[1:], normal(0, x[0]).LogProb) - normal(0, x[0]).LogProb(0) + floats.Sum(x[1:])
		}),
		gives(`{"K": 1}`, vector(0.5), 0.5, 1)),

	scenarioOf("WishartFactor", func(m *mc.Model) {
		k := m.Dim("K")
		m.Param("l", mc.WishartCholesky(m.Param("nu", mc.Flat()), m.Data("s", k, k.Twin())), k, k.Twin())
	}, follows(`{"s": [[2, 0.6], [0.6, 1]]}`, vector(3.5, 0.2, -0.7, 0.4), func(x []float64) float64 {
		var square mat.SymDense
		square.SymOuterK(1, mat.NewDense(2, 2, x[1:]))
		wishart, _ := distmat.NewWishart(mat.NewSymDense(2, vector(2, 0.6, 0.6, 1)), x[0], nil)
		return wishart.LogProbSym(&square) + math.Log(4*x[1]*x[1]*x[4])
	})),

	scenarioOf("TruncatedByParameters", func(m *mc.Model) {
		mu, lo := m.Param("mu", mc.Flat()), m.Param("lo", mc.Flat())
		m.Param("x", mc.Normal(mu, 2).Truncated(lo, 3))
		m.Observe("y", mc.Gamma(2, mc.Exp(mu)).Truncated(lo, infinity), m.Data("y", m.Dim("N")))
	}, follows(`{"y": [1, 2.5]}`, vector(0.4, 0.6, -0.3), func(x []float64) float64 {
		n, g := normal(x[0], 2), distuv.Gamma{Alpha: 2, Beta: math.Exp(x[0])}
		return n.LogProb(x[2]) - math.Log(n.CDF(3)-n.CDF(x[1])) + g.LogProb(1) + g.LogProb(2.5) - 2*math.Log(g.Survival(x[1]))
	}), rejects(`{"y": [1, 2.5]}`, 0.4, 1.1, 0), rejects(`{"y": [4, 5]}`, 0.4, 3.5, 0)),

	scenarioOf("SomeEndsOpen", func(m *mc.Model) {
		n := m.Dim("N")
		upper, closed := m.DataWithGaps("upper", n)
		m.Param("x", mc.Normal(m.Param("mu", mc.Flat()), 1).Truncated(0, mc.Where(closed, upper, infinity)), n)
	}, follows(`{"upper": [2, null]}`, vector(0.3, 0.4, 1.6), func(x []float64) float64 {
		n := normal(x[0], 1)
		return sumOver(x[1:], n.LogProb) - math.Log((n.CDF(2)-n.CDF(0))*n.Survival(0))
	})),

	scenarioOf("CensoredBothWays", func(m *mc.Model) {
		n, mu := m.Dim("N"), m.Param("mu", mc.Flat())
		m.Observe("y", mc.Weibull(1.5, mu).Censored(0.5, mc.Where(m.IntData("open", n), infinity, 3)), m.Data("y", n))
		m.Observe("k", mc.Poisson(mu).Censored(1, 4), m.IntData("k", n))
	}, follows(`{"y": [0.5, 3, 3], "open": [0, 0, 1], "k": [1, 2, 4]}`, vector(2.2), func(x []float64) float64 {
		w, p := distuv.Weibull{K: 1.5, Lambda: x[0]}, distuv.Poisson{Lambda: x[0]}
		return math.Log(w.CDF(0.5) * w.Survival(3) * w.Prob(3) * p.CDF(1) * p.Prob(2) * p.Survival(3))
	})),

	scenarioOf("CensoredAtZero", func(m *mc.Model) {
		n := m.Dim("N")
		t := m.Data("t", n)
		dist := mc.Weibull(m.Param("shape", mc.Flat()), m.Param("scale", mc.Flat()))
		m.Observe("t", dist.Censored(-infinity, mc.Where(m.IntData("censored", n), t, infinity)), t)
	}, gives(`{"t": [0], "censored": [1]}`, vector(0.5, 2), 0, 0, 0), refuses(`{"t": [0], "censored": [0]}`, "t[0] is 0")),

	scenarioOf("Mixed", func(m *mc.Model) {
		k := m.Dim("K")
		w, mu := m.Param("w", mc.Dirichlet(1), k), m.Param("mu", mc.Normal(0, 3).Ordered(k), k)
		m.Observe("y", mc.Mixture(k, w, mc.Normal(mu, 1)), m.Data("y", m.Dim("N")))
	}, follows(`{"K": 3, "y": [-1, 0.5, 20]}`, vector(0.3, -0.2, -1, 0.2, 0.5), func(x []float64) float64 {
		return math.Log(2*6) + sumOver(x[3:], normal(0, 3).LogProb) + sumOver(vector(-1, 0.5, 20), func(y float64) float64 {
			return math.Log(x[0]*normal(x[3], 1).Prob(y) + x[1]*normal(x[4], 1).Prob(y) + x[2]*normal(x[5], 1).Prob(y))
		})
	})),

	scenarioOf("Zeros", func(m *mc.Model) {
		psi, rate, y := m.Param("psi", mc.Flat()), m.Param("rate", mc.Flat()), m.IntData("y", m.Dim("N"))
		m.Observe("inflated", mc.ZeroInflated(psi, mc.Poisson(rate)), y)
		m.Observe("hurdle", mc.Hurdle(psi, mc.Poisson(rate)), y)
		m.Observe("waits", mc.Geometric(mc.Logistic(rate)), y)
	}, follows(`{"y": [0, 3, 0, 1]}`, vector(0.3, 1.7), func(x []float64) float64 {
		psi, p := x[0], distuv.Poisson{Lambda: x[1]}
		rest := (1 - psi) * (1 - psi) * p.Prob(3) * p.Prob(1)
		return 2*math.Log(psi+(1-psi)*p.Prob(0)) + 2*math.Log(rest) + 2*math.Log(psi/p.Survival(0)) - 4*x[1] - 8*math.Log1p(math.Exp(-x[1]))
	})),

	scenarioOf("Customised", func(m *mc.Model) {
		rayleigh := func(s any) mc.Dist {
			return mc.Custom("Rayleigh", mc.HalfFlat(), func(x mc.Expr) mc.Expr {
				return mc.Log(x.Div(mc.Square(s))).Sub(mc.Square(x.Div(s)).Div(2))
			})
		}
		m.Observe("y", rayleigh(m.Param("s", rayleigh(2))), m.Data("y", m.Dim("N")))
		m.Param("w", mc.Custom("Entropic", mc.Dirichlet(1), func(w mc.Expr) mc.Expr { return w.Mul(mc.Log(w)) }), m.Dim("N"))
	}, follows(`{"y": [0.7, 2]}`, vector(0.3, 0.9), func(x []float64) float64 {
		rayleigh := func(s float64) distuv.Weibull { return distuv.Weibull{K: 2, Lambda: s * math.Sqrt2} }
		return rayleigh(2).LogProb(x[0]) + sumOver(vector(0.7, 2), rayleigh(x[0]).LogProb) + x[1]*math.Log(x[1]) + x[2]*math.Log(x[2])
	}), refuses(`{"y": [0.7, -2]}`, "y[1] is -2")),

	// At slant 1 the skew normal's CDF is Φ², and at a = b = 1 the beta-binomial is uniform.
	scenarioOf("SummedTails", func(m *mc.Model) {
		n, xi, one := m.Dim("N"), m.Param("xi", mc.Flat()), m.Param("one", mc.Flat())
		y := m.Data("y", n)
		m.Potential("skew", mc.SkewNormal(xi, 1, one).LogCDF(y).Add(mc.SkewNormal(xi.Neg(), 1, one.Neg()).LogCCDF(y.Neg())))
		m.Potential("trials", mc.BetaBinomial(m.IntData("n", n), one, 1).LogCDF(2))
	}, follows(`{"y": [-20, 0.5, 2], "n": [9, 3, 1]}`, vector(0.5, 1), func(x []float64) float64 {
		return 4*sumOver(vector(-20, 0.5, 2), func(y float64) float64 { return math.Log(normal(x[0], 1).CDF(y)) }) + math.Log(0.3*0.75)
	})),

	scenarioOf("Imputed", func(m *mc.Model) {
		n, mu := m.Dim("N"), m.Param("mu", mc.Flat())
		x, given := m.DataWithGaps("x", n)
		m.ObserveIf(given, "x", mc.LogNormal(mu, 1), x)
		m.Observe("y", mc.Normal(x.Add(m.ParamIf(mc.Not(given), "fill", mc.LogNormal(mu, 1), n)), 1), m.Data("y", n))
	}, follows(`{"x": [2, null], "y": [1, 3]}`, vector(0.2, 0.7), func(x []float64) float64 {
		return sumOver(vector(2, x[2]), distuv.LogNormal{Mu: x[0], Sigma: 1}.LogProb) + normal(2, 1).LogProb(1) + normal(x[2], 1).LogProb(3)
	}), gives(`{"x": [], "y": []}`, vector(0.2), 0, 0)),

	// Go refuses an unused variable, which an empty dim or half of a softplus and logistic pair could leave behind.
	scenarioOf("NothingUnused", func(m *mc.Model) {
		k := m.DimOf("K", 2)
		m.Param("w", mc.Dirichlet(1), k)
		m.Potential("det", mc.LogDet(mc.Identity(k).Mul(m.Param("s", mc.Flat())), k))
		m.Param("none", mc.Normal(0, 1), m.Dim("N"), m.DimOf("empty", 0))
	}, gives(`{"N": 3}`, vector(0, 2), 0, 0, 1)),

	scenarioOf("AwkwardNames", func(m *mc.Model) {
		rows := m.Dim("N")
		sum := mc.Add(m.Data("n", rows), m.Data("type", rows), m.Data("größe"), m.Data("高さ"), m.Data("a.b"), m.Data("a_b"), m.Data("UnmarshalJSON"))
		for _, name := range []string{"func", "σ", "Σ", "m", "e", "q", "grad", "logp", "math", "vec", "len", "n", "AwkwardNamesParams"} {
			sum = sum.Add(m.Param(name, mc.Flat()))
		}
		m.Potential("a \"term\"\n*/ %d `", m.Deterministic("range", sum))
	}, gives(`{"n": [1], "type": [2], "größe": 4, "高さ": 8, "a.b": 16, "a_b": 32, "UnmarshalJSON": 64}`, floats.Span(make([]float64, 13), 1, 13), 127+91)),
}

// enumeratePaths returns the log likelihood of y under Normal(mu[state], 1), and the probability of each state at each time.
func enumeratePaths(y, mu, initial, transition []float64) (logLik float64, states []float64) {
	logJoint := make([]float64, 1<<len(y))
	for path := range logJoint {
		for t := range y {
			state, chance := path>>t&1, initial[path&1]
			if t > 0 {
				chance = transition[2*(path>>(t-1)&1)+state]
			}
			logJoint[path] += math.Log(chance) + normal(mu[state], 1).LogProb(y[t])
		}
	}
	logLik, states = floats.LogSumExp(logJoint), make([]float64, 2*len(y))
	for path := range logJoint {
		for t := range y {
			states[2*t+path>>t&1] += math.Exp(logJoint[path] - logLik)
		}
	}
	return logLik, states
}

func markovScenarios() []scenario {
	chain := func(m *mc.Model, k mc.Dim, initial, transition mc.Expr) {
		t := m.Dim("T")
		hmm := mc.HiddenMarkov(t, k, initial, transition, mc.Normal(m.Param("mu", mc.Flat(), k), 1).LogProb(m.Data("y", t)))
		m.Potential("y", hmm.LogLik)
		m.Deterministic("filtered", hmm.Filtered, t, k)
		m.Deterministic("smoothed", hmm.Smoothed, t, k)
	}
	y := vector(-0.5, 1.2, 2, 0.1)
	enumerates := func(q []float64, parts func(row []float64) (mu, initial, transition []float64)) check {
		return atPoint(`{"K": 2, "y": [-0.5, 1.2, 2, 0.1]}`, q, func(t *testing.T, p driver.Point) {
			mu, initial, transition := parts(p.Row)
			logLik, smoothed := enumeratePaths(y, mu, initial, transition)
			var want []float64
			for i := range y {
				_, states := enumeratePaths(y[:i+1], mu, initial, transition)
				want = append(want, states[2*i:]...)
			}
			near(t, "log likelihood", vector(p.Natural.Value, p.Terms[len(p.Terms)-1].Value), vector(logLik, logLik), 1e-12)
			near(t, "filtered, smoothed", p.Row[len(p.Row)-16:], append(want, smoothed...), 1e-12)
			nearDifferences(t, "gradient", p.Density)
		})
	}
	oneWay := func(x []float64) (mu, initial, transition []float64) {
		return x[1:3], vector(1, 0), vector(x[0], 1-x[0], 0, 1)
	}
	return []scenario{
		scenarioOf("Markov", func(m *mc.Model) {
			k := m.Dim("K")
			chain(m, k, m.Param("initial", mc.Dirichlet(1), k), m.Param("transition", mc.Dirichlet(1).Along(k.Twin()), k, k.Twin()))
		}, enumerates(vector(0.3, 1, -0.6, 0, 1.5), func(x []float64) (mu, initial, transition []float64) { return x[6:8], x[:2], x[2:6] })),
		scenarioOf("OneWayMarkov", func(m *mc.Model) {
			k, stay := m.DimOf("K", 2), m.Param("stay", mc.Flat())
			chain(m, k, mc.Stack(k, 1, 0), mc.Stack(k, mc.Stack(k.Twin(), stay, mc.Sub(1, stay)), mc.Stack(k.Twin(), 0, 1)))
		}, enumerates(vector(0.7, 0, 1.5), oneWay), enumerates(vector(0.7, -45, 1.5), oneWay), rejects(`{"y": [1]}`, 1.2, 0, 1)),
	}
}
