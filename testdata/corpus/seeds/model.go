// Package seeds holds the posteriordb posterior seeds_data-seeds_model.
package seeds

import "github.com/mcgen-dev/mcgen/ir/mc"

// Seeds models germination in a 2 × 2 experiment, with a centred effect for each plate.
func Seeds(m *mc.Model) {
	plates := m.Dim("I")
	x1, x2 := m.Data("x1", plates), m.Data("x2", plates)

	vague := mc.Normal(0, 1000)
	alpha0, alpha1 := m.Param("alpha0", vague), m.Param("alpha1", vague)
	alpha12, alpha2 := m.Param("alpha12", vague), m.Param("alpha2", vague)
	tau := m.Param("tau", mc.Gamma(0.001, 0.001))
	sigma := m.Deterministic("sigma", mc.Div(1, mc.Sqrt(tau)))
	b := m.Param("b", mc.Normal(0, sigma), plates)

	eta := mc.Add(alpha0, alpha1.Mul(x1), alpha2.Mul(x2), alpha12.Mul(x1, x2), b)
	m.Observe("n", mc.BinomialLogit(m.IntData("N", plates), eta), m.IntData("n", plates))
}
