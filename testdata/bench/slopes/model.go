// Package slopes is written with no thought for speed.
package slopes

import "github.com/mcgen-dev/mcgen/ir/mc"

// Slopes gives each subject three correlated coefficients, and the errors heavy tails.
func Slopes(m *mc.Model) {
	trials, subjects, terms := m.Dim("N"), m.Dim("J"), m.Dim("K")
	subject := m.Index1("subject", subjects, trials)
	mu, tau := m.Param("mu", mc.Normal(0, 5), terms), m.Param("tau", mc.Exponential(1), terms)
	l := m.Param("L", mc.LKJCholesky(2), terms, terms.Twin())
	b := m.Param("b", mc.MvNormalCholesky(mu, tau.Mul(l)), subjects, terms)
	sigma := m.Param("sigma", mc.Exponential(1))

	mean := mc.Sum(b.At(subject).Mul(m.Data("x", trials, terms)), terms)
	m.Observe("y", mc.StudentT(4, mean, sigma), m.Data("y", trials))
}
