// Package hmc is Hamiltonian Monte Carlo with trajectories of a set length (Neal 2011).
//
// A Sampler is the textbook algorithm: unit masses, and exactly the step size and
// number of steps that it is given. To have those tuned, and to get several
// chains and diagnostics, call mcmc.Sample with the sampler mcmc.HMC.
package hmc

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/internal/guard"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// NoBurnIn is the Options.BurnIn that keeps draws from the first iteration on.
const NoBurnIn = -1

// A Sampler works on a model's unconstrained vector. Its methods may be called
// concurrently, apart from the setters.
type Sampler struct {
	model    target.Model
	stepSize float64
	steps    int
}

// New returns a sampler that takes 10 steps of size 0.01.
func New(model target.Model) *Sampler { return &Sampler{model: model, stepSize: 0.01, steps: 10} }

// StepSize is the length in time of a leapfrog step.
func (s *Sampler) StepSize() float64 { return s.stepSize }

// SetStepSize changes the step size, which must be positive and finite.
func (s *Sampler) SetStepSize(size float64) error {
	if !(size > 0) || math.IsInf(size, 1) {
		return fmt.Errorf("the step size is %v, but must be positive and finite", size)
	}
	s.stepSize = size
	return nil
}

// Steps is the number of leapfrog steps in a trajectory.
func (s *Sampler) Steps() int { return s.steps }

// SetSteps changes the number of steps, which must be positive.
func (s *Sampler) SetSteps(steps int) error {
	if steps < 1 {
		return fmt.Errorf("the number of steps is %d, but must be positive", steps)
	}
	s.steps = steps
	return nil
}

// Hamiltonian returns −log p(position) + |momentum|²/2, or +Inf outside the support.
func (s *Sampler) Hamiltonian(position, momentum []float64) (energy float64, err error) {
	defer guard.CatchPanic(&err)
	_, point, err := s.place(context.Background(), position, momentum)
	if err != nil {
		return 0, err
	}
	return point.Energy, nil
}

// Leapfrog returns the end of one whole trajectory. It leaves its arguments unchanged.
func (s *Sampler) Leapfrog(position, momentum []float64) (endPosition, endMomentum []float64, err error) {
	defer guard.CatchPanic(&err)
	system, point, err := s.place(context.Background(), position, momentum)
	if err != nil {
		return nil, nil, err
	}
	for range s.steps {
		system.Leapfrog(point, point, s.stepSize)
	}
	return point.Position, point.Momentum, nil
}

func (s *Sampler) place(ctx context.Context, position, momentum []float64) (*dynamics.System, *dynamics.Point, error) {
	dim := s.model.Dim()
	if len(position) != dim {
		return nil, nil, fmt.Errorf("the position has %d entries, but the model has %d dimensions", len(position), dim)
	}
	if len(momentum) != dim {
		return nil, nil, fmt.Errorf("the momentum has %d entries, but the model has %d dimensions", len(momentum), dim)
	}
	system, point := dynamics.NewSystem(ctx, s.model.Evaluator(), dim, nil), dynamics.NewPoint(dim)
	copy(point.Position, position)
	copy(point.Momentum, momentum)
	system.Evaluate(point)
	system.Prepare(point)
	return system, point, nil
}

// Options steer Sample. The zero value of each gives its default.
type Options struct {
	Seed   uint64
	Init   []float64 // the first position, unconstrained; the origin by default
	Draws  int       // the number kept; 1,000 by default
	BurnIn int       // iterations dropped at the start, or NoBurnIn; 500 by default
	Thin   int       // iterations for each draw kept; 1 by default
}

// A Trace is one chain.
type Trace struct {
	// Draws has a row for each draw: the parameters on their natural scale, then any deterministics.
	Draws [][]float64
	// Energies has the Hamiltonian at each draw.
	Energies []float64
	// AcceptanceRate is the share of proposals accepted after burn-in.
	AcceptanceRate float64
	// Divergences counts the trajectories after burn-in that blew up or left the support.
	Divergences int
}

// Sample runs one chain. If ctx is cancelled it returns the draws so far together with ctx.Err().
func (s *Sampler) Sample(ctx context.Context, options Options) (trace *Trace, err error) {
	defer guard.CatchPanic(&err)
	if options, err = s.complete(options); err != nil {
		return nil, err
	}
	system, point, err := s.place(ctx, options.Init, make([]float64, s.model.Dim()))
	if err != nil {
		return nil, err
	}
	if math.IsInf(point.Energy, 1) && ctx.Err() == nil {
		return nil, fmt.Errorf("the log density at the initial values is %v; start inside the support", point.LogProb)
	}
	system.Rand = rand.New(dynamics.NewStream(options.Seed, 0))
	kernel, toRow := NewKernel(system, s.steps), s.rowMaker()
	trace = &Trace{}
	accepted := 0
	for iteration := 1 - max(0, options.BurnIn); len(trace.Draws) < options.Draws; iteration++ {
		stats := kernel.travel(point, s.stepSize, s.steps)
		if err := ctx.Err(); err != nil {
			return trace, err
		}
		if iteration < 1 {
			continue
		}
		if stats.Moved {
			accepted++
		} else if stats.Divergent {
			trace.Divergences++
		}
		trace.AcceptanceRate = float64(accepted) / float64(iteration)
		if iteration%options.Thin == 0 {
			trace.Draws, trace.Energies = append(trace.Draws, toRow(point.Position)), append(trace.Energies, stats.Energy)
		}
	}
	return trace, nil
}

// complete fills in the defaults and checks the rest.
func (s *Sampler) complete(o Options) (Options, error) {
	o.Draws, o.BurnIn, o.Thin = cmp.Or(o.Draws, 1000), cmp.Or(o.BurnIn, 500), cmp.Or(o.Thin, 1)
	if o.Init == nil {
		o.Init = make([]float64, s.model.Dim())
	}
	const floatsBesideRow = 4
	switch {
	case s.model.Dim() == 0:
		return o, fmt.Errorf("the model %s has nothing to sample", s.model.Name())
	case o.Draws < 0 || o.Thin < 0 || o.BurnIn < NoBurnIn:
		return o, fmt.Errorf("draws (%d), burn-in (%d) and thinning (%d) must not be negative", o.Draws, o.BurnIn, o.Thin)
	}
	return o, guard.CheckMemory(float64(o.Draws) * float64(target.RowLen(s.model.Variables())+floatsBesideRow))
}

func (s *Sampler) rowMaker() func(position []float64) []float64 {
	transformer, ok := s.model.Evaluator().(target.Transformer)
	if !ok {
		return slices.Clone
	}
	return func(position []float64) []float64 {
		row := make([]float64, target.RowLen(s.model.Variables()))
		transformer.ToRow(position, row)
		return row
	}
}
