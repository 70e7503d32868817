// Package serving holds the models whose tests show that a long-lived service can rely on the
// runtime. Each has a term in plain Go, through which a test sees every evaluation.
package serving

import "github.com/mcgen-dev/mcgen/ir/mc"

//go:generate go tool mcgen model.go

// Grouped has effects whose centring is tuned, and rows that threads can share.
func Grouped(m *mc.Model) {
	rows, groups := m.Dim("N"), m.Dim("J")
	mu := m.Param("mu", mc.Normal(0, 2))
	alpha := m.Param("alpha", mc.Normal(0, m.Param("tau", mc.HalfNormal(1))), groups)
	m.External("hook", mu)
	m.Observe("y", mc.Cauchy(mu.Add(alpha.At(m.Factor("group", groups, rows))), 1), m.Data("y", rows))
}

// Switching has single-site steps and two moves, all of which call the hook.
func Switching(m *mc.Model) {
	rows := m.Dim("N")
	mu := m.Param("mu", mc.Normal(0, 2))
	on := m.Param("on", mc.Bernoulli(0.5), rows)
	m.External("hook", mu, on)
	m.Observe("y", mc.Normal(mu.Mul(on), 1), m.Data("y", rows))
	m.RandomWalk(mu)
	m.Move("mirror", func(mv *mc.Move) { mv.Set(mu, mu.Neg()) })
}

// Declared has arrays that no data backs, and a term that binding evaluates.
func Declared(m *mc.Model) {
	m.Param("cells", mc.Normal(0, 1), m.Dim("A"), m.Dim("B"), m.Dim("C"))
	m.External("hook", m.Data("x"))
}
