// Package proving holds small models whose answers are known, to test discrete
// parameters and moves through generated code. Some moves here are wrong on purpose.
package proving

import "github.com/mcgen-dev/mcgen/ir/mc"

//go:generate go tool mcgen model.go

// TwoBranch gives the second group a mean of its own if z is 1.
func TwoBranch(m *mc.Model) {
	z := m.Param("z", mc.Bernoulli(0.4))
	mu := m.Param("mu", mc.Normal(0, 2))
	mu2 := m.ParamIf(z, "mu2", mc.Normal(1, 1.5))
	m.Observe("ya", mc.Normal(mu, 1), m.Data("ya", m.Dim("A")))
	m.Observe("yb", mc.Normal(mc.Where(z, mu2, mu), 1), m.Data("yb", m.Dim("B")))

	m.Move("split_merge", func(mv *mc.Move) {
		mv.Set(z, mc.Not(z))
		mv.If(z, func() {
			mv.Set(mu, mu.Add(mu2).Div(2))
			mv.SetAux("u", mu2.Sub(mu).Div(2))
		}, func() {
			u := mv.Aux("u", mc.Normal(0, 0.7))
			mv.Set(mu, mu.Sub(u))
			mv.Set(mu2, mu.Add(u))
		})
	})
}

// growing declares a move that raises or lowers k by 1.
func growing(m *mc.Model, name string, k mc.Expr, birth, death func(mv *mc.Move)) {
	m.Move(name, func(mv *mc.Move) {
		up := mv.Aux("up", mc.Bernoulli(0.5))
		mv.SetAux("up", mc.Not(up))
		mv.Set(k, k.Add(up.Mul(2).Sub(1)))
		mv.If(up, func() { birth(mv) }, func() { death(mv) })
	})
}

// Pieces has k from 1 to 4 with weight 2^k/k!, that many Exponential(1) values, and no data.
func Pieces(m *mc.Model) {
	k := m.Param("k", mc.Poisson(2).Truncated(1, 4))
	x := m.Param("x", mc.Exponential(1), m.DimOf("pieces", k))
	m.Deterministic("first", x.At(0))

	merge := func(mv *mc.Move, swapped bool) {
		j := mv.Aux("j", mc.DiscreteUniform(0, k.Sub(2)))
		a, b := x.At(j), x.At(j.Add(1))
		if swapped {
			a, b = b, a
		}
		mv.Set(x, x.Delete(j).Replace(j, a.Add(b)))
		mv.SetAux("u", a.Div(a.Add(b)))
	}
	split := func(mv *mc.Move, second func(u mc.Expr) mc.Expr) {
		j, u := mv.Aux("j", mc.DiscreteUniform(0, k.Sub(1))), mv.Aux("u", mc.Uniform(0, 1))
		mv.Set(x, x.Replace(j, x.At(j).Mul(second(u))).Insert(j, x.At(j).Mul(u)))
	}
	rest := func(u mc.Expr) mc.Expr { return mc.Sub(1, u) }
	growing(m, "split", k, func(mv *mc.Move) { split(mv, rest) }, func(mv *mc.Move) { merge(mv, false) })
	// The last value moves to the front and leaves a fresh one behind it, or the reverse: so the first is removed and the last dropped.
	growing(m, "rotate", k, func(mv *mc.Move) { mv.Set(x, x.Insert(0, x.At(k.Sub(1))).Delete(k)) },
		func(mv *mc.Move) { mv.Set(x, x.Insert(k.Sub(1), x.At(0)).Delete(0)) })
	m.BirthDeath(k, x)
	m.Rescale(x)
	m.RandomWalk(x)
	m.Swap(x)

	growing(m, "wrong_order", k, func(mv *mc.Move) { split(mv, rest) }, func(mv *mc.Move) { merge(mv, true) })
	m.Move("wrong_singular", func(mv *mc.Move) {
		u := mv.Aux("u", mc.Exponential(1))
		mv.Set(x, x.Replace(0, x.At(0).Mul(u)))
		mv.SetAux("u", x.At(0).Mul(u, 0.3))
	})
	growing(m, "wrong_square", k, func(mv *mc.Move) { mv.Set(x, x.Insert(k, x.At(0).Mul(2))) }, func(*mc.Move) {})
	growing(m, "wrong_unset", k, func(mv *mc.Move) { mv.Set(x, x.Insert(k, mv.Aux("new", mc.Exponential(1)))) }, func(*mc.Move) {})
	m.Move("wrong_drift", func(mv *mc.Move) { mv.Set(k, mc.Where(mc.Lt(k, 4), k.Add(1), 1)) })
	m.Move("idle", func(mv *mc.Move) { mv.Set(x, x.Neg()) })
}

