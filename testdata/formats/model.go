package model

import "github.com/mcgen-dev/mcgen/ir/mc"

// Groups has an intercept that trades off against its group effects, which gives a chain sweeps to save.
func Groups(m *mc.Model) {
	rows, groups := m.Dim("N"), m.Dim("J")
	group := m.Factor("group", groups, rows)
	intercept := m.Param("intercept", mc.Normal(0, 5))
	effect := m.Param("effect", mc.Normal(0, m.Param("spread", mc.HalfNormal(1))), groups)
	m.Observe("y", mc.Normal(intercept.Add(effect.At(group)), 1), m.Data("y", rows))
}
