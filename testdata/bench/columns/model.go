// Package columns is a model whose rows could merge, were any equal.
package columns

import "github.com/mcgen-dev/mcgen/ir/mc"

// Columns is a logistic regression on three columns of a table.
func Columns(m *mc.Model) {
	rows := m.Dim("N")
	eta := m.Param("alpha", mc.Normal(0, 5))
	for _, name := range []string{"u", "v", "w"} {
		eta = eta.Add(m.Param("beta_"+name, mc.Normal(0, 5)).Mul(m.Data(name, rows)))
	}
	m.Observe("y", mc.BernoulliLogit(eta), m.IntData("y", rows))
}
