// Package raters is an ordinal regression with an effect for each rater.
// Its data are simulated, with tau = 0.6 and cuts of -1.5, -0.5, 0.4 and 1.4.
package raters

import "github.com/mcgen-dev/mcgen/ir/mc"

//go:generate go tool mcgen model.go

// Raters is an ordered probit regression in which each rater is more or less lenient.
func Raters(m *mc.Model) {
	ratings, predictors, raters := m.Dim("N"), m.Dim("K"), m.Dim("J")
	between := m.DimOf("between", m.IntData("grades").Sub(1))

	cuts := m.Param("cuts", mc.Normal(0, 3).Ordered(between), between)
	beta := m.Param("beta", mc.Normal(0, 1), predictors)
	tau := m.Param("tau", mc.HalfNormal(1))
	leniency := m.Param("leniency", mc.Normal(0, tau), raters)

	eta := mc.Dot(m.Data("x", ratings, predictors), beta).Add(leniency.At(m.Index1("rater", raters, ratings)))
	m.Observe("y", mc.OrderedProbit(eta, cuts), m.IntData("y", ratings).Sub(1))
}
