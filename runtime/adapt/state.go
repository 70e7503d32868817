package adapt

import (
	"cmp"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/internal/tape"
)

// Blank returns a warm-up for Sync to play into. New, unlike it, evaluates the density and draws random numbers.
func Blank(system *dynamics.System, config Config) *Warmup {
	config.Scratch = cmp.Or(config.Scratch, new(Scratch))
	return &Warmup{
		learner: metricLearner{Config: config, dim: system.Dim(), random: system.Rand},
		system:  system, trial: dynamics.NewPoint(system.Dim()),
	}
}

// Sync records or plays all that the warm-up has learned and planned, between two transitions.
func (w *Warmup) Sync(t *tape.Tape) {
	w.step.sync(t)
	w.window.sync(t, w.system.Dim())
	tape.Counts(t, &w.iteration, &w.roughEnd, &w.nextUpdate, &w.finalStart, &w.end, &w.unmoved)
	tape.Counts(t, &w.evaluations)
	t.Bools(&w.automatic)
	t.Floats(&w.misfit)
	w.orbit.Sync(t)
	tape.List(t, &w.logProbs, func(x *float64) { t.Floats(x) })
	t.Require(w.end <= max(w.learner.Length, MaxAutomaticLength))
}

func (s *stepTuner) sync(t *tape.Tape) {
	t.Floats(&s.size, &s.target)
	tape.Counts(t, &s.age)
}

func (w *window) sync(t *tape.Tape, dim int) {
	row := func(row *[]float64) { t.Slice(row, dim) }
	tape.List(t, &w.positions, row)
	tape.List(t, &w.gradients, row)
	t.Require(len(w.positions) == len(w.gradients))
}

// Sync records or plays all that the warm-up has learned and planned, between two iterations.
func (s *Slots) Sync(t *tape.Tape) {
	s.step.sync(t)
	tape.Counts(t, &s.iteration, &s.nextUpdate)
	t.Bools(&s.guessed, &s.searched)
	for i := range s.slots {
		slot := &s.slots[i]
		t.Floats(&slot.scale, &slot.jumps, &slot.gradients)
		tape.Counts(t, &slot.count, &slot.fitted)
	}
}
