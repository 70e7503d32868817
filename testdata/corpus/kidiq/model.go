// Package kidiq holds the posteriordb posterior kidiq-kidscore_interaction.
package kidiq

import "github.com/mcgen-dev/mcgen/ir/mc"

// KidIQ regresses children's scores on their mothers' schooling and IQ.
func KidIQ(m *mc.Model) {
	children := m.Dim("N")
	school, iq := m.Data("mom_hs", children), m.Data("mom_iq", children)

	beta := m.Param("beta", mc.Flat(), m.DimOf("terms", 4))
	sigma := m.Param("sigma", mc.HalfCauchy(2.5))
	mean := mc.Add(beta.At(0), beta.At(1).Mul(school), beta.At(2).Mul(iq), beta.At(3).Mul(school, iq))
	m.Observe("kid_score", mc.Normal(mean, sigma), m.Data("kid_score", children))
}
