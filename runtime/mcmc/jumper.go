package mcmc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/adapt"
	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/internal/guard"
	"github.com/mcgen-dev/mcgen/runtime/internal/sites"
	"github.com/mcgen-dev/mcgen/runtime/jump"
	"github.com/mcgen-dev/mcgen/runtime/schedule"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// scheduled reports whether a fit goes by a schedule, and not by one kernel alone.
func scheduled(model target.Model, options Options) bool {
	_, jumps := model.Evaluator().(jump.Evaluator)
	return jumps || !options.Schedule.IsDefault()
}

// withScheduledDefaults aims higher than usual, since one step size has to serve every discrete state.
func (o Options) withScheduledDefaults() Options {
	if o.Sampler != HMC {
		o.TargetAccept = cmp.Or(o.TargetAccept, 0.85)
	}
	return o
}

// validateScheduled refuses the options that need a fixed set of continuous parameters.
func (o Options) validateScheduled() error {
	const reason = "with discrete parameters, moves or a schedule"
	switch {
	case o.Tuning != nil:
		return errors.New("a tuning cannot be reused " + reason + "; start from an earlier draw with initial values instead")
	case o.Metric == LowRankMetric, o.Metric == DenseMetric:
		return fmt.Errorf("the metric is diagonal %s, and cannot be %s", reason, o.Metric)
	}
	return nil
}

// A jumper advances one chain by a schedule. Its runner's point is the state's
// unconstrained vector, and its runner has no kernel.
type jumper struct {
	*runner
	state   *sites.State
	steps   steps
	iterate schedule.Action

	smooth    []float64 // 1 for each entry of the point that gradients move
	converted int64     // the version of the state that the point is of
	scored    int64     // and the one that latest.LogProb is of
	latest    Stats     // since the last draw

	logDensity float64 // of the state that was last saved or restored
}

func runScheduledChain(ctx context.Context, model target.Model, options Options, id int, record *Chain) (err error) {
	defer guard.CatchPanic(&err)
	evaluator, err := sites.EvaluatorOf(model)
	if err != nil {
		return err
	}
	stream := dynamics.NewStream(options.Seed, id)
	random := rand.New(stream)
	j := &jumper{
		runner: &runner{
			ctx: ctx, model: model, options: options, id: id, record: record, stream: stream, frame: newFrame(model, evaluator),
			system: dynamics.NewSystem(ctx, evaluator, model.Dim(), random), point: dynamics.NewPoint(model.Dim()),
		},
		state: sites.New(model, evaluator, random), smooth: make([]float64, model.Dim()),
	}
	defer j.report()
	if err := j.compile(); err != nil {
		return err
	}
	restored, err := j.restore(j.syncState, j.savedDensity)
	if err == nil && !restored {
		err = j.start()
	}
	if err == nil && j.made == 0 {
		err = j.warmUp()
	}
	if err != nil {
		return err
	}
	return j.sample()
}

func (o Options) scheduledWarmup() int { return max(0, cmp.Or(o.Warmup, adapt.MaxAutomaticLength)) }

// convert brings the point up to date with the state.
func (j *jumper) convert() {
	if j.converted != j.state.Version {
		j.state.Unconstrain(j.point.Position, j.smooth)
		j.converted = j.state.Version
	}
}

// start takes the best of some random states, as searchForStart does.
func (j *jumper) start() error {
	q, best, bestDensity, found := j.point.Position, []float64(nil), 0.0, 0
	outside := -1
	for try := 0; try < startsTried && found < startsCompared && j.ctx.Err() == nil; try++ {
		j.scatter(q, try)
		j.state.Start(q, j.options.Init)
		outside = j.state.Unconstrain(q, j.smooth)
		density := j.state.LogDensity()
		j.system.Evaluate(j.point)
		for i, smooth := range j.smooth {
			if smooth == 0 {
				j.point.Gradient[i] = 0
			}
		}
		if outside >= 0 || notFinite(density) || notFinite(j.point.LogProb) || slices.ContainsFunc(j.point.Gradient, notFinite) {
			continue
		}
		if found++; best == nil || density > bestDensity {
			best, bestDensity = j.state.Snapshot(), density
		}
	}
	switch {
	case j.ctx.Err() != nil:
		return j.ctx.Err()
	case best == nil && outside >= 0 && len(j.options.Init) > 0:
		return outsideSupport(j.model.Variables(), outside)
	case best == nil:
		return j.noStart()
	}
	given := map[string][]float64{}
	for _, v := range j.state.Parameters() {
		given[v.Name] = v.Row.Of(best)
	}
	j.state.Start(q, given)
	return nil
}

func (j *jumper) warmUp() error {
	j.state.Tuning, j.state.Checking = true, true
	for j.record.Warmup < j.options.scheduledWarmup() {
		if err := j.iterate(); err != nil {
			return err
		}
		j.meter().countWarmup()
		for _, g := range j.steps.gliders {
			g.warmup.Advance()
		}
		j.convert()
		if err := j.checkRunaway(horizon); err != nil {
			return err
		}
		j.record.Warmup++
		if err := j.checkpoint(); err != nil {
			return err
		}
	}
	j.state.Tuning = false
	j.steps.resetTallies()
	j.state.ResetChanges()
	return nil
}

func (j *jumper) sample() error {
	const leastChecked = 200 // iterations, however short the warm-up
	record, recorder := j.record, j.newRecorder(true)
	if err := j.replay(recorder); err != nil {
		return err
	}
	iteration := record.Warmup + record.Made*j.options.Thin
	for record.Made < j.options.Draws {
		j.latest, j.scored = Stats{}, 0
		version := j.state.Version
		for range j.options.Thin {
			j.state.Checking = iteration < leastChecked
			iteration++
			if err := j.iterate(); err != nil {
				return err
			}
		}
		if j.convert(); j.scored != j.state.Version {
			j.latest.LogProb = j.frame.evaluator.LogProb(j.point.Position)
		}
		j.latest.Moved = version != j.state.Version
		j.state.Row(j.point.Position, j.frame.row)
		if err := recorder.add(j.frame.row, j.latest); err != nil {
			return err
		}
		if err := j.checkpoint(); err != nil {
			return err
		}
	}
	return j.checkRunaway(horizon)
}

// report completes the record.
func (j *jumper) report() {
	j.record.Gradients = j.system.Evaluations
	for _, g := range j.steps.gliders {
		j.record.Gradients += g.system.Evaluations
	}
	if len(j.record.Stats) == 0 {
		return
	}
	for _, t := range j.steps.tallies {
		j.record.Steps = append(j.record.Steps, StepCount{Name: t.name, Move: t.move, Proposed: t.Proposed, Accepted: t.Accepted})
	}
	for i, v := range j.state.Parameters() {
		if j.state.Frozen(i) {
			j.record.Frozen = append(j.record.Frozen, v.Name)
		}
	}
}
