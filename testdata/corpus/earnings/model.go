// Package earnings holds the posteriordb posterior earnings-logearn_interaction.
package earnings

import "github.com/mcgen-dev/mcgen/ir/mc"

// Earnings regresses log earnings on height, sex and their product.
func Earnings(m *mc.Model) {
	adults := m.Dim("N")
	height, male := m.Data("height", adults), m.Data("male", adults)

	beta := m.Param("beta", mc.Flat(), m.DimOf("terms", 4))
	sigma := m.Param("sigma", mc.HalfFlat())
	mean := mc.Add(beta.At(0), beta.At(1).Mul(height), beta.At(2).Mul(male), beta.At(3).Mul(height, male))
	m.Observe("log_earn", mc.Normal(mean, sigma), mc.Log(m.Data("earn", adults)))
}
