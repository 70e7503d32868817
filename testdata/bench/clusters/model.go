// Package clusters is a model with much arithmetic for each row.
package clusters

import "github.com/mcgen-dev/mcgen/ir/mc"

// Clusters is a mixture of five normals.
func Clusters(m *mc.Model) {
	k := m.DimOf("components", 5)
	weights := m.Param("weights", mc.Dirichlet(1), k)
	mu, sigma := m.Param("mu", mc.Normal(0, 10).Ordered(k), k), m.Param("sigma", mc.HalfNormal(2), k)
	m.Observe("y", mc.Mixture(k, weights, mc.Normal(mu, sigma)), m.Data("y", m.Dim("N")))
}
