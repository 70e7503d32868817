// Package clusters is a mixture of K normals. Its data are simulated, with
// weight = (0.3, 0.7), mu = (-2, 2) and sigma = (0.6, 1).
package clusters

import "github.com/mcgen-dev/mcgen/ir/mc"

//go:generate go tool mcgen model.go

// Clusters sums out which component each y came from. Ordering the means tells the components apart.
func Clusters(m *mc.Model) {
	rows, components := m.Dim("N"), m.Dim("K")

	weight := m.Param("weight", mc.Dirichlet(2), components)
	mu := m.Param("mu", mc.Normal(0, 5).Ordered(components), components)
	sigma := m.Param("sigma", mc.LogNormal(0, 0.5), components)

	m.Observe("y", mc.Mixture(components, weight, mc.Normal(mu, sigma)), m.Data("y", rows))
}
