package mcmc

import (
	"github.com/mcgen-dev/mcgen/runtime/adapt"
	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/internal/sites"
	"github.com/mcgen-dev/mcgen/runtime/internal/tape"
)

// This file lists all that a chain carries from one iteration to the next.
// What it leaves out must be scratch, or a function of what it lists.

func (r *runner) syncState(t *tape.Tape) {
	r.system.Sync(t)
	r.point.Sync(t)
	if t.If(r.warmup != nil) {
		if t.Playing() {
			r.warmup = adapt.Blank(r.system, r.warmupConfig())
		}
		t.Require(r.made == 0)
		t.Index(&r.attempt, warmupAttempts)
		r.warmup.Sync(t)
		return
	}
	t.Require(r.made > 0)
	t.Floats(&r.tuning.StepSize, &r.tuning.TargetAccept)
	r.tuning.Orbit.Sync(t)
	r.tuning.Metric, r.tuning.Centring = r.system.Metric(), r.system.Centring
	tape.List(t, &r.record.Impossible, func(term *ImpossibleTerm) {
		t.Strings(&term.Name, &term.Source)
		tape.Counts(t, &term.Count)
	})
	r.syncRidges(t)
}

// syncRidges keeps the ridges, since a search at another point would find them with other rounding.
func (r *runner) syncRidges(t *tape.Tape) {
	var ridges []ridge
	if s, ok := r.kernel.(*sweeper); ok {
		ridges = s.ridges
	}
	dim := r.model.Dim()
	tape.List(t, &ridges, func(ridge *ridge) {
		t.Index(&ridge.batch.End, dim+1)
		t.Index(&ridge.batch.Start, ridge.batch.End)
		t.Index(&ridge.intercept, dim)
		t.Index(&ridge.scale, dim)
		t.Floats(&ridge.sign, &ridge.slope)
		t.Require(r.system.Centring != nil)
	})
	if t.Playing() && len(ridges) > 0 {
		s := newSweeper(r.kernel, r.system, r.frame)
		s.ridges, s.stretches = ridges, make([]float64, len(ridges))
		r.kernel = s
	}
}

func (r *runner) savedDensity() (saved, now float64) {
	p := dynamics.NewPoint(r.model.Dim())
	p.MoveTo(r.point)
	evaluations := r.system.Evaluations
	r.usable(p) // evaluates it as the sampler does: an ODE is solved in other steps if the gradient is left out
	r.system.Evaluations = evaluations
	return r.point.LogProb, p.LogProb
}

func (j *jumper) syncState(t *tape.Tape) {
	var saved sites.Saved
	if t.Recording() {
		saved, j.logDensity = j.state.Save(), j.state.LogDensity()
	}
	syncSites(t, &saved)
	if t.Playing() {
		t.Require(j.state.Restore(saved) == nil)
	}
	t.Floats(&j.logDensity)
	t.Array(j.point.Position)
	t.Array(j.smooth)
	tape.Counts(t, &j.converted, &j.system.Evaluations)
	for _, tally := range j.steps.tallies {
		tape.Counts(t, &tally.Proposed, &tally.Accepted)
	}
	for _, g := range j.steps.gliders {
		g.sync(t)
	}
}

func (j *jumper) savedDensity() (saved, now float64) { return j.logDensity, j.state.LogDensity() }

func syncSites(t *tape.Tape, saved *sites.Saved) {
	size := func(size *sites.StepSize) { t.Floats(&size.Size, &size.Age) }
	tape.Counts(t, &saved.Version)
	tape.List(t, &saved.Values, func(x *float64) { t.Floats(x) })
	tape.List(t, &saved.Changed, func(changed *bool) { t.Bools(changed) })
	tape.List(t, &saved.Moves, func(move *sites.SavedMove) {
		size(&move.Scale)
		tape.Counts(t, &move.Checks, &move.Unchecked)
	})
	tape.List(t, &saved.Sweeps, func(sizes *[]sites.StepSize) { tape.List(t, sizes, size) })
}

// sync keeps the point only if the next step would not refresh it.
func (g *glider) sync(t *tape.Tape) {
	g.warmup.Sync(t)
	tape.Counts(t, &g.system.Evaluations)
	version, packing := g.jumper.state.Version, g.packing
	if !t.If(g.version == version) {
		g.version = -1
		return
	}
	g.version = version
	dim := len(packing.q)
	t.Array(packing.q)
	tape.List(t, &packing.active, func(i *int) { t.Index(i, dim) })
	if t.Require(len(packing.active) > 0 && len(packing.active) <= dim); t.Playing() {
		g.point.Resize(len(packing.active))
		g.kernel.Resize(len(packing.active))
	}
	g.point.Sync(t)
}
