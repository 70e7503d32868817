// Package missing is a regression on a predictor that has gaps. Its data are simulated, with
// mu = 2, tau = 1.5, alpha = 1, beta = 0.8 and sigma = 0.5; x is more often missing where y is large.
package missing

import "github.com/mcgen-dev/mcgen/ir/mc"

//go:generate go tool mcgen model.go

// Imputation makes each missing x a parameter, from the same population as the rest.
func Imputation(m *mc.Model) {
	rows := m.Dim("N")
	recorded, given := m.DataWithGaps("x", rows)

	population := mc.Normal(m.Param("mu", mc.Normal(0, 10)), m.Param("tau", mc.HalfNormal(5)))
	m.ObserveIf(given, "x", population, recorded)
	imputed := m.ParamIf(mc.Not(given), "x_missing", population, rows)
	x := mc.Where(given, recorded, imputed)

	alpha := m.Param("alpha", mc.Normal(0, 10))
	beta := m.Param("beta", mc.Normal(0, 10))
	sigma := m.Param("sigma", mc.HalfNormal(5))
	m.Observe("y", mc.Normal(alpha.Add(beta.Mul(x)), sigma), m.Data("y", rows))
}
