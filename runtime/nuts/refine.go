package nuts

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
)

const (
	// stepTolerance is the change in energy over one step beyond which it is retaken.
	stepTolerance = 3.0
	// maxHalvings bounds how finely a step is cut.
	maxHalvings = 6
)

// advance sets leaf one step after from, in the fewest 1, 2, 4, … leapfrog steps
// that conserve energy. It reports false if the step diverged, or if the way
// back would take fewer steps, since the move is then not its own inverse.
func (k *Kernel) advance(leaf, from *dynamics.Point, step float64) bool {
	k.leaves++
	k.step(leaf, from, step)
	halvings := 0
	for k.mayRefine && halvings < maxHalvings && !conserved(leaf, from) {
		halvings++
		k.refined = true
		k.integrate(leaf, from, step, halvings)
	}
	if !(leaf.Energy-k.startEnergy <= dynamics.DivergentError) {
		k.divergent = true
		return false
	}
	for coarser := range halvings {
		if k.integrate(k.retraced, leaf, -step, coarser); conserved(k.retraced, leaf) {
			return false
		}
	}
	if halvings > 0 {
		// The step size should not take credit for a step that had to be cut.
		k.acceptSum -= dynamics.AcceptProbability(k.startEnergy - leaf.Energy)
	}
	return true
}

func (k *Kernel) step(to, from *dynamics.Point, step float64) {
	if k.rotates {
		k.system.Rotate(to, from, step)
	} else {
		k.system.Leapfrog(to, from, step)
	}
}

func conserved(a, b *dynamics.Point) bool { return math.Abs(a.Energy-b.Energy) <= stepTolerance }

// integrate covers step in 2^halvings leapfrog steps, or stops on leaving the support.
func (k *Kernel) integrate(to, from *dynamics.Point, step float64, halvings int) {
	parts := 1 << halvings
	for range parts {
		k.step(to, from, step/float64(parts))
		if math.IsInf(to.Energy, 1) {
			return
		}
		from = to
	}
}
