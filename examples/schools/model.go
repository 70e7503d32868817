// Package schools pools the estimated effects of coaching in eight schools.
// The numbers are from Rubin (1981), "Estimation in parallel randomized experiments".
package schools

import "github.com/mcgen-dev/mcgen/ir/mc"

//go:generate go tool mcgen model.go

// Schools draws each school's true effect from one population.
func Schools(m *mc.Model) {
	schools := m.Dim("J")

	mu := m.Param("mu", mc.Normal(0, 5))
	tau := m.Param("tau", mc.HalfCauchy(5))
	theta := m.Param("theta", mc.Normal(mu, tau), schools)

	m.Observe("y", mc.Normal(theta, m.Data("sigma", schools)), m.Data("y", schools))
}
