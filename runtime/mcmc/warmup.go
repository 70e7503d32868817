package mcmc

import (
	"errors"
	"fmt"
	"math"

	"github.com/mcgen-dev/mcgen/runtime/adapt"
	"github.com/mcgen-dev/mcgen/runtime/dynamics"
)

const (
	rivalStarts = 6
	pilotLength = 27 // iterations, enough to come down in some mode
)

// tune finds a start and warms up, starting over if the chain gets stuck.
func (r *runner) tune() error {
	const attempts = 5
	for attempt := range attempts {
		if err := r.start(attempt == 0); err != nil {
			return err
		}
		if err := r.warmUp(); !errors.Is(err, adapt.ErrStuck) {
			return err
		}
	}
	if err := r.checkRunaway(roundingHorizon); err != nil {
		return err
	}
	return fmt.Errorf("chain %d got stuck in warm-up %d times, last at %s: no step from there is accepted, however small. "+
		"The density may be infinite or discontinuous there, or its gradient wrong; check the priors, or give other initial values",
		r.id+1, attempts, r.describePoint())
}

func (r *runner) warmUp() error {
	best, err := r.runPilot()
	if err == nil && r.wantsRivals(best.warmup) {
		best, err = r.compete(best)
	}
	if err != nil {
		return err
	}
	err = r.advance(best.warmup, math.MaxInt)
	r.record.Warmup, r.tuning = best.warmup.Iterations(), best.warmup.Tuning()
	return err
}

// advance continues a warm-up until it is done or has had so many iterations.
func (r *runner) advance(warmup *adapt.Warmup, iterations int) error {
	for !warmup.Done() && warmup.Iterations() < iterations {
		stats := r.kernel.Transition(r.point, warmup.Pace())
		r.meter().countWarmup()
		if err := errors.Join(r.ctx.Err(), r.checkRunaway(horizon)); err != nil {
			return err
		}
		if err := warmup.Learn(r.point, stats); err != nil {
			return err
		}
	}
	return r.ctx.Err()
}

// A pilot is the beginning of a warm-up, from which it can be taken up again.
type pilot struct {
	warmup *adapt.Warmup
	tuning adapt.Tuning
	point  *dynamics.Point
}

// logMass is Laplace's estimate, up to a constant, for the mode that the pilot is
// in. Unlike the density alone, it does not favour the neck of a funnel.
func (p pilot) logMass() float64 { return p.point.LogProb + p.tuning.Metric.LogVolume() }

func (r *runner) runPilot() (pilot, error) {
	config := adapt.Config{
		Length: r.options.Warmup, Shape: adapt.Shape(r.options.Metric), TargetAccept: r.options.TargetAccept,
		GradientCost: math.Inf(1), NoGradient: r.options.Sampler == Metropolis, Tunable: r.frame.tunable,
	}
	if coster, ok := r.model.(Coster); ok {
		config.GradientCost = coster.GradientCost()
	}
	if saved := r.saved(); saved != nil {
		config.Earlier = &saved.Tuning
	}
	warmup := adapt.New(r.system, r.point, config)
	err := r.advance(warmup, pilotLength)
	p := pilot{warmup: warmup, tuning: warmup.Tuning(), point: dynamics.NewPoint(r.model.Dim())}
	p.point.MoveTo(r.point)
	return p, err
}

// wantsRivals is true where minor modes are likely and the user has not said where to start.
func (r *runner) wantsRivals(warmup *adapt.Warmup) bool {
	o := r.options
	return !warmup.LooksNormal() && o.Sampler != Metropolis && o.Tuning == nil && len(o.Init) == 0 &&
		(o.Warmup == 0 || o.Warmup > rivalStarts*pilotLength)
}

// compete runs pilots from other starts, and leaves the chain at the end of the
// winner. A rival wins only by a wide margin: chains should escape modes of no
// weight, but still scatter over modes that matter, for R-hat to see.
func (r *runner) compete(best pilot) (pilot, error) {
	margin := 10 + float64(r.model.Dim())/2
	for range rivalStarts {
		if r.start(false) != nil {
			break
		}
		if rival, err := r.runPilot(); err == nil && rival.logMass() > best.logMass()+margin {
			best = rival
		}
	}
	r.system.Centring = best.tuning.Centring
	r.system.SetMetric(best.tuning.Metric)
	r.point.MoveTo(best.point)
	return best, r.ctx.Err()
}
