// Package arma holds the posteriordb posterior arma-arma11.
package arma

import "github.com/mcgen-dev/mcgen/ir/mc"

// Arma is an ARMA(1,1) time series.
func Arma(m *mc.Model) {
	t := m.Dim("T")
	y := m.Data("y", t)

	mu := m.Param("mu", mc.Normal(0, 10))
	phi, theta := m.Param("phi", mc.Normal(0, 2)), m.Param("theta", mc.Normal(0, 2))
	sigma := m.Param("sigma", mc.HalfCauchy(2.5))
	forecast := mc.Scan(t, mu.Add(phi.Mul(mu)), func(forecast mc.Expr) mc.Expr {
		return mu.Add(phi.Mul(y), theta.Mul(y.Sub(forecast)))
	})
	m.Observe("y", mc.Normal(forecast, sigma), y)
}
