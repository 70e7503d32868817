// Package garch holds the posteriordb posterior garch-garch11.
package garch

import "github.com/mcgen-dev/mcgen/ir/mc"

// Garch is GARCH(1,1) volatility.
func Garch(m *mc.Model) {
	t := m.Dim("T")
	y := m.Data("y", t)

	mu, alpha0 := m.Param("mu", mc.Flat()), m.Param("alpha0", mc.HalfFlat())
	alpha1 := m.Param("alpha1", mc.FlatOn(0, 1))
	beta1 := m.Param("beta1", mc.FlatOn(0, mc.Sub(1, alpha1)))
	variance := mc.Scan(t, mc.Square(m.Data("sigma1")), func(v mc.Expr) mc.Expr {
		return mc.Add(alpha0, alpha1.Mul(mc.Square(y.Sub(mu))), beta1.Mul(v))
	})
	m.Observe("y", mc.Normal(mu, mc.Sqrt(variance)), y)
}
