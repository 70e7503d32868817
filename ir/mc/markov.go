package mc

import (
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// An HMM is a hidden Markov model with its states summed out.
type HMM struct {
	LogLik   Expr // log p(y), for m.Potential
	Filtered Expr // P(state at t | y up to t), over t and the states
	Smoothed Expr // P(state at t | all y), over t and the states
}

// HiddenMarkov runs the forward algorithm along t, over the states k. initial is
// the probability of each first state; transition has rows k (from) and columns
// k.Twin() (to), and at position t governs the step to t + 1; logEmission, over t
// and k, is the log density of each observation in each state. Any other dims are
// independent series. Only the results that the model uses are computed.
func HiddenMarkov(t, k Dim, initial, transition, logEmission any) HMM {
	var hmm HMM
	outcome := with(initial, transition, logEmission).over(t, k).do(func(m *Model, x []Expr) Expr {
		c := markovChain{t: t, k: k, initial: x[0], transition: x[1], logEmission: x[2]}
		c.transition.needDims("the transition of HiddenMarkov", k.dim, k.Twin().dim)
		c.logEmission.needDims("the logEmission of HiddenMarkov", t.dim, k.dim)
		c.initial.needNoDim("the initial of HiddenMarkov", t, k.Twin())
		c.logEmission.needNoDim("the logEmission of HiddenMarkov", k.Twin())
		c.states = x[0].dims.With(x[1].dims...).With(x[2].dims...).Without(t.dim, k.Twin().dim)
		k.needSome()
		args := []argument{within("initial", c.initial, simplex{k}, k), within("transition", c.transition, simplex{k.Twin()}, k.Twin())}
		valid := m.settle(law{name: "HiddenMarkov", args: args}.needs(""), ir.SetOf(t.dim, k.dim, k.Twin().dim))

		if neverZero(c.initial.in(m)) && neverZero(c.transition.node) {
			hmm = c.rescaled()
		} else {
			hmm = c.inLogs()
		}
		hmm.LogLik = hmm.LogLik.Add(Where(valid, 0, -inf)) // a Where around it would slow the gradient
		return hmm.LogLik
	})
	if outcome.broken {
		return HMM{outcome, outcome, outcome}
	}
	return hmm
}

// neverZero reports whether the probabilities n are positive wherever a sampler can go.
func neverZero(n *ir.Node) bool {
	switch n.Op {
	case ir.Read:
		return n.Stage == ir.Continuous
	case ir.Gather:
		return neverZero(n.Args[0])
	case ir.Stack:
		return !slices.ContainsFunc(n.Args, func(part *ir.Node) bool { return !neverZero(part) })
	}
	return n.Range.Above(0)
}

type markovChain struct {
	t, k                             Dim
	initial, transition, logEmission Expr
	states                           ir.Dims // k, and the dims of the series
}

// backward scans from the end, and gives step the transition into the current position.
func (c markovChain) backward(last float64, step func(future, into Expr) Expr) Expr {
	into := c.transition
	if into.dims.Has(c.t.dim) {
		into = into.gather(c.t, Max(c.t.Pos().Sub(1), 0))
	}
	start := num(last).spread(c.t.model, c.states...)
	return scan(ir.ReverseScan, c.t, []any{start}, func(b []Expr) []Expr { return []Expr{step(b[0], into)} })[0]
}

// rescaled normalises the probabilities at each step, and needs no logarithm inside the loop.
func (c markovChain) rescaled() HMM {
	k := c.k
	pivot := c.logEmission.reduce(ir.Pivot, k.dim)
	emission := Exp(c.logEmission.Sub(pivot))
	normalised := func(p Expr) Expr { return p.Div(total(p, k)) }
	joint := Scan(c.t, c.initial.spread(k.model, c.states...), func(p Expr) Expr {
		return total(normalised(p.Mul(emission)).Mul(c.transition), k).rename(k.Twin(), k)
	}).Mul(emission)
	future := c.backward(1, func(b, into Expr) Expr { return normalised(timesVector(into, b.Mul(emission), k)) })
	return HMM{LogLik: Sum(Log(total(joint, k)).Add(pivot), c.t), Filtered: normalised(joint), Smoothed: normalised(joint.Mul(future))}
}

// inLogs is for chains with impossible steps, where the only path left may be one that rescaling rounds to 0.
func (c markovChain) inLogs() HMM {
	k := c.k
	normalised := func(logP Expr) Expr { return logP.Sub(LogSumExp(logP, k)) }
	joint := Scan(c.t, Log(c.initial).spread(k.model, c.states...), func(logP Expr) Expr {
		return LogSumExp(normalised(logP.Add(c.logEmission)).Add(Log(c.transition)), k).rename(k.Twin(), k)
	}).Add(c.logEmission)
	future := c.backward(0, func(b, into Expr) Expr {
		return normalised(LogSumExp(Log(into).Add(b.Add(c.logEmission).rename(k, k.Twin())), k.Twin()))
	})
	return HMM{LogLik: Sum(LogSumExp(joint, k), c.t), Filtered: Softmax(joint, k), Smoothed: Softmax(joint.Add(future), k)}
}
