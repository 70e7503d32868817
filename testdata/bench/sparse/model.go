package sparse

import "github.com/mcgen-dev/mcgen/ir/mc"

// Sparse is a logistic regression under the regularised horseshoe (Piironen and Vehtari, 2017).
func Sparse(m *mc.Model) {
	rows, predictors := m.Dim("N"), m.Dim("K")
	expected := m.Data("expected")
	tau0 := expected.Div(predictors.Size().Sub(expected)).Mul(2).Div(mc.Sqrt(rows.Size()))

	alpha := m.Param("alpha", mc.Normal(0, 2))
	tau := m.Param("tau", mc.HalfCauchy(tau0))
	slab := m.Param("slab", mc.InvGamma(2, 8))
	lambda := m.Param("lambda", mc.HalfCauchy(1), predictors)
	spike := mc.Square(tau.Mul(lambda))
	beta := m.Param("beta", mc.Normal(0, mc.Sqrt(slab.Mul(spike).Div(slab.Add(spike)))), predictors)

	m.Observe("y", mc.BernoulliLogit(alpha.Add(mc.Dot(m.Data("x", rows, predictors), beta))), m.IntData("y", rows))
}
