// Package ordinal is written with no thought for speed.
package ordinal

import "github.com/mcgen-dev/mcgen/ir/mc"

// Ordinal regresses a five-point rating on some predictors.
func Ordinal(m *mc.Model) {
	people, predictors, steps := m.Dim("N"), m.Dim("K"), m.DimOf("steps", 4)
	beta := m.Param("beta", mc.Normal(0, 2), predictors)
	cuts := m.Param("cuts", mc.Normal(0, 5).Ordered(steps), steps)
	eta := mc.Sum(m.Data("x", people, predictors).Mul(beta), predictors)
	m.Observe("rating", mc.OrderedLogistic(eta, cuts), m.IntData("rating", people))
}
