// Package dugongs holds the posteriordb posterior dugongs_data-dugongs_model.
package dugongs

import "github.com/mcgen-dev/mcgen/ir/mc"

// Dugongs fits a saturating growth curve to length by age.
func Dugongs(m *mc.Model) {
	animals := m.Dim("N")

	alpha := m.Param("alpha", mc.Normal(0, 1000))
	beta := m.Param("beta", mc.Normal(0, 1000))
	lambda := m.Param("lambda", mc.FlatOn(0.5, 1))
	tau := m.Param("tau", mc.Gamma(0.0001, 0.0001))

	sigma := m.Deterministic("sigma", mc.Div(1, mc.Sqrt(tau)))
	m.Deterministic("U3", mc.Logit(lambda))
	m.Observe("Y", mc.Normal(alpha.Sub(beta.Mul(lambda.Pow(m.Data("x", animals)))), sigma), m.Data("Y", animals))
}
