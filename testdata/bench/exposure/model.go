package exposure

import "github.com/mcgen-dev/mcgen/ir/mc"

// Exposure is a logistic regression on an exposure that is only read with error, several times.
func Exposure(m *mc.Model) {
	people, repeats := m.Dim("N"), m.Dim("R")
	age := m.Data("age", people)
	vague := mc.Normal(0, 2)

	mu, slope := m.Param("mu", vague), m.Param("slope", vague)
	tau, sigma := m.Param("tau", mc.HalfNormal(1)), m.Param("sigma", mc.HalfNormal(1))
	exposure := m.Param("exposure", mc.Normal(mu.Add(slope.Mul(age)), tau), people)
	alpha, beta, gamma := m.Param("alpha", vague), m.Param("beta", vague), m.Param("gamma", vague)

	m.Observe("reading", mc.Normal(exposure, sigma), m.Data("reading", people, repeats))
	m.Observe("ill", mc.BernoulliLogit(alpha.Add(beta.Mul(exposure), gamma.Mul(age))), m.IntData("ill", people))
}
