// Package hier2pl holds the posteriordb posterior sat-hier_2pl.
package hier2pl

import "github.com/mcgen-dev/mcgen/ir/mc"

// Hier2PL is a two-parameter logistic item-response model with correlated item parameters.
func Hier2PL(m *mc.Model) {
	items, persons, responses, pair := m.Dim("I"), m.Dim("J"), m.Dim("N"), m.DimOf("pair", 2)
	item, person := m.Index1("ii", items, responses), m.Index1("jj", persons, responses)

	theta := m.Param("theta", mc.Normal(0, 1), persons)
	xi1, xi2 := m.Param("xi1", mc.Flat(), items), m.Param("xi2", mc.Flat(), items)
	mu, tau := m.Param("mu", mc.Normal(0, mc.Stack(pair, 1, 5)), pair), m.Param("tau", mc.Exponential(0.1), pair)
	l := m.Param("L_Omega", mc.LKJCholesky(4), pair, pair.Twin())
	m.Potential("xi", mc.MvNormalCholesky(mu, tau.Mul(l)).LogProb(mc.Stack(pair, xi1, xi2)))

	alpha, beta := m.Deterministic("alpha", mc.Exp(xi1)), m.Deterministic("beta", xi2)
	m.Deterministic("Omega", mc.TimesTranspose(l, pair))
	m.Observe("y", mc.BernoulliLogit(alpha.At(item).Mul(theta.At(person).Sub(beta.At(item)))), m.IntData("y", responses))
}
