// Package plaingo asks whether two groups share a mean, with a model and a move
// written in plain Go. Nothing here is generated.
package plaingo

import (
	"math"
	"math/rand/v2"

	"github.com/mcgen-dev/mcgen/runtime/dist"
	"github.com/mcgen-dev/mcgen/runtime/imh"
)

// TwoGroups gives the second group a mean of its own if z is 1.
func TwoGroups(first, second []float64) imh.Program {
	return func(r *imh.Run) {
		z := r.Int("z", dist.Bernoulli{P: 0.4})
		mu := r.Real("mu", dist.Normal{Mu: 0, Sigma: 2})
		mu2 := mu
		if z == 1 {
			mu2 = r.Real("mu2", dist.Normal{Mu: 1, Sigma: 1.5})
		}
		for _, y := range first {
			r.Observe("first", dist.Normal{Mu: mu, Sigma: 1}, y)
		}
		for _, y := range second {
			r.Observe("second", dist.Normal{Mu: mu2, Sigma: 1}, y)
		}
	}
}

// SplitMerge parts the one mean into two, equally far on either side, or joins them.
func SplitMerge() imh.Move {
	gap := dist.Normal{Mu: 0, Sigma: 0.7}
	return imh.Move{
		Name: "split_merge",
		Propose: func(t *imh.Trace, random *rand.Rand) (imh.Aux, float64) {
			if t.Int("z") == 1 {
				return imh.Aux{}, 0
			}
			u := gap.Rand(random)
			return imh.Aux{Reals: []float64{u}}, gap.LogProb(u)
		},
		LogQ: func(t *imh.Trace, u imh.Aux) float64 {
			if t.Int("z") == 1 {
				return 0
			}
			return gap.LogProb(u.Reals[0])
		},
		Involution: func(t *imh.Trace, u imh.Aux) imh.Jump {
			mu := t.Real("mu")
			if t.Int("z") == 0 {
				return imh.Jump{
					Choices:     map[string]float64{"z": 1, "mu": mu - u.Reals[0], "mu2": mu + u.Reals[0]},
					LogJacobian: math.Ln2,
				}
			}
			mu2 := t.Real("mu2")
			return imh.Jump{
				Choices:     map[string]float64{"z": 0, "mu": (mu + mu2) / 2},
				Removed:     []string{"mu2"},
				Aux:         imh.Aux{Reals: []float64{(mu2 - mu) / 2}},
				LogJacobian: -math.Ln2,
			}
		},
	}
}
