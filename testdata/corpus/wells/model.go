// Package wells holds the posteriordb posterior wells_data-wells_dae_inter_model.
package wells

import "github.com/mcgen-dev/mcgen/ir/mc"

// Wells is a logistic regression, with interactions, of whether households switched wells.
func Wells(m *mc.Model) {
	households, terms := m.Dim("N"), m.DimOf("terms", 6)
	centred := func(name string) mc.Expr {
		x := m.Data(name, households)
		return x.Sub(mc.Mean(x))
	}
	d, a, e := centred("dist").Div(100), centred("arsenic"), centred("educ").Div(4)
	x := mc.Stack(terms, d, a, e, d.Mul(a), d.Mul(e), a.Mul(e))

	alpha := m.Param("alpha", mc.Flat())
	beta := m.Param("beta", mc.Flat(), terms)
	m.Observe("switched", mc.BernoulliLogit(alpha.Add(mc.Dot(x, beta))), m.IntData("switched", households))
}
