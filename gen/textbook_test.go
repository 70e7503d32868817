package gen_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/mcgen-dev/mcgen/gen/internal/trial/testdata/driver"
	"github.com/mcgen-dev/mcgen/ir/mc"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

func textbookScenarios() []scenario {
	return slices.Concat(gradedScenarios, serialScenarios(), []scenario{matrixScenario, wideScanScenario(), manyVectorsScenario()})
}

// The values are mpmath's, at 40 digits.
var gradedScenarios = []scenario{
	scenarioOf("OrderedProbit", func(m *mc.Model) {
		m.Observe("y", mc.OrderedProbit(m.Param("eta", mc.Flat()), m.Param("cuts", mc.Flat(), m.Dim("K"))), m.IntData("y", m.Dim("N")))
	},
		gives(grades, vector(0.3, -0.5, 1), -4.180428979442572, -0.15952163196421013, 0.30661260528356005, -0.1470909733193499),
		gives(grades, vector(0.25, -0.5, 1), -4.176440908654088, 0, 0.2272140934400448, -0.2272140934400448),
		gives(grades, vector(-60, -0.5, 1), -5415.7904751870055, 180.0499791259646, -119.03359448283535, -61.01638464312924),
		gives(grades, vector(60, -0.5, 1), -5326.140381006989, -178.55039876316195, 60.51651990634946, 118.0338788568125),
		rejects(grades, 0, 1, -0.5)),

	scenarioOf("ProbitLink", func(m *mc.Model) {
		p := mc.Phi(m.Param("eta", mc.Flat()))
		m.Observe("y", mc.Bernoulli(p), m.IntData("y", m.Dim("N")))
		m.Observe("k", mc.Binomial(5, p), 2)
	}, gives(`{"y": [0, 1]}`, vector(12), -299.34010691328115, -48.32885670101714)),

	scenarioOf("DirichletMultinomial", func(m *mc.Model) {
		k := m.Dim("K")
		y := m.IntData("y", m.Dim("N"), k)
		m.Observe("y", mc.DirichletMultinomial(mc.Sum(y, k), m.Param("alpha", mc.Flat(), k)), y)
	},
		gives(tallies, vector(0.4, 2, 5.5), -12.439629691857085, 4.169677635551746, 0.21885900973312108, -0.7515079070431375),
		gives(tallies, vector(1e12, 2e12, 5e12), -17.176929712946894),
		rejects(tallies, -0.4, 2, 5.5)),
}

const (
	grades  = `{"K": 2, "y": [0, 1, 2, 1]}`
	tallies = `{"y": [[3, 0, 7], [0, 0, 0], [1, 12, 2]]}`
)

func symmetricOf(n int, entry func(i, j int) float64) *mat.SymDense {
	s := mat.NewSymDense(n, nil)
	for i := range n {
		for j := range i + 1 {
			s.SetSym(i, j, entry(i, j))
		}
	}
	return s
}

func jsonOf(data map[string]any) string {
	text, _ := json.Marshal(data) // of plain numbers
	return string(text)
}

// serialScenarios give each of several groups a normal vector whose mean and covariance depend on a, b and c.
func serialScenarios() (scenarios []scenario) {
	const a, b, c, groups, length = 0.4, -0.7, 1.3, 3, 5
	for _, s := range []struct {
		name       string
		prior      func(a, b, c mc.Expr, d mc.Dim) mc.Dist
		covariance func(i, j int) float64 // for j ≤ i
	}{
		{"AR1", func(a, b, c mc.Expr, d mc.Dim) mc.Dist { return mc.AR1(a.Mul(d.Pos()), b, c) },
			func(i, j int) float64 { return c * c / (1 - b*b) * math.Pow(b, float64(i-j)) }},
		{"RandomWalk", func(a, b, c mc.Expr, d mc.Dim) mc.Dist { return mc.RandomWalk(a.Mul(d.Pos()), b.Neg(), c) },
			func(_, j int) float64 { return b*b + float64(j)*c*c }},
		{"Correlated", func(a, b, c mc.Expr, d mc.Dim) mc.Dist {
			return mc.MvNormal(a.Mul(d.Pos()), mc.Outer(d.Pos().Add(b), d.Pos().Add(b), d).Add(mc.Identity(d).Mul(c)))
		}, func(i, j int) float64 { return (float64(i)+b)*(float64(j)+b) + c*float64(1-min(i-j, 1)) }},
	} {
		r, covariance := rand.New(rand.NewPCG(1, 2)), symmetricOf(length, s.covariance)
		var factor mat.Cholesky
		factor.Factorize(covariance)
		law, _ := distmv.NewNormal(floats.Span(make([]float64, length), 0, a*(length-1)), covariance, nil)
		logProb := func(x []float64) (sum float64) {
			for group := range slices.Chunk(x[3:], length) {
				sum += law.LogProb(group)
			}
			return sum
		}
		data, q := jsonOf(map[string]any{"J": groups, "T": length}), append(vector(a, b, c), uniforms(r, groups*length, -1, 1)...)
		tuned := atPoint(data, q, nil)
		centring, zeros := someCentring(r, len(q)), make([]float64, len(q))
		tuned.Centring, tuned.Other = centring, target.Centring{A: slices.Repeat(vector(1), len(q)), B: zeros, LogScale: zeros}
		tuned.judge = func(t *testing.T, reply driver.Reply) {
			p := reply.Points[0]
			want := logProb(p.Moved)
			for i := 3; i < len(q); i++ { // each element is stretched by its sd given those before it
				want += centring.B[i] * (math.Log(factor.RawU().At((i-3)%length, (i-3)%length)) - centring.LogScale[i])
			}
			near(t, "tuned density", vector(p.Tuned.Value), vector(want), 1e-10)
			near(t, "recentred gradient", p.MovedGrad, p.WantGrad, 1e-10)
			nearDifferences(t, "tuned gradient", p.Tuned)
		}
		scenarios = append(scenarios, scenarioOf(s.name, func(m *mc.Model) {
			groups, d := m.Dim("J"), m.Dim("T")
			m.Param("x", s.prior(m.Param("a", mc.Flat()), m.Param("b", mc.Flat()), m.Param("c", mc.Flat()), d).Along(d), groups, d)
		}, follows(data, q, logProb), tuned, rejects(data, append(vector(a, 1, -1), q[3:]...)...)))
	}
	return scenarios
}

