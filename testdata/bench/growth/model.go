package growth

import "github.com/mcgen-dev/mcgen/ir/mc"

// Growth gives each child an intercept and slopes, which are correlated.
func Growth(m *mc.Model) {
	visits, children, effects := m.Dim("N"), m.Dim("J"), m.Dim("K")
	child := m.Index1("child", children, visits)

	mu := m.Param("mu", mc.Normal(0, 5), effects)
	tau := m.Param("tau", mc.Exponential(1), effects)
	l := m.Param("L", mc.LKJCholesky(2), effects, effects.Twin())
	beta := m.Param("beta", mc.MvNormalCholesky(mu, tau.Mul(l)), children, effects)
	sigma := m.Param("sigma", mc.Exponential(1))

	m.Observe("y", mc.Normal(mc.Dot(m.Data("x", visits, effects), beta.At(child), effects), sigma), m.Data("y", visits))
}
