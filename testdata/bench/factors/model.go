package factors

import "github.com/mcgen-dev/mcgen/ir/mc"

// Factors is a factor analysis with the scores integrated out. The loadings are
// lower triangular, which identifies them up to the sign of each column.
func Factors(m *mc.Model) {
	people, tests := m.Dim("N"), m.Dim("P")
	factors := m.Dim("F")

	mu := m.Param("mu", mc.Normal(0, 5), tests)
	loading := m.ParamIf(mc.Ge(tests.Pos(), factors.Pos()), "loading", mc.Normal(0, 1), tests, factors)
	psi := m.Param("psi", mc.Gamma(4, 4), tests)

	shared := mc.Sum(mc.Outer(loading, loading, tests), factors)
	sigma := m.Deterministic("Sigma", shared.Add(mc.Square(psi).Mul(mc.Identity(tests))))
	m.Observe("y", mc.MvNormal(mu, sigma), m.Data("y", people, tests))
}
