// Package mixture holds the posteriordb posterior low_dim_gauss_mix-low_dim_gauss_mix.
package mixture

import "github.com/mcgen-dev/mcgen/ir/mc"

// Mixture is a mixture of two normals with ordered means.
func Mixture(m *mc.Model) {
	rows, k := m.Dim("N"), m.DimOf("components", 2)
	mu := m.Param("mu", mc.Normal(0, 2).Ordered(k), k)
	sigma := m.Param("sigma", mc.HalfNormal(2), k)
	theta := m.Param("theta", mc.Beta(5, 5))
	m.Observe("y", mc.Mixture(k, mc.Stack(k, theta, mc.Sub(1, theta)), mc.Normal(mu, sigma)), m.Data("y", rows))
}
