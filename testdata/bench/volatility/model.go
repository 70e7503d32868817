// Package volatility is written with no thought for speed.
package volatility

import "github.com/mcgen-dev/mcgen/ir/mc"

// Volatility gives returns a log variance that follows an autoregression.
func Volatility(m *mc.Model) {
	days := m.Dim("T")
	mu, phi := m.Param("mu", mc.Cauchy(0, 10)), m.Param("phi", mc.Uniform(-1, 1))
	sigma := m.Param("sigma", mc.HalfCauchy(5))
	first, shock := m.Param("first", mc.Normal(0, 1)), m.Param("shock", mc.Normal(0, 1), days)

	stationary := sigma.Div(mc.Sqrt(mc.Sub(1, phi.Pow(2))))
	h := mc.Scan(days, mu.Add(stationary.Mul(first)), func(h mc.Expr) mc.Expr {
		return mu.Add(phi.Mul(h.Sub(mu)), sigma.Mul(shock))
	})
	m.Observe("y", mc.Normal(0, mc.Exp(h.Div(2))), m.Data("y", days))
}
