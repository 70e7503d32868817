// Package regression is a linear regression on any number of predictors. Its
// data are simulated, with alpha = 1, beta = (2, -0.5, 0) and sigma = 0.8.
package regression

import "github.com/mcgen-dev/mcgen/ir/mc"

//go:generate go tool mcgen model.go

// Regression explains y by the columns of x, with normal errors.
func Regression(m *mc.Model) {
	rows, predictors := m.Dim("N"), m.Dim("K")
	x := m.Data("x", rows, predictors)

	alpha := m.Param("alpha", mc.Normal(0, 100))
	beta := m.Param("beta", mc.Normal(0, 100), predictors)
	sigma := m.Param("sigma", mc.HalfNormal(5))

	m.Observe("y", mc.Normal(alpha.Add(mc.Dot(x, beta)), sigma), m.Data("y", rows))
}
