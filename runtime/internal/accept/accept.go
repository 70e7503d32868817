// Package accept is what every kind of involutive move shares: the acceptance
// ratio, the determinant in it, and the test that a move undoes itself.
package accept

import (
	"math"
	"math/rand/v2"
)

// A Ratio holds the logs of the factors of a Metropolis-Hastings ratio, for a
// move from (x, u) to (x′, u′) (Green 1995; Cusumano-Towner, Lew and Mansinghka 2020).
type Ratio struct {
	Density  float64 // p(x′)/p(x)
	Forward  float64 // q(u; x)
	Reverse  float64 // q(u′; x′)
	Jacobian float64 // |det ∂(x′, u′)/∂(x, u)|
	Fresh    float64 // the priors, at x′, of the sites drawn from them
	Dropped  float64 // the priors, at x, of the sites that the reverse move would draw
}

// Log is the log of the ratio. It is -Inf unless every factor is finite.
func (r *Ratio) Log() float64 {
	sum := r.Density + (r.Reverse - r.Forward) + r.Jacobian + (r.Dropped - r.Fresh)
	if !Finite(sum) {
		return math.Inf(-1)
	}
	return sum
}

// Decide accepts with probability min(1, ratio).
func (r *Ratio) Decide(random *rand.Rand) bool {
	log := r.Log()
	return log >= 0 || random.ExpFloat64() > -log
}

// Finite reports whether x is neither infinite nor NaN.
func Finite(x float64) bool { return x-x == 0 }

// A Tally counts a step's proposals, and those that were accepted.
type Tally struct{ Proposed, Accepted int64 }

// Count adds a proposal.
func (t *Tally) Count(accepted bool) {
	t.Proposed++
	if accepted {
		t.Accepted++
	}
}