var matrixScenario = scenarioOf("Products", func(m *mc.Model) {
	k := m.Dim("K")
	a, v, b := m.Param("a", mc.Flat(), k, k.Twin()), m.Param("v", mc.Flat(), k), m.Data("b", k, k.Twin())
	m.Potential("least", mc.MinOver(mc.MatMul(a, v, k)))
	m.Potential("weighed", mc.MatMul(a, b, k).Mul(mc.Outer(v, k.Pos().Add(1), k)))
}, follows(`{"b": [[1, 2], [-3, 5]]}`, vector(0.3, -1, 2, 0.7, 1.5, -0.4), func(x []float64) float64 {
	a, v := mat.NewDense(2, 2, x[:4]), mat.NewVecDense(2, x[4:6])
	var av, ab mat.Dense
	av.Mul(a, v)
	ab.Mul(a, mat.NewDense(2, 2, vector(1, 2, -3, 5)))
	return mat.Min(&av) + mat.Inner(v, &ab, mat.NewVecDense(2, vector(1, 2)))
}))

// wideScanScenario takes a few steps backward for more series than fit in one block.
func wideScanScenario() scenario {
	const steps = 4
	weights := uniforms(rand.New(rand.NewPCG(3, 4)), 300, -1, 1)
	return scenarioOf("WideScan", func(m *mc.Model) {
		rows, t := m.Dim("N"), m.Dim("T")
		w, rate, first := m.Data("w", rows), m.Param("rate", mc.Flat(), t), m.Param("first", mc.Flat())
		later := rate.Mul(w).PickOr(t, t.Pos().Sub(1), 2)
		m.Potential("sum", mc.ScanBack(t, first.Mul(w), func(s mc.Expr) mc.Expr { return mc.Tanh(s).Mul(later).Add(first) }))
	}, follows(jsonOf(map[string]any{"T": steps, "w": weights}), vector(0.5, -1, 2, 0.3, 0.8), func(x []float64) float64 {
		return sumOver(weights, func(w float64) float64 {
			state := x[steps] * w
			sum := state
			for t := steps - 1; t > 0; t-- {
				state = math.Tanh(state)*x[t-1]*w + x[steps]
				sum += state
			}
			return sum
		})
	}))
}

// manyVectorsScenario wants the rows under one multivariate normal collapsed, group by group and with some left out.
func manyVectorsScenario() scenario {
	const rows = 200
	r := rand.New(rand.NewPCG(5, 6))
	var y [][]float64
	var group, used []int
	for range rows {
		y, group, used = append(y, uniforms(r, 3, -2, 2)), append(group, r.IntN(2)), append(used, min(r.IntN(9), 1))
	}
	data := jsonOf(map[string]any{"J": 2, "y": y, "group": group, "used": used})
	q := vector(0.1, 0.2, 0.3, -0.4, 0.5, -0.6, 0.9, -0.5, 0.7)
	collapses := check{driver.Request{Data: []byte(data)}, func(t *testing.T, reply driver.Reply) {
		if !strings.Contains(strings.Join(reply.Rewrites, ""), "collapsed") {
			t.Errorf("the rewrites are %q: %s", reply.Rewrites, reply.Err)
		}
	}}
	return scenarioOf("ManyVectors", func(m *mc.Model) {
		n, groups, k := m.Dim("N"), m.Dim("J"), m.Dim("K")
		mu, v := m.Param("mu", mc.Flat(), groups, k), m.Param("v", mc.Flat(), k)
		law := mc.MvNormal(mu.At(m.Index("group", groups, n)), mc.Outer(v, v, k).Add(mc.Identity(k)))
		m.ObserveIf(m.IntData("used", n), "y", law, m.Data("y", n, k))
	}, collapses, follows(data, q, func(x []float64) (sum float64) {
		covariance := symmetricOf(3, func(i, j int) float64 { return x[6+i]*x[6+j] + float64(1-min(i-j, 1)) })
		for i := range y {
			law, _ := distmv.NewNormal(x[3*group[i]:][:3], covariance, nil)
			sum += float64(used[i]) * law.LogProb(y[i])
		}
		return sum
	}))
}
