// Package mcmc draws from a model's posterior, and summarises and checks the draws.
//
// Sample takes a generated model, or a hand-written one from package density.
package mcmc

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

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
// any other error the fit is nil. A fit can be unreliable without an error from
// Sample: call its Check method.
func Sample[D any](ctx context.Context, model Model[D], options Options) (*Fit[D], error) {
	if err := checkFittable(model); err != nil {
		return nil, err
	}
	run, bySchedule := runChain, scheduled(model, options)
	if bySchedule {
		run, options = runScheduledChain, options.withScheduledDefaults()
		if err := options.validateScheduled(); err != nil {
			return nil, err
		}
	}
	discrete := func(v target.Variable) bool { return v.Integer && !v.Deterministic && v.Row.Len() > 0 }
	if model.Dim() == 0 && !slices.ContainsFunc(model.Variables(), discrete) {
		return nil, fmt.Errorf("the model %s has nothing to sample: it has no parameters, or the data leave them all empty", model.Name())
	}
	options = options.withDefaults()
	if err := options.validate(model); err != nil {
		return nil, err
	}
	chains, err := runChains(ctx, model, options, run)
	if err != nil && !errors.Is(err, ctx.Err()) {
		return nil, err
	}
	return &Fit[D]{Trace: &Trace{model: model, options: options, chains: chains, scheduled: bySchedule}, draw: model.Draw}, err
}

// A chainFunc runs one chain, and fills in its record.
type chainFunc func(ctx context.Context, model target.Model, options Options, id int, record *Chain) error

// runChains stops all the chains as soon as one fails.
func runChains(ctx context.Context, model target.Model, options Options, run chainFunc) ([]Chain, error) {
	running, stop := context.WithCancel(ctx)
	defer stop()
	defer options.watch()()
	chains, failures := make([]Chain, options.Chains), make([]error, options.Chains)
	var group sync.WaitGroup
	for id := range chains {
		group.Go(func() {
			if err := run(running, model, options, options.FirstChain+id, &chains[id]); err != nil && !errors.Is(err, ErrPaused) {
				failures[id] = err
				stop()
			}
		})
	}
	group.Wait()
	var cancelled error
	for _, err := range failures {
		if errors.Is(err, running.Err()) && err != nil {
			cancelled = ctx.Err()
		} else if err != nil {
			return nil, err
		}
	}
	return chains, cancelled
}
