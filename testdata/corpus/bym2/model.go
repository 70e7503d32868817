// Package bym2 holds the posteriordb posterior traffic_accident_nyc-bym2_offset_only.
package bym2

import "github.com/mcgen-dev/mcgen/ir/mc"

// BYM2 gives the injury count of each tract a spatial and an unstructured effect.
func BYM2(m *mc.Model) {
	tracts, edges := m.Dim("N"), m.Dim("N_edges")
	node1, node2 := m.Index1("node1", tracts, edges), m.Index1("node2", tracts, edges)

	beta0 := m.Param("beta0", mc.Normal(0, 1))
	sigma := m.Param("sigma", mc.HalfNormal(1))
	rho := m.Param("rho", mc.Beta(0.5, 0.5))
	theta := m.Param("theta", mc.Normal(0, 1), tracts)
	phi := m.Param("phi", mc.Flat(), tracts)
	m.Potential("neighbours", mc.Square(phi.At(node1).Sub(phi.At(node2))).Mul(-0.5))
	m.Potential("sum_to_zero", mc.Square(mc.Sum(phi).Div(tracts.Size().Mul(0.001))).Mul(-0.5))

	effect := mc.Sqrt(mc.Sub(1, rho)).Mul(theta).Add(mc.Sqrt(rho.Div(m.Data("scaling_factor"))).Mul(phi))
	eta := mc.Add(mc.Log(m.Data("E", tracts)), beta0, sigma.Mul(effect))
	m.Observe("y", mc.PoissonLog(eta), m.IntData("y", tracts))
}
