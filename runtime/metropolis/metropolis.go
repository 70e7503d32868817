// Package metropolis is random-walk Metropolis, for densities without useful gradients.
package metropolis

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// A Kernel proposes normal steps whose covariance is the system's metric times
// the squared step size. It does not allocate.
type Kernel struct {
	system    *dynamics.System
	proposals int
	proposal  *dynamics.Point
}

// New returns a kernel. A random walk needs about 3·dim proposals for one
// effective draw, so each transition makes 4 + 2·dim of them, up to 200.
func New(system *dynamics.System) *Kernel {
	return &Kernel{system: system, proposals: min(4+2*system.Dim(), 200), proposal: dynamics.NewPoint(system.Dim())}
}

// Transition implements dynamics.Kernel. It leaves the gradient of p meaningless.
func (k *Kernel) Transition(p *dynamics.Point, pace dynamics.Pace) dynamics.Stats {
	stats := dynamics.Stats{StepSize: pace.StepSize, Steps: k.proposals}
	for range k.proposals {
		k.system.DrawVelocity(k.proposal)
		vec.AddScaled(k.proposal.Position, p.Position, pace.StepSize, k.proposal.Velocity)
		k.system.EvaluateValue(k.proposal)
		if math.IsInf(k.proposal.LogProb, 0) {
			continue
		}
		accept := dynamics.AcceptProbability(k.proposal.LogProb - p.LogProb)
		stats.AcceptStat += accept
		if k.system.Rand.Float64() < accept {
			p.MoveTo(k.proposal)
			stats.Moved = true
		}
	}
	stats.AcceptStat /= float64(k.proposals)
	stats.LogProb, stats.Energy = p.LogProb, -p.LogProb
	return stats
}
