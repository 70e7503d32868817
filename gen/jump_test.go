package gen_test

import (
	"math"
	"testing"

	"github.com/mcgen-dev/mcgen/gen/internal/trial"
	"github.com/mcgen-dev/mcgen/gen/internal/trial/testdata/driver"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

var absent = math.NaN()

// A jumper is a model with discrete parameters, at one state.
type jumper struct {
	name            string
	model           func(*mc.Model)
	data            string
	state           []float64
	local, partials bool // it must have row-by-row changes, or derivatives, to compare
}

var jumpers = []jumper{
	{name: "Neighbours", local: true, data: `{"y": [0.1, 1.2, 0.7, -0.4]}`, state: []float64{0, 1, 1, 0},
		model: func(m *mc.Model) {
			t := m.Dim("T")
			z := m.Param("z", mc.Bernoulli(0.5), t)
			m.Potential("sticky", mc.Eq(z, z.PickOr(t, t.Pos().Sub(1), 0)).Mul(0.8))
			m.Observe("y", mc.Normal(z, 1), m.Data("y", t))
		}},
	{name: "GroupLabels", local: true, data: `{"J": 3, "g": [0, 2, 2, 0], "y": [[1, 2], [0, 1], [3, 1], [2, 2]]}`, state: []float64{0.3, 0.7, -1, 2, 1, 0, 1},
		model: func(m *mc.Model) {
			rows, groups, k, times := m.Dim("N"), m.Dim("J"), m.DimOf("K", 2), m.Dim("T")
			w, mu := m.Param("w", mc.Dirichlet(1), k), m.Param("mu", mc.Normal(0, 2), k)
			z := m.Param("z", mc.Categorical(w), groups)
			m.Observe("y", mc.Normal(mu.At(z).At(m.Index("g", groups, rows)), 1), m.Data("y", rows, times))
		}},
	{name: "Slabs", local: true, partials: true, data: `{"X": [[1, 2, 3], [0.5, -1, 2]], "y": [1, 2]}`, state: []float64{1, 0, 1, 0.4, absent, -0.3},
		model: func(m *mc.Model) {
			rows, k := m.Dim("N"), m.Dim("K")
			b := m.ParamIf(m.Param("on", mc.Bernoulli(0.3), k), "b", mc.Normal(0, 1), k)
			m.Observe("y", mc.Normal(mc.Dot(m.Data("X", rows, k), b), 1), m.Data("y", rows))
			m.Rescale(b)
		}},
	{name: "Components", partials: true, data: `{"y": [0.5, -1, 2]}`,
		state: []float64{3, 0.2, 0.3, 0.5, absent, -1, 0.1, 2, absent, 1.1, 0.7, 0.9, absent},
		model: func(m *mc.Model) {
			size := m.Param("k", mc.DiscreteUniform(1, 4))
			k := m.DimOf("K", size)
			w, mu, sigma := m.Param("w", mc.Dirichlet(1), k), m.Param("mu", mc.Normal(0, 3).Ordered(k), k), m.Param("sigma", mc.HalfNormal(1), k)
			m.Observe("y", mc.Mixture(k, w, mc.Normal(mu, sigma)), m.Data("y", m.Dim("N")))
			m.BirthDeath(size, w, mu, sigma)
			m.Swap(sigma)
			m.RandomWalk(mu)
			m.Propose(sigma, mc.Gamma(2, mc.Exp(mu)))
			m.Move("reflect", func(mv *mc.Move) { mv.Set(sigma, mc.Mean(sigma).Mul(mc.Mean(sigma)).Div(sigma)) })
		}},
	{name: "Rows", partials: true, data: `{}`, state: []float64{2, 0.1, 0.2, 0.3, 0.4, absent, absent},
		model: func(m *mc.Model) {
			size, pair := m.Param("k", mc.DiscreteUniform(1, 3)), m.DimOf("pair", 2)
			k := m.DimOf("K", size)
			x := m.Param("x", mc.MvNormal(0, mc.Identity(pair).Add(0.5)), k, pair)
			m.Move("stretch", func(mv *mc.Move) {
				i, u := mv.Aux("i", mc.DiscreteUniform(0, size.Sub(1))), mv.Aux("u", mc.Normal(0, 1))
				mv.Set(x, x.Replace(i, x.Pick(k, i).Mul(mc.Exp(u))))
				mv.SetAux("u", u.Neg())
			})
		}},
}

// TestDescriptionsHold checks what the sampler takes on trust: that the terms add up to the
// density, that a change reaches only the rows said to read it, and that the partials are right.
func TestDescriptionsHold(t *testing.T) {
	t.Parallel()
	program := trial.New(t)
	for _, c := range jumpers {
		program.Add(trial.Model(t, c.name, c.model))
		program.Expect(c.name, driver.Request{Model: c.name, Data: []byte(c.data), Rows: [][]float64{c.state}}, func(t *testing.T, reply driver.Reply) {
			if reply.Err != "" {
				t.Fatal(reply.Err)
			}
			audit := reply.Audits[0]
			for _, fault := range audit.Faults {
				t.Error(fault)
			}
			if math.IsInf(audit.Total, 0) || c.local && audit.Local == 0 || c.partials && audit.Partials == 0 {
				t.Errorf("the density is %v, and %d changes and %d derivatives were compared", audit.Total, audit.Local, audit.Partials)
			}
			near(t, "the terms' total", []float64{audit.Total}, []float64{reply.Rows[0].Value}, 1e-12)
		})
	}
	program.Judge(t)
}
