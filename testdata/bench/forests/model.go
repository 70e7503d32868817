package forests

import "github.com/mcgen-dev/mcgen/ir/mc"

// Forests is a Dirichlet-multinomial regression of the trees of each species in a plot on its altitude.
func Forests(m *mc.Model) {
	plots, species := m.Dim("N"), m.Dim("K")
	trees := m.IntData("trees", plots, species)

	base := m.Param("base", mc.ZeroSumNormal(2), species)
	slope := m.Param("slope", mc.ZeroSumNormal(1), species)
	precision := m.Param("precision", mc.LogNormal(2, 1))

	alpha := precision.Mul(mc.Softmax(base.Add(slope.Mul(m.Data("altitude", plots))), species))
	m.Observe("trees", mc.DirichletMultinomial(mc.Sum(trees, species), alpha), trees)
}
