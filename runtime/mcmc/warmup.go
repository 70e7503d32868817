package mcmc

import (
	"errors"
	"fmt"
	"math"

	"github.com/mcgen-dev/mcgen/runtime/adapt"
	"github.com/mcgen-dev/mcgen/runtime/dynamics"
)

const (
	warmupAttempts = 5
	rivalStarts    = 6
	pilotLength    = 27 // iterations, enough to come down in some mode
)

// tune finds a start and warms up, starting over if the chain gets stuck.
func (r *runner) tune() error {
	for ; r.attempt < warmupAttempts; r.attempt++ {
		if err := r.warmUp(); !errors.Is(err, adapt.ErrStuck) {
			return err
		}
	}
	if err := r.checkRunaway(roundingHorizon); err != nil {
		return err
	}
	return fmt.Errorf("chain %d got stuck in warm-up %d times, last at %s: no step from there is accepted, however small. "+
		"The density may be infinite or discontinuous there, or its gradient wrong; check the priors, or give other initial values",
		r.id+1, warmupAttempts, r.describePoint())
}

// warmUp begins a warm-up, or takes up the one that was restored.
func (r *runner) warmUp() (err error) {
	if r.warmup == nil {
		if r.warmup, err = r.chooseStart(); err != nil {
			return err
		}
	}
	for err = r.ctx.Err(); err == nil && !r.warmup.Done(); {
		if err = r.advance(r.warmup); err == nil {
			err = r.checkpoint()
		}
	}
	r.record.Warmup, r.tuning, r.warmup = r.warmup.Iterations(), r.warmup.Tuning(), nil
	return err
}

// chooseStart returns the warm-up of the best pilot. Their trajectories are short, so no state is saved among them.
func (r *runner) chooseStart() (*adapt.Warmup, error) {
	if err := r.start(r.attempt == 0); err != nil {
		return nil, err
	}
	best, err := r.runPilot()
	if err == nil && r.wantsRivals(best.warmup) {
		best, err = r.compete(best)
	}
	if err != nil {
		return nil, err
	}
	return best.warmup, nil
}

// advance makes one iteration of a warm-up.
func (r *runner) advance(warmup *adapt.Warmup) error {
	stats := r.kernel.Transition(r.point, warmup.Pace())
	r.meter().countWarmup()
	if err := errors.Join(r.ctx.Err(), r.checkRunaway(horizon)); err != nil {
		return err
	}
	if err := warmup.Learn(r.point, stats); err != nil {
		return err
	}
	return r.ctx.Err() // which would have spoilt what Learn evaluated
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

func (r *runner) warmupConfig() adapt.Config {
	config := adapt.Config{
		Length: r.options.Warmup, Shape: adapt.Shape(r.options.Metric), TargetAccept: r.options.TargetAccept,
		GradientCost: math.Inf(1), Orbits: r.options.Sampler == NUTS, NoGradient: r.options.Sampler == Metropolis, Tunable: r.frame.tunable,
	}
	if coster, ok := r.model.(Coster); ok {
		config.GradientCost = coster.GradientCost()
	}
	if saved := r.saved(); saved != nil {
		config.Earlier = &saved.Tuning
	}
	return config
}

func (r *runner) runPilot() (pilot, error) {
	warmup := adapt.New(r.system, r.point, r.warmupConfig())
	err := r.ctx.Err()
	for err == nil && !warmup.Done() && warmup.Iterations() < pilotLength {
		err = r.advance(warmup)
	}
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
