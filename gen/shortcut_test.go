package gen_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mcgen-dev/mcgen/gen/internal/trial"
	"github.com/mcgen-dev/mcgen/gen/internal/trial/testdata/driver"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

var stencils = flag.Int("stencils", 2, "how many random models TestShortcutsChangeNoChain tries")

// A shortened model has moves that must get shortcuts: whole ones, or ones that leave terms out.
type shortened struct {
	name           string
	model          func(*mc.Model)
	data           string
	whole, partial []string
}

// growing declares a move that raises or lowers k by a step.
func growing(m *mc.Model, name string, k mc.Expr, step int, birth, death func(mv *mc.Move)) {
	m.Move(name, func(mv *mc.Move) {
		up := mv.Aux("up", mc.Bernoulli(mc.Where(mc.Lt(k, 2), 0.7, 0.4)))
		mv.SetAux("up", mc.Not(up))
		mv.Set(k, k.Add(up.Mul(2*step).Sub(step)))
		mv.If(up, func() { birth(mv) }, func() { death(mv) })
	})
}

// stencil is a model whose rows read their neighbours, at offsets and with fills chosen at random.
func stencil(seed uint64) shortened {
	model := func(m *mc.Model) {
		r := rand.New(rand.NewPCG(seed, 0))
		k := m.Param("k", mc.DiscreteUniform(r.IntN(2), 5))
		short, long := m.DimOf("short", k), m.DimOf("long", k.Add(1))
		x, z, y := m.Param("x", mc.Gamma(2, 1), short), m.Param("z", mc.Binomial(2, 0.4), short), m.Param("y", mc.Normal(0, 1), long)
		near := func(d mc.Dim) mc.Expr {
			at, fill := d.Pos().Add(r.IntN(3)-1), r.IntN(3)
			return []mc.Expr{x.PickOr(short, at, fill), z.PickOr(short, at, fill), y.PickOr(long, at, fill)}[r.IntN(3)]
		}
		for i, d := range []mc.Dim{short, long, long} {
			a, b := near(d), near(d)
			row := []mc.Expr{mc.Square(a.Sub(b)).Neg(), mc.Log(mc.Square(a).Add(mc.Abs(b), 0.5)), mc.Sin(a.Mul(b, 2))}[r.IntN(3)]
			m.Potential(fmt.Sprint("pull", i), mc.Sum(row, d).Mul(0.3).Add(mc.Log(k.Add(i+1))))
		}
		shift := r.IntN(2)
		growing(m, "split", k, 1, func(mv *mc.Move) {
			i, u := mv.Aux("i", mc.DiscreteUniform(0, k)), mv.Aux("u", mc.Normal(0, 1))
			v := mv.Aux("v", mc.Exponential(1))
			mv.Set(x, x.Insert(i, v.Mul(mc.Exp(y.At(i)))))
			mv.Set(z, z.Insert(i, mv.Aux("label", mc.DiscreteUniform(0, 2))))
			mv.Set(y, y.Replace(i, y.At(i).Add(u)).Insert(i.Add(shift), y.At(i).Sub(u)))
		}, func(mv *mc.Move) {
			i := mv.Aux("i", mc.DiscreteUniform(0, k.Sub(1)))
			sum, rest := y.At(i.Add(1-shift)), y.At(i.Add(shift))
			mean := sum.Add(rest).Div(2)
			mv.Set(x, x.Delete(i))
			mv.Set(z, z.Delete(i))
			mv.Set(y, y.Delete(i.Add(shift)).Replace(i, mean))
			mv.SetAux("u", sum.Sub(rest).Div(2))
			mv.SetAux("v", x.At(i).Div(mc.Exp(mean)))
			mv.SetAux("label", z.At(i))
		})
		m.RandomWalk(x)
		m.RandomWalk(z)
	}
	return shortened{name: fmt.Sprint("Stencil", seed), model: model, data: `{}`, whole: []string{"split", "walk_x", "walk_z"}}
}

