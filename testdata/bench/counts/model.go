// Package counts is written with no thought for speed.
package counts

import "github.com/mcgen-dev/mcgen/ir/mc"

// Counts is a multilevel negative-binomial regression with an exposure.
func Counts(m *mc.Model) {
	visits, clinics := m.Dim("N"), m.Dim("J")
	clinic := m.Index1("clinic", clinics, visits)
	base, tau := m.Param("base", mc.Normal(0, 2)), m.Param("tau", mc.HalfNormal(1))
	level := m.Param("level", mc.Normal(base, tau), clinics)
	beta, phi := m.Param("beta", mc.Normal(0, 1)), m.Param("phi", mc.Gamma(2, 0.1))

	rate := mc.Exp(level.At(clinic)).Mul(mc.Exp(beta.Mul(m.Data("x", visits))))
	m.Observe("y", mc.NegBinomial(rate.Mul(m.Data("exposure", visits)), phi), m.IntData("y", visits))
}
