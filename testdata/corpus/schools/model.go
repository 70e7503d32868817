// Package schools holds the posteriordb posterior eight_schools-eight_schools_noncentered.
package schools

import "github.com/mcgen-dev/mcgen/ir/mc"

// Schools pools the coaching effects of eight schools, non-centred.
func Schools(m *mc.Model) {
	schools := m.Dim("J")

	standardised := m.Param("theta_trans", mc.Normal(0, 1), schools)
	mu := m.Param("mu", mc.Normal(0, 5))
	tau := m.Param("tau", mc.HalfCauchy(5))

	theta := m.Deterministic("theta", mu.Add(tau.Mul(standardised)))
	m.Observe("y", mc.Normal(theta, m.Data("sigma", schools)), m.Data("y", schools))
}