// Nested has only discrete parameters: the flags exist up to n, and a count exists where its flag is set.
func Nested(m *mc.Model) {
	n := m.Param("n", mc.DiscreteUniform(0, 3))
	slots := m.DimOf("slots", n)
	flag := m.Param("flag", mc.Bernoulli(0.3), slots)
	count := m.ParamIf(flag, "count", mc.Poisson(2), slots)
	m.Observe("y", mc.Normal(m.Deterministic("total", mc.Sum(count)), 1), m.Data("y"))

	// A flag comes or goes anywhere, with its count if it has one, and the others shift.
	growing(m, "anywhere", n, func(mv *mc.Move) {
		j := mv.Aux("j", mc.DiscreteUniform(0, n))
		set := mv.Aux("flag", mc.Bernoulli(0.6))
		mv.Set(flag, flag.Insert(j, set))
		mv.If(set, func() { mv.Set(count, count.Insert(j, mv.Aux("count", mc.Poisson(3)))) }, func() { mv.Set(count, count.Insert(j, 0)) })
	}, func(mv *mc.Move) {
		j := mv.Aux("j", mc.DiscreteUniform(0, n.Sub(1)))
		mv.Set(flag, flag.Delete(j))
		mv.Set(count, count.Delete(j))
		mv.SetAux("flag", flag.At(j))
		mv.SetAux("count", count.At(j))
	})
	growing(m, "wrong_removed", n, func(mv *mc.Move) { mv.Set(flag, flag.Insert(n, 0)) }, func(*mc.Move) {})
}

// Labels is a normal mixture that keeps each point's component as a parameter.
func Labels(m *mc.Model) {
	points, components := m.Dim("N"), m.Dim("K")
	w := m.Param("w", mc.Dirichlet(1), components)
	mu := m.Param("mu", mc.Normal(m.Data("centre", components), 1), components)
	sigma := m.Param("sigma", mc.HalfNormal(2))
	z := m.Param("z", mc.Categorical(w), points)
	m.Observe("y", mc.Normal(mu.At(z), sigma), m.Data("y", points))
}

// Local has three independent parts, each of which is rescored a few rows at a time: spins that
// pull on their neighbours, labels that several rows share, and levels whose signs are indices.
func Local(m *mc.Model) {
	spins, links := m.Dim("S"), m.Dim("L")
	spin := m.Param("spin", mc.Bernoulli(0.5), spins)
	m.Potential("pull", mc.Eq(spin.At(m.Index("left", spins, links)), spin.At(m.Index("right", spins, links))).Mul(0.8))

	groups, rows := m.Dim("G"), m.Dim("N")
	label := m.Param("label", mc.Binomial(2, 0.4), groups)
	m.Observe("y", mc.Normal(label.At(m.Index("group", groups, rows)), 2), m.Data("y", rows))

	level := m.Param("level", mc.Normal(0, 1), groups)
	spread := m.Data("spread", m.DimOf("sides", 2))
	m.Observe("v", mc.Normal(0, spread.At(mc.Gt(level, 0))), m.Data("v", groups))
}
