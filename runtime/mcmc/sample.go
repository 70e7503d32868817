// Package mcmc draws from a model's posterior, and summarises and checks the draws.
//
// Sample takes a generated model, or a hand-written one from package density.
package mcmc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/mcgen-dev/mcgen/runtime/internal/guard"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// An Evaluator computes a model's log density and gradient, for one goroutine.
type Evaluator = target.Evaluator

// A Model is a posterior whose draws have the type D.
type Model[D any] interface {
	target.Model
	// Draw copies a row into a draw that the caller may keep.
	Draw(row []float64) D
}

// A Coster is a Model that knows what its gradient costs, which warm-up weighs
// against the cost of a richer metric. Other models are taken to be expensive.
type Coster interface {
	// GradientCost is a rough count of the arithmetic operations in one gradient.
	GradientCost() float64
}

// Sample runs the chains, each on its own goroutine.
//
// If ctx is cancelled it returns the draws so far together with ctx.Err(). After
// any other error the fit is nil; a panic in any function that it calls is a
// *PanicError. A fit can be unreliable without an error from
// Sample: call its Check method.
func Sample[D any](ctx context.Context, model Model[D], options Options) (fit *Fit[D], err error) {
	defer guard.CatchPanic(&err)
	bySchedule, err := options.settle(model)
	if err != nil {
		return nil, err
	}
	run := runChain
	if bySchedule {
		run = runScheduledChain
	}
	chains, err := runChains(ctx, model, options, run)
	if chains == nil {
		return nil, err
	}
	return &Fit[D]{Trace: &Trace{model: model, options: options, chains: chains, scheduled: bySchedule}, draw: model.Draw}, err
}

// Validate returns the error for which Sample would refuse these options before it starts a chain.
func (o Options) Validate(model target.Model) (err error) {
	defer guard.CatchPanic(&err)
	_, err = o.settle(model)
	return err
}

// settle checks the options and fills in their defaults.
func (o *Options) settle(model target.Model) (bySchedule bool, err error) {
	if err := o.withDefaults().validateMemory(model); err != nil { // first, since the other checks make an evaluator
		return false, err
	}
	if err := checkFittable(model); err != nil {
		return false, err
	}
	if bySchedule = scheduled(model, *o); bySchedule {
		*o = o.withScheduledDefaults()
		if err := o.validateScheduled(); err != nil {
			return false, err
		}
	}
	discrete := func(v target.Variable) bool { return v.Integer && !v.Deterministic && v.Row.Len() > 0 }
	if model.Dim() == 0 && !slices.ContainsFunc(model.Variables(), discrete) {
		return false, fmt.Errorf("the model %s has nothing to sample: it has no parameters, or the data leave them all empty", model.Name())
	}
	*o = o.withDefaults()
	return bySchedule, o.validate(model)
}

// A chainFunc runs one chain, and fills in its record.
type chainFunc func(ctx context.Context, model target.Model, options Options, id int, record *Chain) error

// runChains stops all the chains as soon as one fails, or Options.Progress does.
func runChains(ctx context.Context, model target.Model, options Options, run chainFunc) ([]Chain, error) {
	running, stop := context.WithCancel(ctx)
	defer stop()
	var progressFailure error
	if report := options.Progress; report != nil {
		options.Progress = func(chains []Progress) {
			if progressFailure == nil {
				progressFailure = callProgress(report, chains)
			}
			if progressFailure != nil {
				stop()
			}
		}
	}
	finish := options.watch()
	chains, failures, interruptions := make([]Chain, options.Chains), make([]error, options.Chains), make([]error, options.Chains)
	var group sync.WaitGroup
	for id := range chains {
		group.Go(func() {
			err := guard.ErrExited
			defer func() {
				// The order matters: before stop, a sink's own context.Canceled cannot pass for the fit's.
				switch {
				case err == nil, errors.Is(err, ErrPaused):
				case errors.Is(err, running.Err()):
					interruptions[id] = ctx.Err()
				default:
					failures[id] = err
					stop()
				}
			}()
			err = run(running, model, options, options.FirstChain+id, &chains[id])
		})
	}
	group.Wait()
	finish()
	if err := cmp.Or(cmp.Or(failures...), progressFailure); err != nil {
		return nil, err
	}
	return chains, cmp.Or(interruptions...)
}

func callProgress(report func([]Progress), chains []Progress) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("in Options.Progress: %w", err)
		}
	}()
	defer guard.CatchPanic(&err)
	report(chains)
	return nil
}
