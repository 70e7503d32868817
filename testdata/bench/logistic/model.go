// Package logistic is a model that must read all its data for each gradient.
package logistic

import "github.com/mcgen-dev/mcgen/ir/mc"

// Logistic is a logistic regression on a matrix.
func Logistic(m *mc.Model) {
	rows, predictors := m.Dim("N"), m.Dim("K")
	alpha, beta := m.Param("alpha", mc.Normal(0, 5)), m.Param("beta", mc.Normal(0, 5), predictors)
	m.Observe("y", mc.BernoulliLogit(alpha.Add(mc.Dot(m.Data("x", rows, predictors), beta))), m.IntData("y", rows))
}
