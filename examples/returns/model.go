// Package returns is a stochastic volatility model, whose latent series is written centred.
// Its data are simulated, with mu = -1, phi = 0.95 and sigma = 0.25.
package returns

import (
	"math"

	"github.com/mcgen-dev/mcgen/ir/mc"
)

//go:generate go tool mcgen model.go

// Returns is a stochastic volatility model with Student-t errors.
func Returns(m *mc.Model) {
	days := m.Dim("T")

	mu := m.Param("mu", mc.Normal(0, 5))
	phi := m.Param("phi", mc.Beta(20, 1.5))
	sigma := m.Param("sigma", mc.HalfNormal(0.5))
	nu := m.Param("nu", mc.Gamma(2, 0.1).Truncated(2, math.Inf(1)))
	h := m.Param("h", mc.AR1(mu, phi, sigma), days)

	m.Observe("y", mc.StudentT(nu, 0, mc.Exp(h.Div(2))), m.Data("y", days))
}
