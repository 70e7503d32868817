// Package predict simulates from a generated model: before a fit, after it, and
// for new data. Generated methods such as Predict and LogLik call it.
//
// Results depend on the seed alone, not on the number of threads. Each chain has
// random streams of its own, which are unrelated to those that sampled it.
package predict

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/mcgen-dev/mcgen/runtime/internal/guard"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/target"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// Posterior draws every observation that can be drawn, once for each draw of a fit.
// The model is the fitted one, or comes from its ForNewData.
func Posterior[T any](model target.Described, trace *mcmc.Trace, seed uint64, convert func(row []float64) T) (*Draws[T], error) {
	info := model.Info()
	if len(info.Observations) == 0 {
		return nil, fmt.Errorf("the model %s observes nothing, so there is nothing to predict", model.Name())
	}
	if o := info.Observations[0]; len(undrawn(info)) == len(info.Observations) {
		return nil, fmt.Errorf("cannot predict from %s: %s: the likelihood of %q, %s, has no way to draw", model.Name(), o.Source, o.Name, o.Distribution)
	}
	table, err := tabulate(model, trace, seed, predicted(info), (*simulator).drawObserved)
	if err != nil {
		return nil, err
	}
	table.undrawn = undrawn(info)
	return &Draws[T]{table, convert}, nil
}

// Derived gives each draw of a fit as the model sees it, with its deterministics computed afresh.
// So it recovers those that Options.Keep left out, and gives those of new data, along with the
// parameters of unseen groups. Those are the ones that Posterior draws under the same seed.
// convert is the model's Draw method.
func Derived[T any](model target.Described, trace *mcmc.Trace, seed uint64, convert func(row []float64) T) (*Draws[T], error) {
	info := model.Info()
	table, err := tabulate(model, trace, seed, model.Variables(), func(s *simulator, row []float64) {
		s.derive(row)
		info.BlankUnknown(row)
	})
	if err != nil {
		return nil, err
	}
	return &Draws[T]{table, convert}, nil
}

// tabulate has write make one row from each draw, with each chain on its own goroutine.
func tabulate(model target.Described, trace *mcmc.Trace, seed uint64, variables []target.Variable, write func(*simulator, []float64)) (*Table, error) {
	source, err := newSource(model, trace)
	if err != nil {
		return nil, err
	}
	table, err := newTable(variables, source.draws)
	if err != nil {
		return nil, err
	}
	failures, next := make([]error, len(source.chains)), 0
	var group sync.WaitGroup
	for chain, rows := range source.chains {
		i := next
		next += len(rows) / source.rowLen
		group.Go(func() {
			defer guard.CatchPanic(&failures[chain])
			for s := range source.replay(seed, chain) {
				write(s, table.row(i))
				i++
			}
		})
	}
	group.Wait()
	for _, err := range failures {
		if err != nil {
			return nil, err
		}
	}
	return table, nil
}

// Prior draws the parameters from their priors, and the observations given each such draw.
// It refuses a model whose prior it cannot reproduce exactly.
func Prior[D, T any](model target.Described, draws int, seed uint64, draw func(row []float64) D, convert func(row []float64) T) (*Draws[D], *Draws[T], error) {
	if draws < 1 {
		return nil, nil, fmt.Errorf("the number of draws is %d, but must be at least 1", draws)
	}
	info := model.Info()
	if err := checkPriors(info); err != nil {
		return nil, nil, fmt.Errorf("cannot simulate from the prior of %s: %w", model.Name(), err)
	}
	params, err := newTable(model.Variables(), draws)
	if err != nil {
		return nil, nil, err
	}
	observed, err := newTable(predicted(info), draws)
	if err != nil {
		return nil, nil, err
	}
	observed.undrawn = undrawn(info)
	s := newSimulator(model, seed, 0)
	for i := range draws {
		vec.Fill(s.row, math.NaN())
		s.drawMissing()
		if name := s.undefined(); name != "" {
			return nil, nil, fmt.Errorf("cannot simulate from the prior of %s: some values of the earlier parameters leave the prior of %s undefined; "+
				"give them priors that keep its arguments valid", model.Name(), name)
		}
		s.derive(params.row(i))
		info.BlankUnknown(params.row(i))
		s.drawObserved(observed.row(i))
	}
	return &Draws[D]{params, draw}, &Draws[T]{observed, convert}, nil
}

func checkPriors(info *target.Info) error {
	var obstacles []error
	for _, v := range info.Variables {
		if !v.Deterministic && !v.CanDraw && v.Row.Len() > 0 {
			obstacles = append(obstacles, fmt.Errorf("%s: the prior of %s, %s, has no way to draw", v.Source, v.Name, v.Definition))
		}
	}
	for _, p := range info.Potentials {
		obstacles = append(obstacles, fmt.Errorf("%s: the potential %q changes the density in a way that draws from the priors would ignore", p.Source, p.Name))
	}
	return errors.Join(obstacles...)
}

func undrawn(info *target.Info) []target.Observation {
	return slices.DeleteFunc(slices.Clone(info.Observations), func(o target.Observation) bool { return o.CanDraw })
}

// predicted lays out what DrawObserved writes.
func predicted(info *target.Info) []target.Variable {
	variables := make([]target.Variable, len(info.Observations))
	for i, o := range info.Observations {
		variables[i] = o.Predicted
	}
	return variables
}
