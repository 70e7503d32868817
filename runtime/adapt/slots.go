package adapt

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// Slots is the warm-up of a system that moves only some entries of the unconstrained
// vector at a time. It learns a scale for each entry, or slot, from the transitions
// in which that is active, and a step size that it divides by the fourth root of
// their number, which keeps acceptance level (Beskos et al. 2013).
type Slots struct {
	slots  []slot
	groups []target.Span
	step   stepTuner
	packed []float64 // the active scales
	trial  *dynamics.Point

	iteration, nextUpdate, finalStart, end int
	guessed, searched                      bool
}

type slot struct {
	scale float64
	// Sums of squares since the last fit, and when that was.
	jumps, gradients float64
	count, fitted    int
}

// NewSlots starts a warm-up of so many iterations. A slot that is seldom active gets
// the typical scale of the others in its group.
func NewSlots(dim int, groups []target.Span, length int, targetAccept float64) *Slots {
	return &Slots{
		slots: slices.Repeat([]slot{{scale: 1}}, dim), groups: groups, step: stepTuner{size: 0.25, target: targetAccept},
		packed: make([]float64, dim), trial: dynamics.NewPoint(dim),
		nextUpdate: firstUpdate, finalStart: length - length/5, end: length,
	}
}

// Prepare sets the metric for the active slots, and returns the pace of a transition from the
// evaluated point p. The first time, if there is a warm-up, it may move p uphill.
func (s *Slots) Prepare(system *dynamics.System, p *dynamics.Point, active []int) dynamics.Pace {
	scales := s.packed[:len(active)]
	s.trial.Resize(len(active))
	if !s.guessed && s.iteration < s.end {
		system.Resize(dynamics.Metric{Scale: scales})
		climb(system, p, s.trial)
		for k, i := range active {
			s.slots[i].scale = 1 / math.Sqrt(min(max(math.Abs(p.Gradient[k]), 1), scaleLimit))
		}
	}
	for k, i := range active {
		scales[k] = s.slots[i].scale
	}
	system.Resize(dynamics.Metric{Scale: scales})
	root := math.Sqrt(math.Sqrt(float64(len(active))))
	if !s.searched {
		s.step.search(system, p, s.trial)
		s.step.scale(root)
	}
	s.guessed, s.searched = true, true
	pace := dynamics.Pace{StepSize: s.step.size / root}
	if s.iteration < min(roughLength, s.end/2) {
		pace.RoughDepth = roughDepth + s.iteration/deepenEvery
	}
	return pace
}

// Learn takes in a transition to p from a whole unconstrained vector. After warm-up it does nothing.
func (s *Slots) Learn(from []float64, p *dynamics.Point, active []int, stats dynamics.Stats) {
	if s.iteration >= s.end {
		return
	}
	if s.iteration < roughLength {
		s.step.age = min(s.step.age, 1)
	}
	s.step.update(stats.AcceptStat, dynamics.Orbit{})
	if !stats.Moved {
		return
	}
	for k, i := range active {
		slot, jump := &s.slots[i], p.Position[k]-from[i]
		slot.jumps, slot.gradients, slot.count = slot.jumps+jump*jump, slot.gradients+p.Gradient[k]*p.Gradient[k], slot.count+1
	}
}

// Advance ends an iteration, which may have had any number of transitions.
func (s *Slots) Advance() {
	const keptAge, lastSearch = 4, 2 * roughLength
	s.iteration++
	if s.iteration > s.finalStart || s.iteration < s.nextUpdate && s.iteration != s.finalStart {
		return
	}
	s.nextUpdate = max(s.iteration+firstUpdate, int(updateGrowth*float64(s.iteration)))
	if float64(s.nextUpdate)*updateGrowth > float64(s.finalStart) {
		s.nextUpdate = s.finalStart
	}
	for _, group := range s.groups {
		s.fit(s.slots[group.Start:group.End])
	}
	s.step.age, s.searched = min(s.step.age, keptAge), s.searched && s.iteration > lastSearch
}

// fit minimises the Fisher divergence, as the other metrics do. Half the mean squared jump
// stands for the variance: unlike that of the draws, it leaves out what other steps change.
func (s *Slots) fit(group []slot) {
	const leastCount, staleAfter = 4, 10
	logSum, count := 0.0, 0.0
	for i := range group {
		slot := &group[i]
		if slot.count < leastCount {
			continue
		}
		if scale := math.Sqrt(math.Sqrt(slot.jumps / 2 / slot.gradients)); scale > 0 && finite(scale) {
			slot.scale, slot.fitted = scale, s.iteration
			logSum, count = logSum+math.Log(scale), count+1
		}
		slot.jumps, slot.gradients, slot.count = 0, 0, 0
	}
	for i := range group {
		if count > 0 && group[i].fitted*staleAfter < s.iteration {
			group[i].scale = math.Exp(logSum / count)
		}
	}
}
