// Package mixture fits a normal mixture of unknown size, as in Richardson and Green
// (1997), "On Bayesian analysis of mixtures with an unknown number of components".
package mixture

import "github.com/mcgen-dev/mcgen/ir/mc"

//go:generate go tool mcgen model.go

// Mixture has k components, in the order of their means, and sums each point's component out.
func Mixture(m *mc.Model) {
	k := m.Param("k", mc.DiscreteUniform(1, m.IntData("k_max")))
	components := m.DimOf("components", k)
	beta := m.Param("beta", mc.Gamma(m.Data("g"), m.Data("h")))
	w := m.Param("w", mc.Dirichlet(m.Data("delta")), components)
	mu := m.Param("mu", mc.Normal(m.Data("xi"), m.Data("kappa").Pow(-0.5)).Ordered(components), components)
	variance := m.Param("variance", mc.InvGamma(m.Data("alpha"), beta), components)

	m.Observe("y", mc.Mixture(components, w, mc.Normal(mu, mc.Sqrt(variance))), m.Data("y", m.Dim("N")))

	m.BirthDeath(k, w, mu, variance)

	// A split keeps a component's weight, mean and variance. One that jumps over another mean breaks the order, and is rejected.
	m.Move("split_merge", func(mv *mc.Move) {
		split := mv.Aux("split", mc.Bernoulli(0.5))
		mv.SetAux("split", mc.Not(split))
		mv.If(split, func() {
			j := mv.Aux("j", mc.DiscreteUniform(0, k.Sub(1)))
			u1, u2, u3 := mv.Aux("u1", mc.Beta(2, 2)), mv.Aux("u2", mc.Beta(2, 2)), mv.Aux("u3", mc.Uniform(0, 1))
			rest := mc.Sub(1, u1)
			shift, odds := u2.Mul(mc.Sqrt(variance.At(j))), mc.Sqrt(u1.Div(rest))
			within := mc.Sub(1, mc.Square(u2)).Mul(variance.At(j))
			into := func(x, first, second mc.Expr) { mv.Set(x, x.Replace(j, second).Insert(j, first)) }
			mv.Set(k, k.Add(1))
			into(w, w.At(j).Mul(u1), w.At(j).Mul(rest))
			into(mu, mu.At(j).Sub(shift.Div(odds)), mu.At(j).Add(shift.Mul(odds)))
			into(variance, within.Mul(u3).Div(u1), within.Mul(mc.Sub(1, u3)).Div(rest))
		}, func() {
			j := mv.Aux("j", mc.DiscreteUniform(0, k.Sub(2)))
			next := j.Add(1)
			total, gap := w.At(j).Add(w.At(next)), mu.At(next).Sub(mu.At(j))
			u1, rest := w.At(j).Div(total), w.At(next).Div(total)
			within, between := u1.Mul(variance.At(j)).Add(rest.Mul(variance.At(next))), u1.Mul(rest, mc.Square(gap))
			into := func(x, merged mc.Expr) { mv.Set(x, x.Delete(j).Replace(j, merged)) }
			mv.Set(k, k.Sub(1))
			into(w, total)
			into(mu, mu.At(j).Add(rest.Mul(gap)))
			into(variance, within.Add(between))
			mv.SetAux("u1", u1)
			mv.SetAux("u2", mc.Sqrt(between.Div(within.Add(between))))
			mv.SetAux("u3", u1.Mul(variance.At(j)).Div(within))
		})
	})
}
