package gen_test

import (
	"encoding/json"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/gen/internal/trial/testdata/driver"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

// refuses expects binding to fail with a message that has all the given parts.
func refuses(data string, parts ...string) check {
	return check{driver.Request{Data: []byte(data)}, func(t *testing.T, reply driver.Reply) {
		for _, part := range parts {
			if !strings.Contains(reply.Err, part) {
				t.Errorf("the error %q lacks %q", reply.Err, part)
			}
		}
	}}
}

// pitfalls are mistakes that other inference systems have shipped. The values come from 80-digit arithmetic.
var pitfalls = []scenario{
	scenarioOf("FarTail", func(m *mc.Model) {
		c := m.Data("c", m.Dim("N"))
		m.Observe("y", mc.Normal(m.Param("m", mc.Flat()), 1).Censored(-infinity, c), c)
	},
		gives(`{"c": [12]}`, vector(0), -75.4106730015688, 12.0822141752543),
		gives(`{"c": [45]}`, vector(0), -1017.22609424195, 45.0222003283436)),

	scenarioOf("BranchNotTaken", func(m *mc.Model) {
		p, mu, y := m.Param("p", mc.Flat()), m.Param("m", mc.Flat()), m.Data("y", m.Dim("N"))
		m.Potential("y", mc.Where(mc.Eq(y, 0), mc.Log1p(p.Neg()), mc.Log(p).Add(mc.Normal(mu, 1).LogProb(mc.Log(y))).Sub(mc.Log(y))))
	}, gives(`{"y": [0, 2]}`, vector(0.3, 0), -3.41295996898839, 1.9047619047619, 0.693147180559945)),
	scenarioOf("ContinuousHurdle", func(m *mc.Model) {
		p, mu := m.Param("p", mc.Flat()), m.Param("m", mc.Flat())
		m.Observe("y", mc.Hurdle(mc.Sub(1, p), mc.LogNormal(mu, 1)), m.Data("y", m.Dim("N")))
	}, gives(`{"y": [0, 2]}`, vector(0.3, 0), -3.41295996898839, 1.9047619047619, 0.693147180559945)),

	scenarioOf("ZeroTimesLogZero", func(m *mc.Model) {
		n := m.Dim("N")
		m.Observe("y", mc.Poisson(m.Param("r", mc.Flat()).Mul(m.Data("e", n))), m.IntData("y", n))
	},
		gives(`{"e": [0, 2], "y": [0, 3.0]}`, vector(0.7), -2.18234275936442, 2.28571428571429),
		rejects(`{"e": [0, 2], "y": [1, 3]}`, 0.7),
		refuses(`{"e": [1, 1, 1, 1], "y": [1, 2, 3, 4, 5]}`, "y has 5", "e has 4"),
		refuses(`{"e": [[1], [1], [1], [1], [1]], "y": [1, 2, 3, 4, 5]}`, "e[0]"),
		refuses(`{"e": [0, 2], "y": [0, 2.5]}`, "y[1]", "2.5")),

	scenarioOf("TruncatedCounts", func(m *mc.Model) {
		m.Observe("y", mc.Poisson(m.Param("r", mc.Flat())).Truncated(2, 5), m.IntData("y"))
	},
		gives(`{"y": 2}`, vector(1.5), -0.556037966587539, -0.399044205495818),
		refuses(`{"y": 6}`, "y is 6", "from 2 to 5")),

	scenarioOf("RepeatedIndices", func(m *mc.Model) {
		n, groups := m.Dim("N"), m.Dim("J")
		m.Observe("y", mc.Normal(m.Param("a", mc.Flat(), groups).At(m.Index("g", groups, n)), 1), m.Data("y", n))
	},
		gives(`{"J": 3, "g": [0, 0, 0, 2], "y": [1, 2, 4, -1]}`, vector(0.5, 0, 0), -11.5507541328187, 5.5, 0, -1),
		refuses(`{"J": 3, "g": [1, 2, 3], "y": [1, 2, 4]}`, "g[2] is 3", "from 0 to 2"),
		refuses(`{"J": 3, "g": [0, -1, 2], "y": [1, 2, 4]}`, "g[1] is -1", "from 0 to 2")),

	scenarioOf("JacobianOnce", func(m *mc.Model) {
		k := m.Dim("K")
		m.Param("x", mc.Normal(0, 1).Ordered(k), k)
	},
		gives(`{"K": 3}`, vector(0.3, -0.4, 0.9), -8.65476252760631+math.Log(6), -4.70024320322823, -1.94957122655595, -7.43624966846016),
		check{driver.Request{Data: []byte(`{"K": 3}`), Sample: true}, func(t *testing.T, reply driver.Reply) {
			for i, want := range vector(-0.846284, 0, 0.846284) {
				if got := reply.Summary[i]; !(math.Abs(got.Mean-want) < 4*got.MCSE && got.MCSE < 0.03) {
					t.Errorf("%s has mean %.4f ± %.4f, want %v", got.Name, got.Mean, got.MCSE, want)
				}
			}
		}}),
}

// regressionScenario holds a Gaussian regression's gradient against Xᵀr/σ² and Σr²/σ³ − N/σ, worked out to 200 bits.
func regressionScenario() scenario {
	const rows = 300
	r, q := rand.New(rand.NewPCG(1, 2)), vector(0.4, -1.1, 2.3, 1.5)
	exact := func(x float64) *big.Float { return big.NewFloat(x).SetPrec(200) }
	times := func(a *big.Float, b float64) *big.Float { return exact(0).Mul(a, exact(b)) }
	x, y := make([][]float64, rows), uniforms(r, rows, -3, 3)
	sums := []*big.Float{exact(0), exact(0), exact(0), exact(0)}
	for i := range x {
		x[i] = uniforms(r, 3, -1, 2)
		residual := exact(y[i])
		for k := range 3 {
			residual.Sub(residual, times(exact(x[i][k]), q[k]))
		}
		for k := range 3 {
			sums[k].Add(sums[k], times(residual, x[i][k]))
		}
		sums[3].Add(sums[3], residual.Mul(residual, residual))
	}
	sigma, want := q[3], make([]float64, 4)
	for k := range sums {
		want[k], _ = sums[k].Quo(sums[k], exact(sigma*sigma)).Float64()
	}
	want[3] = (want[3] - rows) / sigma
	data, _ := json.Marshal(map[string]any{"x": x, "y": y})
	return scenarioOf("GaussianRegression", func(m *mc.Model) {
		n, k := m.Dim("N"), m.Dim("K")
		mean := mc.Dot(m.Data("x", n, k), m.Param("beta", mc.Flat(), k))
		m.Observe("y", mc.Normal(mean, m.Param("sigma", mc.Flat())), m.Data("y", n))
	}, atPoint(string(data), q, func(t *testing.T, p driver.Point) {
		near(t, "gradient", p.Grad, want, 1e-13)
		near(t, "natural gradient", p.Natural.Grad, want, 1e-13)
	}))
}

func sines(withGradient bool, tolerance float64) check {
	c := atPoint(`{"K": 2}`, vector(0.3, -1.2, 0.5), func(t *testing.T, p driver.Point) {
		near(t, "value", vector(p.Value), vector(math.Sin(0.3)+math.Sin(-1.2)+math.Sin(0.25)), 1e-14)
		near(t, "gradient", p.Grad, vector(math.Cos(0.3), math.Cos(-1.2), math.Cos(0.25)), tolerance)
	})
	c.NoGradient = !withGradient
	return c
}

// failures are the ways in which parameters leave a domain. Each must give −Inf, and leave no trace at the next point.
var failures = []scenario{
	scenarioOf("GoFunction", func(m *mc.Model) {
		m.External("sines", m.Param("a", mc.Flat(), m.Dim("K")), mc.Square(m.Param("b", mc.Flat())))
	}, sines(true, 1e-14), sines(false, 1e-8)),

	scenarioOf("NotPositiveDefinite", func(m *mc.Model) {
		k := m.Dim("K")
		m.Observe("y", mc.MvNormal(0, mc.Where(mc.Identity(k), 1, m.Param("rho", mc.Flat()))), m.Data("y", k))
	},
		rejects(`{"y": [1, 2]}`, 1.5), rejects(`{"y": [1, 2]}`, 1), rejects(`{"y": [1, 2, 3]}`, -0.6),
		gives(`{"y": [1, 2]}`, vector(0), -2.5-math.Log(2*math.Pi), 2)),
	scenarioOf("PeriodicKernel", func(m *mc.Model) {
		m.Potential("k", mc.Periodic(m.Param("r", mc.Flat()), 3, 2, 4))
	}, gives(`{}`, vector(1), 9*math.Exp(-0.25)), gives(`{}`, vector(4), 9, 0)),
	scenarioOf("Lopsided", func(m *mc.Model) {
		k := m.Dim("K")
		gap := k.Pos().Sub(k.Twin().Pos())
		m.Observe("y", mc.MvNormal(0, mc.Identity(k).Add(mc.Abs(gap).Mul(gap, m.Param("tilt", mc.Flat())))), m.Data("y", k))
	}, rejects(`{"y": [1, 2]}`, 0.1), gives(`{"y": [1, 2]}`, vector(0), -2.5-math.Log(2*math.Pi))),
	scenarioOf("UnusedFactor", func(m *mc.Model) {
		k := m.Dim("K")
		l := mc.Cholesky(mc.Where(mc.Identity(k), 1, m.Param("rho", mc.Flat())), k)
		m.Potential("corner", l.Pick(k, 0).Pick(k.Twin(), 0))
	}, rejects(`{"K": 2}`, 1.5), gives(`{"K": 2}`, vector(0.5), 1, 0)),

	scenarioOf("BlowUp", func(m *mc.Model) {
		n := m.Dim("N")
		z := mc.ODE(m.Param("z0", mc.Flat()), 0, m.Data("t", n), func(_, z mc.Expr) mc.Expr { return mc.Square(z) },
			mc.ODEOptions{RelTol: 1e-12, AbsTol: 1e-12})
		m.Potential("z", z.Neg())
	},
		rejects(`{"t": [0.5, 2]}`, 1), rejects(`{"t": [0.5, 2]}`, 1e200),
		gives(`{"t": [0.5, 2]}`, vector(0.25), -0.25/0.875-0.5, -1/(0.875*0.875)-4),
		refuses(`{"t": [2, 0.5]}`, "t[1] is 0.5")),

	scenarioOf("Domains", func(m *mc.Model) {
		n, x := m.Dim("N"), m.Param("x", mc.Flat(), m.DimOf("K", 6))
		m.Observe("a", mc.Normal(0, x.At(0).Mul(m.Data("s", n))), m.Data("y", n))
		m.Observe("b", mc.Bernoulli(x.At(1)), 1)
		m.Observe("c", mc.Gamma(x.At(2), 1), 2)
		m.Observe("d", mc.Uniform(0, x.At(3)), 0.5)
		m.Observe("e", mc.Poisson(x.At(4)), 0)
		m.Potential("f", x.At(mc.Floor(x.At(5))).Mul(0.5))
	},
		gives(`{"s": [1], "y": [0]}`, vector(1, 1, 1, 1, 1, 0), -2.5-math.Log(2*math.Pi)/2),
		rejects(`{"s": [1], "y": [0]}`, -1, 1, 1, 1, 1, 0), rejects(`{"s": [1], "y": [0]}`, 0, 1, 1, 1, 1, 0),
		rejects(`{"s": [-1], "y": [0]}`, 1, 1, 1, 1, 1, 0), rejects(`{"s": [1], "y": [0]}`, 1, 1.5, 1, 1, 1, 0),
		rejects(`{"s": [1], "y": [0]}`, 1, 1, -0.5, 1, 1, 0), rejects(`{"s": [1], "y": [0]}`, 1, 1, 1, 0.4, 1, 0),
		rejects(`{"s": [1], "y": [0]}`, 1, 1, 1, 1, -1, 0), rejects(`{"s": [1], "y": [0]}`, 1, 1, 1, 1, 1, 6)),
}
