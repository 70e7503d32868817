// Package gaussian is a model whose rows collapse.
package gaussian

import "github.com/mcgen-dev/mcgen/ir/mc"

// Gaussian is a linear regression.
func Gaussian(m *mc.Model) {
	rows, predictors := m.Dim("N"), m.Dim("K")
	alpha, beta := m.Param("alpha", mc.Normal(0, 5)), m.Param("beta", mc.Normal(0, 5), predictors)
	sigma := m.Param("sigma", mc.HalfNormal(5))
	m.Observe("y", mc.Normal(alpha.Add(mc.Dot(m.Data("x", rows, predictors), beta)), sigma), m.Data("y", rows))
}
