// Package hmm holds the posteriordb posterior hmm_example-hmm_example.
package hmm

import (
	"math"

	"github.com/mcgen-dev/mcgen/ir/mc"
)

// HMM is a hidden Markov model with two states and normal emissions of variance 1.
func HMM(m *mc.Model) {
	t, states := m.Dim("N"), m.DimOf("states", 2)
	to := states.Twin()

	theta1, theta2 := m.Param("theta1", mc.Dirichlet(1), to), m.Param("theta2", mc.Dirichlet(1), to)
	mu := m.Param("mu", mc.Normal(mc.Stack(states, 3, 10), 1).Truncated(0, math.Inf(1)).Ordered(states), states)
	emission := mc.Normal(mu, 1).LogProb(m.Data("y", t))
	m.Potential("y", mc.HiddenMarkov(t, states, 0.5, mc.Stack(states, theta1, theta2), emission).LogLik)
}
