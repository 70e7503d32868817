package adapt

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
)

// climb brings p in from far outside the posterior's mass, where energies are so
// large that any trajectory's error dwarfs the acceptance test.
//
// It is Rprop (Riedmiller and Braun 1993), which follows only the gradient's signs
// and so is not thrown by cliffs. It stops once a step would gain no more than ten
// times the dimension: the mode is not the goal, and may be the neck of a funnel.
func climb(system *dynamics.System, p, trial *dynamics.Point) {
	const mostSteps, firstStride, grow, shrink = 200, 0.5, 1.5, 0.5
	strides := slices.Repeat([]float64{firstStride}, system.Dim())
	worthwhile := 10 * float64(system.Dim()+10)
	for range mostSteps {
		promised := 0.0
		for i, g := range p.Gradient {
			trial.Position[i] = p.Position[i] + math.Copysign(strides[i], g)
			promised += strides[i] * math.Abs(g)
		}
		if promised < worthwhile {
			return
		}
		system.Evaluate(trial)
		better := trial.LogProb > p.LogProb && finite(trial.LogProb) && allFinite(trial.Gradient)
		for i, g := range p.Gradient {
			if better && g*trial.Gradient[i] > 0 {
				strides[i] *= grow
			} else {
				strides[i] *= shrink
			}
		}
		if better {
			p.MoveTo(trial)
		}
	}
}
