package mcmc

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/mcgen-dev/mcgen/runtime/schedule"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// NoWarmup is the Options.Warmup that skips warm-up altogether.
const NoWarmup = -1

// Options steer Sample. The zero value of each is a good default.
type Options struct {
	// Seed fixes the draws, whatever the number of threads. 0 is a seed like any other.
	Seed uint64
	// Chains is the number of independent chains; 4 by default.
	Chains int
	// FirstChain is the number of the first of them, from 0. A chain's draws depend on its
	// number and not on the other chains, so a run can be spread over several machines.
	FirstChain int
	// Warmup is the number of tuning iterations in each chain, or NoWarmup. By
	// default a chain stops tuning once it has settled, after at most 1,000.
	Warmup int
	// Draws is the number of draws that each chain keeps; 1,000 by default.
	Draws int
	// Thin is the number of iterations for each draw kept; 1 by default.
	Thin int
	// Init gives starting values for any of the parameters, by name: on the
	// natural scale, last axis fastest. A single value stands for every element.
	Init map[string][]float64
	// Tuning starts the chains where an earlier fit of the same model left off.
	Tuning *Tuning
	// Keep names the parameters and deterministics whose draws are stored; all by default.
	Keep []string
	// Stream is called for each chain, on its goroutine, for the sink that is to take all its draws.
	Stream func(Start) (Sink, error)
	// Keeper is called for each chain's number, on its goroutine, for what is to save and restore its state.
	Keeper func(chain int) Keeper
	// Store is the most draws of each chain that stay in memory, evenly spaced; all by
	// default. One of those counts as divergent if a draw dropped after it is.
	Store int
	// Progress is given the state of every chain ten times a second, and at the
	// end. Calls do not overlap, and do not hold the chains up.
	Progress func([]Progress)
	// Schedule says what an iteration does. By default that is every move, single-site
	// steps for what gradients cannot move, and Sampler for the rest.
	Schedule schedule.Schedule

	// Sampler is NUTS by default.
	Sampler Sampler
	// Metric is AutoMetric by default.
	Metric Metric
	// TargetAccept is the mean acceptance statistic that warm-up first aims at, and
	// raises where steps go wrong. Higher means smaller steps.
	// The default is 0.72 for NUTS, 0.95 for HMC and 0.3 for Metropolis;
	// for NUTS among discrete parameters or moves it is 0.85.
	TargetAccept float64
	// MaxDepth is the most times that NUTS doubles a trajectory; 10 by default.
	MaxDepth int
	// Steps is the mean number of leapfrog steps in an HMC trajectory; 10 by default.
	Steps int

	meters []meter // one for each chain, while Progress is reported
}

// MaxChains is the most chains that a run can have.
const MaxChains = 1024

// Limits on Options, set well above real use.
const (
	maxIterations = 1_000_000_000
	maxTreeDepth  = 20
	maxSteps      = 1 << 20
)

func (o Options) withDefaults() Options {
	o.Chains, o.Draws, o.Thin = cmp.Or(o.Chains, 4), cmp.Or(o.Draws, 1000), cmp.Or(o.Thin, 1)
	o.MaxDepth, o.Steps = cmp.Or(o.MaxDepth, 10), cmp.Or(o.Steps, 10)
	o.TargetAccept = cmp.Or(o.TargetAccept, samplers[o.Sampler].targetAccept, samplers[NUTS].targetAccept)
	return o
}

// validate reports every mistake in options whose defaults are filled in.
func (o Options) validate(model target.Model) error {
	return errors.Join(o.validateRanges(), validateInit(o.Init, model.Variables()), o.validateKeep(model), o.Tuning.validate(model, o.Sampler))
}

func (o Options) validateRanges() error {
	var mistakes []error
	within := func(name string, value, least, most int) {
		if value < least || value > most {
			mistakes = append(mistakes, fmt.Errorf("%s is %d, but must be from %d to %d", name, value, least, most))
		}
	}
	within("the number of chains", o.Chains, 1, MaxChains)
	within("the first chain", o.FirstChain, 0, MaxChains-1)
	within("the number of draws", o.Draws, 1, maxIterations)
	within("the number of draws to store", o.Store, 0, maxIterations)
	within("thinning", o.Thin, 1, maxIterations)
	within("the maximum tree depth", o.MaxDepth, 1, maxTreeDepth)
	within("the number of HMC steps", o.Steps, 1, maxSteps)
	within("the sampler", int(o.Sampler), 0, len(samplers)-1)
	within("the metric", int(o.Metric), 0, len(metricNames)-1)
	if o.Warmup != NoWarmup {
		within("the length of warm-up", o.Warmup, 0, maxIterations)
	}
	if !(o.TargetAccept > 0 && o.TargetAccept < 1) {
		mistakes = append(mistakes, fmt.Errorf("the target acceptance is %v, but must lie strictly between 0 and 1", o.TargetAccept))
	}
	return errors.Join(mistakes...)
}
