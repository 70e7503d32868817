// Package horseshoe is written with no thought for speed.
package horseshoe

import "github.com/mcgen-dev/mcgen/ir/mc"

// Horseshoe is a regression with more predictors than rows, under the regularised horseshoe prior.
func Horseshoe(m *mc.Model) {
	rows, predictors := m.Dim("N"), m.Dim("K")
	alpha, sigma := m.Param("alpha", mc.Normal(0, 5)), m.Param("sigma", mc.HalfNormal(2))
	tau, slab := m.Param("tau", mc.HalfCauchy(0.05)), m.Param("slab", mc.InvGamma(2, 8))
	lambda, z := m.Param("lambda", mc.HalfCauchy(1), predictors), m.Param("z", mc.Normal(0, 1), predictors)

	local := mc.Sqrt(slab.Mul(lambda.Pow(2)).Div(slab.Add(tau.Pow(2).Mul(lambda.Pow(2)))))
	beta := m.Deterministic("beta", z.Mul(local, tau))
	m.Observe("y", mc.Normal(alpha.Add(mc.Dot(m.Data("x", rows, predictors), beta)), sigma), m.Data("y", rows))
}
