package probe

import (
	"errors"
	"math"
	"runtime"
	"time"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// These match cmdstan/stan_grad_timer.cpp.
const (
	batches       = 15
	shortestBatch = 20 * time.Millisecond
)

// timeGradient takes the thread's CPU time for a gradient, in the best of several batches.
func timeGradient(model subject, p corpus.Posterior) (Reply, error) {
	point, err := p.TimingPoint()
	if err != nil {
		return Reply{}, err
	}
	q, err := model.unconstrain(point.Params)
	if err != nil {
		return Reply{}, err
	}
	call, grad := asNUTSCalls(model.Evaluator(), q), make([]float64, len(q))
	total := call.evaluate(call.q, grad)
	for _, g := range grad {
		total += g
	}
	if math.IsNaN(total) || math.IsInf(total, 0) {
		return Reply{}, errors.New("the log density or its gradient is not finite at point.json")
	}

	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if _, err := threadTime(); err != nil {
		return Reply{}, err
	}
	batch := func(calls int) time.Duration {
		start, _ := threadTime() // a clock that has answered once does not fail
		for range calls {
			call.evaluate(call.q, grad)
		}
		end, _ := threadTime()
		return end - start
	}
	calls := 1
	for batch(calls) < shortestBatch {
		calls *= 2
	}
	best := batch(calls)
	for range batches - 1 {
		best = min(best, batch(calls))
	}
	return Reply{Nanoseconds: float64(best) / float64(calls), Path: vec.Path()}, nil
}
