// Package election holds the posteriordb posterior election88-election88_full.
package election

import "github.com/mcgen-dev/mcgen/ir/mc"

// Election is a logistic regression of votes with five centred batches of group effects.
func Election(m *mc.Model) {
	people, terms := m.Dim("N"), m.DimOf("terms", 5)
	black, female := m.Data("black", people), m.Data("female", people)
	batch := func(name, grouping string) mc.Expr {
		groups := m.Dim("n_" + grouping)
		sigma := m.Param("sigma_"+name, mc.FlatOn(0, 100))
		return m.Param(name, mc.Normal(0, sigma), groups).At(m.Index1(grouping, groups, people))
	}

	effects := mc.Add(batch("a", "age"), batch("b", "edu"), batch("c", "age_edu"), batch("d", "state"), batch("e", "region_full"))
	beta := m.Param("beta", mc.Normal(0, 100), terms)
	x := mc.Stack(terms, 1, black, female, m.Data("v_prev_full", people), female.Mul(black))
	m.Observe("y", mc.BernoulliLogit(mc.Dot(x, beta).Add(effects)), m.IntData("y", people))
}
