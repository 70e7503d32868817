package imh

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/internal/accept"
	"github.com/mcgen-dev/mcgen/runtime/internal/guard"
)

// NoWarmup is the Options.Warmup that keeps traces from the first iteration on.
const NoWarmup = -1

// Options steer Sample. The zero value of each is a good default.
type Options struct {
	Seed   uint64
	Warmup int                // iterations dropped at the start, or NoWarmup; 1,000 by default
	Draws  int                // traces kept; 1,000 by default
	Thin   int                // iterations for each trace kept; 1 by default
	Init   map[string]float64 // starting values for any of the choices
	Moves  []Move
}

// A Chain is the result of Sample.
type Chain struct {
	Traces []*Trace
	// Acceptance has the share of each move's proposals that were accepted after warm-up.
	Acceptance []float64
}

// Sample runs one chain. Each iteration makes every move once, and then ten SingleSite
// steps. Moves are checked during warm-up, and for at least 200 iterations. If ctx is
// cancelled it returns the traces so far together with ctx.Err().
func Sample(ctx context.Context, p Program, options Options) (chain *Chain, err error) {
	defer guard.CatchPanic(&err)
	const singleSteps, leastChecked = 10, 200
	warmup, draws, thin := cmp.Or(options.Warmup, 1000), cmp.Or(options.Draws, 1000), cmp.Or(options.Thin, 1)
	if warmup < NoWarmup || draws < 0 || thin < 0 {
		return nil, fmt.Errorf("warm-up (%d), draws (%d) and thinning (%d) must not be negative", warmup, draws, thin)
	}
	warmup = max(0, warmup)
	random := rand.New(dynamics.NewStream(options.Seed, 0))
	t, err := p.start(ctx, random, options.Init)
	if err != nil && errors.Is(err, ctx.Err()) {
		return &Chain{Acceptance: make([]float64, len(options.Moves))}, err
	} else if err != nil {
		return nil, err
	}
	if len(t.values) == 0 {
		return nil, errors.New("the program has nothing to sample: it makes no choice")
	}
	const numbersPerChoice = 16 // with its address, its prior and its place in the index
	if err := guard.CheckMemory(float64(draws) * numbersPerChoice * float64(len(t.values))); err != nil {
		return nil, err
	}
	moves := slices.Concat(options.Moves, slices.Repeat([]Move{SingleSite()}, singleSteps))
	chain, tallies := &Chain{Acceptance: make([]float64, len(options.Moves))}, make([]accept.Tally, len(options.Moves))
	for iteration := 1; len(chain.Traces) < draws; iteration++ {
		for i, m := range moves {
			if err := ctx.Err(); err != nil {
				return chain, err
			}
			m.Trusted = m.Trusted || iteration > max(warmup, leastChecked)
			var accepted bool
			if t, accepted, _, err = Step(t, m, random); err != nil {
				return nil, err
			}
			if i < len(tallies) && iteration > warmup {
				tallies[i].Count(accepted)
				chain.Acceptance[i] = float64(tallies[i].Accepted) / float64(tallies[i].Proposed)
			}
		}
		if iteration > warmup && (iteration-warmup)%thin == 0 {
			chain.Traces = append(chain.Traces, t)
		}
	}
	return chain, ctx.Err()
}

// SingleSite returns the move that changes one of a program's choices, picked at
// random: half the time to a draw from its prior, and otherwise by a symmetric step.
func SingleSite() Move {
	const fromPrior, byStep = 0, 1
	// u is the position of the choice, the kind of proposal, and the new value. The choices
	// before that one stay as they are, and so does its prior. A step's density cancels.
	logQ := func(t *Trace, u Aux) float64 {
		logQ := -math.Log(float64(len(t.values)))
		if u.Ints[1] == fromPrior {
			logQ += t.priors[u.Ints[0]].dist.LogProb(u.Reals[0])
		}
		return logQ
	}
	return Move{
		Name: "single site", LogQ: logQ, Trusted: true,
		Propose: func(t *Trace, random *rand.Rand) (Aux, float64) {
			if len(t.priors) == 0 {
				return Aux{}, math.Inf(-1)
			}
			i, kind := random.IntN(len(t.priors)), random.IntN(2)
			d := t.priors[i].dist
			value := d.Rand(random)
			if kind == byStep {
				// The gap between two draws is symmetric, and on the prior's scale.
				step := (value - d.Rand(random)) * math.Pow(10, -2.5*random.Float64())
				if t.discrete[i] {
					step = math.Copysign(1+math.Floor(math.Abs(step)), random.Float64()-0.5)
				}
				value = t.values[i] + step
			}
			u := Aux{[]int{i, kind}, []float64{value}}
			return u, logQ(t, u)
		},
		Involution: func(t *Trace, u Aux) Jump {
			i := u.Ints[0]
			return Jump{Choices: map[string]float64{t.addresses[i]: u.Reals[0]}, Aux: Aux{u.Ints, t.values[i : i+1 : i+1]}}
		},
	}
}
