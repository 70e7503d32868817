// Package irt holds the posteriordb posterior irt_2pl-irt_2pl.
package irt

import "github.com/mcgen-dev/mcgen/ir/mc"

// IRT is a centred two-parameter logistic item-response model.
func IRT(m *mc.Model) {
	items, people := m.Dim("I"), m.Dim("J")

	sigmaTheta := m.Param("sigma_theta", mc.HalfCauchy(2))
	theta := m.Param("theta", mc.Normal(0, sigmaTheta), people)
	sigmaA := m.Param("sigma_a", mc.HalfCauchy(2))
	a := m.Param("a", mc.LogNormal(0, sigmaA), items)
	muB := m.Param("mu_b", mc.Normal(0, 5))
	sigmaB := m.Param("sigma_b", mc.HalfCauchy(2))
	b := m.Param("b", mc.Normal(muB, sigmaB), items)
	m.Observe("y", mc.BernoulliLogit(a.Mul(theta.Sub(b))), m.IntData("y", items, people))
}
