// Package team shares the rows of a large model's gradient among threads.
//
// The rows are cut into shares whose number depends only on the model, and their
// results are added in order, so a result never depends on how many threads there are.
package team

import (
	"math"
	"math/bits"
	"sync/atomic"

	"github.com/mcgen-dev/mcgen/runtime/internal/guard"
	"github.com/mcgen-dev/mcgen/runtime/target"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

const (
	maxShares = 64
	// minWork is the least arithmetic in a share: some 100 µs, against the few that it takes to wake a thread.
	minWork = 1 << 20
	// minGain is how many times a share must outweigh the rest of the model, which each share repeats.
	minGain = 20
)

// A Team is an evaluator that works on several threads. Close stops them.
type Team struct {
	// Recentrer is that of the model, if it has one, for the methods that need no rows.
	target.Recentrer

	own    target.Evaluator
	shares []share // the first has no rows
	task   func(e target.Evaluator, s *share)
	tasks  struct {
		value, gradient, tuned func(e target.Evaluator, s *share)
	}
	q       []float64
	centre  *target.Centring
	next    atomic.Int32
	helpers int
	start   chan struct{}
	done    chan error // a helper's panic, or nil
}

type share struct {
	rows  target.Span
	value float64
	grad  []float64
}

// New returns a team of up to the given number of threads, or nil if an evaluator
// of the model says that its work cannot be shared or is too little. A team of one
// still takes the work share by share.
func New(model target.Model, example target.Evaluator, threads int) *Team {
	splitter, ok := example.(target.Splitter)
	if !ok {
		return nil
	}
	rows, rowWork, otherWork := splitter.Work()
	count := int(min(maxShares, rowWork/minWork, rowWork/(minGain*(otherWork+float64(model.Dim())))))
	if count < 2 {
		return nil
	}
	count = 1 << (bits.Len(uint(count)) - 1) // so that the usual numbers of threads divide it
	t := &Team{own: model.Evaluator(), shares: make([]share, count+1), helpers: max(min(threads, count)-1, 0),
		start: make(chan struct{}, count), done: make(chan error, count)}
	t.Recentrer, _ = t.own.(target.Recentrer)
	blocks := (rows + vec.Block - 1) / vec.Block
	edge := func(k int) int { return min(rows, blocks*max(k, 0)/count*vec.Block) }
	for k := range t.shares {
		t.shares[k] = share{rows: target.Span{Start: edge(k - 1), End: edge(k)}, grad: vec.Make(model.Dim())}
	}
	t.tasks.value = func(e target.Evaluator, s *share) { s.value = e.LogProb(t.q) }
	t.tasks.gradient = func(e target.Evaluator, s *share) { s.value = e.LogProbGrad(t.q, s.grad) }
	t.tasks.tuned = func(e target.Evaluator, s *share) {
		s.value = e.(target.Recentrer).LogProbGradIn(t.centre, t.q, s.grad)
	}
	evaluators := make([]target.Evaluator, t.helpers)
	for i := range evaluators { // all of them first, so that a panic here leaves no goroutine behind
		evaluators[i] = model.Evaluator()
	}
	for _, e := range evaluators {
		go t.help(e)
	}
	return t
}

// Close ends the team's goroutines.
func (t *Team) Close() { close(t.start) }

func (t *Team) help(e target.Evaluator) {
	// After runtime.Goexit in a user's function, run would otherwise wait for ever. After Close nothing reads this.
	defer func() { t.done <- guard.ErrExited }()
	for range t.start {
		t.done <- t.work(e)
	}
}

// work takes shares until none is left, and returns the panic of a user's function, if there is one.
func (t *Team) work(e target.Evaluator) (fault error) {
	defer guard.CatchPanic(&fault)
	for k := int(t.next.Add(1)) - 1; k < len(t.shares); k = int(t.next.Add(1)) - 1 {
		e.(target.Splitter).Restrict(t.shares[k].rows)
		t.task(e, &t.shares[k])
	}
	return nil
}

// run does a task for every share, and adds up the results. A panic on any thread
// is repeated on this one as a *PanicError, which keeps the first stack.
func (t *Team) run(task func(target.Evaluator, *share), q, grad []float64) float64 {
	t.task, t.q = task, q
	t.next.Store(0)
	for range t.helpers {
		t.start <- struct{}{}
	}
	fault := t.work(t.own)
	for range t.helpers {
		if other := <-t.done; other != nil {
			fault = other
		}
	}
	if fault != nil {
		panic(fault)
	}
	rest := t.shares[0]
	total := rest.value
	copy(grad, rest.grad)
	for _, s := range t.shares[1:] {
		total += s.value - rest.value
		for i := range grad {
			grad[i] += s.grad[i] - rest.grad[i]
		}
	}
	if math.IsNaN(total) {
		return math.Inf(-1)
	}
	return total
}

// LogProb returns the log density at q.
func (t *Team) LogProb(q []float64) float64 { return t.run(t.tasks.value, q, nil) }

// LogProbGrad returns the log density at q and overwrites grad with its gradient.
func (t *Team) LogProbGrad(q, grad []float64) float64 { return t.run(t.tasks.gradient, q, grad) }

// Grad overwrites grad with the gradient at q.
func (t *Team) Grad(q, grad []float64) { t.LogProbGrad(q, grad) }

// LogProbGradIn is LogProbGrad in the coordinates of c, for a model that has tunable parameters.
func (t *Team) LogProbGradIn(c *target.Centring, q, grad []float64) float64 {
	t.centre = c
	return t.run(t.tasks.tuned, q, grad)
}
