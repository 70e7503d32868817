package mc

import "github.com/mcgen-dev/mcgen/ir"

// An HMM is a hidden Markov model with its states summed out.
type HMM struct {
	LogLik   Expr // log p(y), for m.Potential
	Filtered Expr // P(state at t | y up to t), over t and the states
	Smoothed Expr // P(state at t | all y), over t and the states
}

// HiddenMarkov runs the forward algorithm along t, over the states k. initial is
// the probability of each first state; transition has rows k (from) and columns
// k.Twin() (to); logEmission, over t and k, is the log density of each
// observation in each state. Any other dims are independent series.
// Only the results that the model uses are computed.
func HiddenMarkov(t, k Dim, initial, transition, logEmission any) HMM {
	var hmm HMM
	outcome := with(initial, transition, logEmission).over(t, k).do(func(m *Model, x []Expr) Expr {
		to := k.Twin()
		x[1].needDims("HiddenMarkov", k.dim, to.dim)
		x[2].needDims("HiddenMarkov", t.dim, k.dim)
		transition, states := x[1], x[0].dims.With(x[1].dims...).With(x[2].dims...).Without(t.dim, to.dim)
		// Probabilities are rescaled at each step, so no logarithm is needed inside the loop.
		pivot := x[2].reduce(ir.Pivot, k.dim)
		emission := Exp(x[2].Sub(pivot))
		normalised := func(p Expr) Expr { return p.Div(total(p, k)) }

		predicted := Scan(t, x[0].spread(m, states...), func(p Expr) Expr {
			return total(normalised(p.Mul(emission)).Mul(transition), k).rename(to, k)
		})
		future := scan(ir.ReverseScan, t, []any{num(1).spread(m, states...)}, func(b []Expr) []Expr {
			// The step into t is governed by the transition out of t − 1.
			into := transition
			if into.dims.Has(t.dim) {
				into = into.gather(t, Max(t.Pos().Sub(1), 0))
			}
			return []Expr{normalised(timesVector(into, b[0].Mul(emission), k))}
		})[0]
		joint := predicted.Mul(emission)
		hmm = HMM{LogLik: Sum(Log(total(joint, k)).Add(pivot), t), Filtered: normalised(joint), Smoothed: normalised(joint.Mul(future))}
		return hmm.LogLik
	})
	if outcome.broken {
		return HMM{outcome, outcome, outcome}
	}
	return hmm
}
