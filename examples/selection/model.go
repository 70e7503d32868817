// Package selection is a regression that chooses its own predictors.
package selection

import "github.com/mcgen-dev/mcgen/ir/mc"

//go:generate go tool mcgen model.go

// Selection has a spike-and-slab prior: a predictor that is not included has no coefficient at all.
func Selection(m *mc.Model) {
	rows, predictors := m.Dim("N"), m.Dim("P")
	x := m.Data("X", rows, predictors)

	included := m.Param("included", mc.Bernoulli(m.Data("p_on")), predictors)
	slab := mc.Normal(m.Data("slab_mean", predictors), m.Data("slab_sd", predictors))
	b := m.ParamIf(included, "b", slab, predictors)

	m.Deterministic("size", mc.Sum(included))
	m.Observe("y", mc.Normal(mc.Dot(x, b), m.Data("sigma")), m.Data("y", rows))

	// A predictor enters with a small coefficient, which the data accept more often than one from the slab.
	m.Move("add_drop", func(mv *mc.Move) {
		j := mv.Aux("j", mc.DiscreteUniform(0, predictors.Size().Sub(1)))
		mv.Set(included, included.Replace(j, mc.Not(included.At(j))))
		mv.If(included.At(j), func() {
			mv.SetAux("new", b.At(j))
		}, func() {
			mv.Set(b, b.Replace(j, mv.Aux("new", mc.Normal(0, 0.6))))
		})
	})
}
