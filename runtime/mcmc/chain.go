package mcmc

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/adapt"
	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/internal/guard"
	"github.com/mcgen-dev/mcgen/runtime/target"
	"github.com/mcgen-dev/mcgen/runtime/team"
)

// Stats describes the transition that led to a draw. Its LogProb is that of the
// model's Evaluator, whatever centring the chain chose.
type Stats = dynamics.Stats

// A Chain is the record of one chain. Its slices belong to the fit: do not modify them.
type Chain struct {
	// Rows holds the draws one after another, each laid out as the variables' Row spans say.
	Rows []float64
	// Stats has one entry for each draw. With thinning, its flags and Steps cover all
	// the iterations since the previous draw.
	Stats []Stats
	// Made counts the draws that sampling made, which Options.Store can put above len(Stats).
	Made int
	// Tuning is the step size and metric of the draws; Tuning.Metric.Diagonal()
	// gives the metric's diagonal. It is zero if the chain was cancelled in warm-up,
	// or has discrete parameters, moves or a schedule.
	Tuning ChainTuning
	// Warmup is the number of warm-up iterations, less those from starts that were given up.
	Warmup int
	// Gradients counts every evaluation of the density, from the search for a start onward.
	Gradients int64
	// Impossible counts divergences by the term that had zero density.
	Impossible []ImpossibleTerm
	// Steps has the counts of the moves and single-site steps.
	Steps []StepCount

	// Frozen names the discrete parameters that never changed.
	Frozen []string
}

// A PanicError is a panic in a model's code, caught so that it ends only the fit.
type PanicError = guard.PanicError

// A runner advances one chain. It shares nothing with the other chains, so its
// draws depend only on the model, the options and its id.
type runner struct {
	ctx     context.Context
	model   target.Model
	options Options
	id      int
	record  *Chain

	team    *team.Team // nil unless the rows are many enough to share among threads
	frame   *frame
	system  *dynamics.System
	kernel  dynamics.Kernel
	point   *dynamics.Point
	tuning  adapt.Tuning
	scratch adapt.Scratch
	stream  *rand.PCG // behind the system's Rand

	attempt int           // at a warm-up, from 0
	warmup  *adapt.Warmup // nil until a start is chosen, and once it is done
	keeping
}

// runChain fills in record as it goes, so that a cancelled chain keeps its draws.
func runChain(ctx context.Context, model target.Model, options Options, id int, record *Chain) (err error) {
	defer guard.CatchPanic(&err)
	r := newRunner(ctx, model, options, id, record)
	if r.team != nil {
		defer r.team.Close()
	}
	defer func() { record.Gradients = r.system.Evaluations }()
	if _, err := r.restore(r.syncState, r.savedDensity); err != nil {
		return err
	}
	if r.made == 0 {
		if err := r.tune(); err != nil {
			return err
		}
		r.kernel = withSweeps(r.kernel, r.system, r.frame, r.point)
	}
	return r.sample()
}

func newRunner(ctx context.Context, model target.Model, options Options, id int, record *Chain) *runner {
	evaluator := model.Evaluator()
	density, threads := evaluator, team.New(model, evaluator, options.threads(model))
	if threads != nil {
		density = threads
	}
	stream := dynamics.NewStream(options.Seed, id)
	r := &runner{
		ctx: ctx, model: model, options: options, id: id, record: record, team: threads, stream: stream,
		frame:  newFrame(model, evaluator),
		system: dynamics.NewSystem(ctx, density, model.Dim(), rand.New(stream)),
		point:  dynamics.NewPoint(model.Dim()),
	}
	r.kernel = samplers[options.Sampler].kernel(r.system, options)
	return r
}

func (r *runner) sample() error {
	record, recorder := r.record, r.newRecorder(false)
	record.Tuning = ChainTuning{Tuning: r.tuning, Position: make([]float64, r.model.Dim())}
	r.frame.toOwn(record.Tuning.Position, r.system.Centring, r.point.Position)
	if err := r.replay(recorder); err != nil {
		return err
	}
	for record.Made < r.options.Draws {
		stats, err := r.nextDraw()
		if err != nil {
			return err
		}
		logJacobian := r.frame.toOwn(record.Tuning.Position, r.system.Centring, r.point.Position)
		stats.LogProb -= logJacobian
		r.frame.toRow(r.frame.row, record.Tuning.Position)
		if err := recorder.add(r.frame.row, stats); err != nil {
			return err
		}
		if err := r.checkpoint(); err != nil {
			return err
		}
	}
	return r.checkRunaway(horizon)
}

// nextDraw makes Thin transitions. A divergence in any of them counts.
func (r *runner) nextDraw() (Stats, error) {
	var draw Stats
	for range r.options.Thin {
		stats := r.kernel.Transition(r.point, r.tuning.Pace())
		if err := r.ctx.Err(); err != nil {
			return draw, err
		}
		r.blame(stats)
		draw = after(draw, stats)
	}
	return draw, nil
}

// after returns the statistics of the later transition, with the flags and steps of both.
func after(earlier, later Stats) Stats {
	later.Steps += earlier.Steps
	later.Refined = later.Refined || earlier.Refined
	later.Divergent = later.Divergent || earlier.Divergent
	later.Saturated = later.Saturated || earlier.Saturated
	later.Moved = later.Moved || earlier.Moved
	return later
}

const (
	horizon         = 1e30 // further out than any proper posterior plausibly reaches
	roundingHorizon = 1e13 // where rounding can halt a runaway chain before that
)

// checkRunaway fails if a coordinate is beyond the limit.
func (r *runner) checkRunaway(limit float64) error {
	i := slices.IndexFunc(r.point.Position, func(q float64) bool { return math.Abs(q) > limit })
	if i < 0 {
		return nil
	}
	return fmt.Errorf("%s ran off to infinity, so the posterior is probably improper: give it a proper prior, or data that bound it",
		freeName(r.model.Variables(), i))
}
