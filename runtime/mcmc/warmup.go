package mcmc

import (
	"errors"
	"fmt"
	"math"

	"github.com/mcgen-dev/mcgen/runtime/adapt"
)

const warmupAttempts = 5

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
	r.scratch = adapt.Scratch{}
	return err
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

func (r *runner) warmupConfig() adapt.Config {
	sampler := samplers[r.options.Sampler]
	config := adapt.Config{
		Length: r.options.Warmup, Shape: adapt.Shape(r.options.Metric), TargetAccept: r.options.TargetAccept,
		GradientCost: math.Inf(1), Orbits: sampler.orbits, NoGradient: sampler.noGradient, Tunable: r.frame.tunable,
		Scratch: &r.scratch,
	}
	if coster, ok := r.model.(Coster); ok {
		config.GradientCost = coster.GradientCost()
	}
	if saved := r.saved(); saved != nil {
		config.Earlier = &saved.Tuning
	}
	return config
}
