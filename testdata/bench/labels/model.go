// Package labels is a model with a discrete parameter for each row.
package labels

import "github.com/mcgen-dev/mcgen/ir/mc"

// Labels is a mixture of normals that samples each point's component.
func Labels(m *mc.Model) {
	points, components := m.Dim("N"), m.Dim("K")
	w := m.Param("w", mc.Dirichlet(1), components)
	mu := m.Param("mu", mc.Normal(m.Data("centre", components), 1), components)
	sigma := m.Param("sigma", mc.HalfNormal(2))
	z := m.Param("z", mc.Categorical(w), points)
	m.Observe("y", mc.Normal(mu.At(z), sigma), m.Data("y", points))
}
