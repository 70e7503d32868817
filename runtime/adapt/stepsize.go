package adapt

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
)

// Under a metric that fits at all, a step outside these bounds is of no use.
const (
	smallestStep = 1e-14
	largestStep  = 1e4
)

const (
	// longestRotation spreads four points over half an orbit. With longer steps a tree's jumps
	// come near half a period or a whole one, and leave the distance from the mode as it was.
	longestRotation = 1.25
	// turnAccept is the least target for turns, where a rejection costs the whole trajectory.
	turnAccept = 0.93
)

// A stepTuner finds the step size of a given mean acceptance by stochastic
// approximation (Robbins and Monro 1951). Unlike dual averaging it does not
// swing widely, so warm-up is spared the long trajectories of tiny steps.
type stepTuner struct {
	size   float64
	target float64
	age    int // updates that the size rests on
}

// update moves log size by gain·(accept − target). Near the target, acceptance
// falls by about 2.5·(1 − target) per unit of log size, and the best gain is the
// inverse of that slope over the age.
func (s *stepTuner) update(accept float64, orbit dynamics.Orbit) {
	if math.IsNaN(accept) {
		accept = 0
	}
	s.age++
	target := s.target
	if orbit.Turn > 0 {
		target = max(target, turnAccept)
	}
	slope := min(0.5, 2.5*(1-target))
	s.scale(math.Exp(max(-1, (accept-target)/slope/float64(s.age+1))))
	if orbit.Whitened {
		s.size = min(s.size, longestRotation)
	}
}

func (s *stepTuner) scale(factor float64) {
	s.size = min(max(s.size*factor, smallestStep), largestStep)
}

// search doubles or halves the size until one leapfrog step from p raises the
// energy by just under 1.
func (s *stepTuner) search(system *dynamics.System, p, trial *dynamics.Point) {
	system.Launch(p)
	acceptable := func(size float64) bool {
		system.Leapfrog(trial, p, size)
		return trial.Energy-p.Energy < 1
	}
	s.age = 0
	if acceptable(s.size) {
		for s.size < 1 && acceptable(2*s.size) {
			s.scale(2)
		}
		return
	}
	for s.scale(0.5); s.size > smallestStep && !acceptable(s.size); {
		s.scale(0.5)
	}
}
