// Package epidemic is the SIR model of an outbreak, an ODE. Its data are
// simulated, with infection = 1.6, recovery = 0.5 and Poisson counts.
package epidemic

import "github.com/mcgen-dev/mcgen/ir/mc"

//go:generate go tool mcgen model.go

// SIR counts those who are ill on each day, from one case on day 0.
func SIR(m *mc.Model) {
	days, state := m.Dim("T"), m.DimOf("state", 2)
	population := m.Data("population")

	infection := m.Param("infection", mc.LogNormal(0, 0.5))
	recovery := m.Param("recovery", mc.LogNormal(-1, 0.5))
	m.Deterministic("R0", infection.Div(recovery))

	start := mc.Stack(state, population.Sub(1), 1)
	course := mc.ODE(start, 0, m.Data("day", days), func(_, z mc.Expr) mc.Expr {
		susceptible, ill := z.At(0), z.At(1)
		cases := infection.Mul(susceptible, ill).Div(population)
		return mc.Stack(state, cases.Neg(), cases.Sub(recovery.Mul(ill)))
	})
	m.Observe("ill", mc.Poisson(course.Pick(state, 1)), m.IntData("ill", days))
}