var shortenedModels = []shortened{
	// Rows that read data by position change all along when their elements shift, but not when the last come and go.
	{name: "Positioned", data: `{"y": [0.3, -1, 2, 0.5, 1, -0.2]}`, whole: []string{"pair", "propose_x"}, partial: []string{"birth_death_k"},
		model: func(m *mc.Model) {
			k := m.Param("k", mc.Poisson(3).Truncated(0, 6))
			d := m.DimOf("d", k)
			x := m.Param("x", mc.Normal(0, 1), d)
			m.Potential("fit", mc.Square(x.Sub(m.Data("y", d))).Mul(-0.2))
			m.BirthDeath(k, x)
			m.Propose(x, mc.Normal(x.Mul(0.5), 1))
			growing(m, "pair", k, 2, func(mv *mc.Move) {
				mv.Set(x, x.Insert(k, mv.Aux("a", mc.Normal(0, 1))).Insert(k, mv.Aux("b", mc.Normal(0, 2))))
			}, func(mv *mc.Move) {
				mv.Set(x, x.Delete(k.Sub(1)).Delete(k.Sub(2))) // out of range if there are too few
				mv.SetAux("a", x.At(k.Sub(1)))
				mv.SetAux("b", x.At(k.Sub(2)))
			})
		}},
	// Half of this prior lies below the least float64, and a value that underflows must be rejected.
	{name: "Vague", data: `{}`, whole: []string{"leap"},
		model: func(m *mc.Model) {
			x := m.Param("x", mc.Gamma(0.001, 1))
			m.Move("leap", func(mv *mc.Move) {
				by := mv.Aux("by", mc.Normal(0, 40))
				mv.Set(x, x.Mul(mc.Exp(by)))
				mv.SetAux("by", by.Neg())
			})
			m.Deterministic("log", mc.Log(mc.Max(x, 1e-290)))
		}},
	// The logarithms cancel in the ratio, but each term still rules out a negative rate.
	{name: "Cancelled", data: `{}`, whole: []string{"walk_rate"},
		model: func(m *mc.Model) {
			rate := m.Param("rate", mc.Normal(1, 1))
			m.Potential("event", mc.Log(rate).Sub(rate))
			m.Potential("reference", mc.Log(rate).Neg())
			m.RandomWalk(rate)
		}},
	// Terms that read far neighbours, the ends, the position or the size, beside some that read everything.
	{name: "Far", data: `{}`, partial: []string{"birth_death_k", "front", "hop", "scale_s"},
		model: func(m *mc.Model) {
			k, s := m.Param("k", mc.DiscreteUniform(0, 7)), m.Param("s", mc.Gamma(3, 3))
			d := m.DimOf("d", k)
			x, j := m.Param("x", mc.Normal(0, s), d), d.Pos()
			for i, pull := range []mc.Expr{
				mc.Cos(x.Sub(x.PickOr(d, j.Sub(1), 0).Mul(2)).Add(x.PickOr(d, j.Sub(2), 0.5))),
				mc.Sin(x.Mul(x.PickOr(d, j.Add(3), 1))),
				x.PickOr(d, 0, 0).Sub(x.PickOr(d, k.Sub(1), 0).Div(2)),
				mc.Where(mc.Eq(j, d.Size().Sub(1)), x, 0),
				x.Mul(j).Div(4),
				mc.Sum(x).Div(k.Add(1)),
				mc.Sum(mc.Gt(x, s)),
				mc.Tanh(mc.CumSum(x, d)),
			} {
				m.Potential(fmt.Sprint("pull", i), pull.Mul(0.2))
			}
			m.BirthDeath(k, x)
			m.Rescale(s)
			growing(m, "front", k, 1, func(mv *mc.Move) {
				mv.Set(x, x.Insert(0, mv.Aux("new", mc.Normal(x.PickOr(d, 0, 0), 1))))
			}, func(mv *mc.Move) {
				mv.Set(x, x.Delete(0))
				mv.SetAux("new", x.PickOr(d, 0, 0))
			})
			m.Move("hop", func(mv *mc.Move) {
				i, by := mv.Aux("i", mc.DiscreteUniform(0, k.Sub(3))), mv.Aux("by", mc.Normal(0, 0.3))
				mv.Set(x, x.Replace(i, x.At(i).Mul(mc.Exp(by))).Replace(i.Add(2), x.At(i.Add(2)).Sub(by)))
				mv.SetAux("by", by.Neg())
			})
		}},
	// Only the logarithms keep a and b in order, and two negative arguments must not pass for a positive product.
	{name: "Bounded", data: `{"J": 3, "g": [0, 2, 2, 1], "y": [1, 0, 2, 1]}`, whole: []string{"flip", "power"}, partial: []string{"walk_u"},
		model: func(m *mc.Model) {
			a, b := m.Param("a", mc.Normal(0, 1)), m.Param("b", mc.Gamma(2, 2))
			m.Potential("order", mc.Log(a.Add(b)).Add(mc.Log(a.Add(b.Mul(2)))))
			rows, groups := m.Dim("N"), m.Dim("J")
			u := m.Param("u", mc.Normal(0, 1), groups)
			m.Observe("y", mc.Normal(u.At(m.Index("g", groups, rows)), 1), m.Data("y", rows))
			m.RandomWalk(u)
			m.Move("flip", func(mv *mc.Move) { mv.Set(a, mv.Aux("by", mc.Normal(0, 3)).Sub(a)) })
			m.Move("power", func(mv *mc.Move) {
				by := mv.Aux("by", mc.Normal(0, 0.5))
				mv.Set(b, b.Pow(mc.Exp(by)))
				mv.SetAux("by", by.Neg())
			})
		}},
}

// TestShortcutsChangeNoChain runs each model with and without its shortcuts. Both
// use the same random numbers, so a ratio that differs soon takes the chains apart.
// No move here may have a ratio of 1, where rounding decides whether a number is drawn.
func TestShortcutsChangeNoChain(t *testing.T) {
	t.Parallel()
	const draws = 4000
	program, models := trial.New(t), shortenedModels
	for seed := range *stencils {
		models = append(models, stencil(uint64(seed)))
	}
	for _, c := range models {
		program.Add(trial.Model(t, c.name, c.model))
		program.Expect(c.name, driver.Request{Model: c.name, Data: []byte(c.data), Twins: draws}, func(t *testing.T, reply driver.Reply) {
			if reply.Err != "" {
				t.Fatal(reply.Err)
			}
			with, without := reply.Twins.Rows[0], reply.Twins.Rows[1]
			for i, want := range without {
				if got := with[i]; math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-7*(1+math.Abs(want)) {
					t.Fatalf("the chains part at draw %d", i*draws/len(with))
				}
			}
			for i, counts := range []map[string]int{reply.Twins.Whole, reply.Twins.Partial} {
				for _, move := range [][]string{c.whole, c.partial}[i] {
					if counts[move] < draws/10 {
						t.Errorf("%s took too few shortcuts: the whole ones are %v, and the others %v", move, reply.Twins.Whole, reply.Twins.Partial)
					}
				}
			}
		})
	}
	program.Judge(t)
}
