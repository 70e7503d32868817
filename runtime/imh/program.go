package imh

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/internal/accept"
	"github.com/mcgen-dev/mcgen/runtime/internal/guard"
)

// A Dist is a distribution of one number, as are those of package dist.
type Dist interface {
	LogProb(x float64) float64
	Rand(random *rand.Rand) float64
}

// A Program is a model written as a function. All its randomness must come from
// its choices, so that the same choices give the same run. A run ends at the first
// choice or observation that is impossible, so the code after one can rely on its support.
type Program func(r *Run)

// A Run is one execution of a Program.
type Run struct {
	trace  *Trace
	old    *Trace // whose values stand, unless given; may be nil
	given  map[string]float64
	random *rand.Rand // nil if there may be no fresh choice
	fresh  float64    // the log prior of the choices drawn
}

// A halt ends a run, as a panic.
type halt struct{ err error }

var errImpossible = errors.New("has log density -Inf or NaN")

// An impossibleError names the choice or observation at which a run ended.
type impossibleError string

func (e impossibleError) Error() string { return fmt.Sprintf("%s %v", string(e), errImpossible) }
func (impossibleError) Unwrap() error   { return errImpossible }

// Real makes a continuous choice.
func (r *Run) Real(address string, d Dist) float64 { return r.choose(address, d, false) }

// Int makes a discrete choice.
func (r *Run) Int(address string, d Dist) int { return int(r.choose(address, d, true)) }

// Observe scores a known value. The name is for messages.
func (r *Run) Observe(name string, d Dist, value float64) { r.Factor(name, d.LogProb(value)) }

// Factor adds any term to the log density. The name is for messages.
func (r *Run) Factor(name string, logDensity float64) {
	if r.trace.logDensity += logDensity; !accept.Finite(r.trace.logDensity) {
		panic(halt{impossibleError(name)})
	}
}

func (r *Run) choose(address string, d Dist, discrete bool) float64 {
	t := r.trace
	if _, twice := t.index[address]; twice {
		panic(halt{fmt.Errorf("the program chooses %s twice; give each choice an address of its own, as imh.At does", address)})
	}
	value, known := r.given[address]
	if r.old != nil {
		if i, kept := r.old.index[address]; kept && r.old.discrete[i] != discrete {
			panic(halt{fmt.Errorf("the program chooses %s as an integer in one run and a real in another; use two addresses", address)})
		} else if kept && !known {
			value, known = r.old.values[i], true
		}
	}
	if !known && r.random == nil {
		panic(halt{fmt.Errorf("the program chooses %s, which has no value", address)})
	}
	if !known {
		value = d.Rand(r.random)
	}
	logProb := d.LogProb(value)
	r.Factor(address, logProb)
	if discrete && value != math.Trunc(value) {
		panic(halt{fmt.Errorf("the program chooses %s as an integer, but it is %v", address, value)})
	}
	if !known {
		r.fresh += logProb
	}
	t.add(address, discrete)
	t.values, t.priors = append(t.values, value), append(t.priors, prior{d, logProb})
	return value
}

func (r *Run) execute(p Program) (t *Trace, err error) {
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case halt:
			t, err = nil, reason.err
		default:
			panic(reason)
		}
	}()
	size := 1 + len(r.given)
	if r.old != nil {
		size = len(r.old.values) + 4
	}
	r.trace = &Trace{
		layout: &layout{addresses: make([]string, 0, size), discrete: make([]bool, 0, size), index: make(map[string]int, size)},
		values: make([]float64, 0, size), priors: make([]prior, 0, size), program: p,
	}
	p(r)
	return r.trace, nil
}

// Start runs the program until it has a trace whose density is finite. Choices take
// their values from given, which may be nil, and are otherwise drawn from their priors.
func (p Program) Start(random *rand.Rand, given map[string]float64) (*Trace, error) {
	return p.start(context.Background(), random, given)
}

func (p Program) start(ctx context.Context, random *rand.Rand, given map[string]float64) (t *Trace, err error) {
	defer guard.CatchPanic(&err)
	const tries = 1000
	for range tries {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if t, err = (&Run{given: given, random: random}).execute(p); !errors.Is(err, errImpossible) {
			return t, err
		}
	}
	return nil, fmt.Errorf("found no trace to start from in %d tries: %w; check that the priors allow the data, or give initial values", tries, err)
}

// Replay runs the program on the given choices, which must include all that it makes.
func (p Program) Replay(choices map[string]float64) (t *Trace, err error) {
	defer guard.CatchPanic(&err)
	return (&Run{given: choices}).execute(p)
}

// replay is the outcome of a jump from a program's trace.
func replay(from *Trace, j *Jump, random *rand.Rand) (*Trace, accept.Ratio, error) {
	run := &Run{old: from, given: j.Choices, random: random}
	to, err := run.execute(from.program)
	if errors.Is(err, errImpossible) {
		err = nil
	}
	if to == nil {
		return nil, accept.Ratio{}, err
	}
	ratio := accept.Ratio{Density: to.logDensity - from.logDensity, Fresh: run.fresh}
	for i, address := range from.addresses {
		if _, reached := to.index[address]; !reached && !slices.Contains(j.Removed, address) {
			ratio.Dropped += from.priors[i].logProb
		}
	}
	return to, ratio, nil
}
