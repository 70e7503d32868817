// Package schedule says what one iteration of mcmc.Sample does: which moves,
// single-site steps and trajectories, how often and in what order.
//
// A schedule that leaves out a parameter freezes it, so start from Default.
package schedule

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/imh"
)

// A Schedule is a step, or a composition of steps. The zero value is Default.
// A pointer to one is a flag.Value and a pflag.Value.
type Schedule struct {
	kind    Kind
	names   []string
	move    *imh.Move
	parts   []Schedule
	times   int
	weights []float64
	text    string // that it was parsed from
}

// A Kind is a kind of Schedule.
type Kind int

// The kinds of step.
const (
	DefaultStep Kind = iota
	MovesStep
	SitesStep
	GoStep
	NUTSStep
	HMCStep
	sequence
	mixture
)

// Default is five rounds of Moves(), then Sites(), then the sampler that the options choose.
func Default() Schedule { return Schedule{} }

// Moves proposes each of the model's moves that is named once, or with no names all of them.
func Moves(names ...string) Schedule { return Schedule{kind: MovesStep, names: slices.Clone(names)} }

// Sites gives a single-site step to each element of the named parameters. With no
// names, it takes those that NUTS cannot move.
func Sites(names ...string) Schedule { return Schedule{kind: SitesStep, names: slices.Clone(names)} }

// Go proposes a move written in plain Go, whose addresses are the model's parameters.
func Go(move imh.Move) Schedule { return Schedule{kind: GoStep, move: &move} }

// NUTS makes one transition of the continuous parameters that exist.
func NUTS() Schedule { return Schedule{kind: NUTSStep} }

// HMC is NUTS with trajectories of a set length.
func HMC() Schedule { return Schedule{kind: HMCStep} }

// Sequence runs its parts in order.
func Sequence(parts ...Schedule) Schedule { return Repeat(1, parts...) }

// Repeat runs its parts in order, so many times.
func Repeat(times int, parts ...Schedule) Schedule {
	return Schedule{kind: sequence, times: times, parts: slices.Clone(parts)}
}

// A Weighted is a part of a Mixture.
type Weighted struct {
	Weight float64
	Do     Schedule
}

// Mixture runs one of its parts, chosen in proportion to their weights.
func Mixture(parts ...Weighted) Schedule {
	s := Schedule{kind: mixture}
	for _, part := range parts {
		s.parts, s.weights = append(s.parts, part.Do), append(s.weights, part.Weight)
	}
	return s
}

// IsDefault reports whether s is Default.
func (s Schedule) IsDefault() bool { return s.kind == DefaultStep }

// A Step is a part of a schedule that has no parts.
type Step struct {
	Kind  Kind
	Names []string
	Move  *imh.Move // of a GoStep; the same pointer wherever one Go is used again
}

// An Action runs a schedule once.
type Action func() error

// Compile joins the actions that bind gives for the steps. It reports all the mistakes together.
func (s Schedule) Compile(random *rand.Rand, bind func(Step) (Action, error)) (Action, error) {
	if s.kind != sequence && s.kind != mixture {
		return bind(Step{s.kind, s.names, s.move})
	}
	actions, mistakes := make([]Action, len(s.parts)), make([]error, len(s.parts))
	for i, part := range s.parts {
		actions[i], mistakes[i] = part.Compile(random, bind)
	}
	if err := errors.Join(append(mistakes, s.validate())...); err != nil {
		return nil, err
	}
	if s.kind == mixture {
		return mix(random, s.weights, actions), nil
	}
	return func() error {
		for range s.times {
			for _, action := range actions {
				if err := action(); err != nil {
					return err
				}
			}
		}
		return nil
	}, nil
}

func (s Schedule) validate() error {
	total := 0.0
	for _, weight := range s.weights {
		if total += weight; !(weight > 0 && total <= math.MaxFloat64) {
			return fmt.Errorf("a mixture has the weight %v, but weights must be positive and finite", weight)
		}
	}
	switch {
	case len(s.parts) == 0:
		return errors.New("a sequence or mixture in the schedule is empty")
	case s.kind == sequence && s.times < 1:
		return fmt.Errorf("a step is repeated %d times, but must run at least once", s.times)
	}
	return nil
}

func mix(random *rand.Rand, weights []float64, actions []Action) Action {
	totals := slices.Clone(weights)
	for i := 1; i < len(totals); i++ {
		totals[i] += totals[i-1]
	}
	return func() error {
		i, _ := slices.BinarySearch(totals, random.Float64()*totals[len(totals)-1])
		return actions[i]()
	}
}
