package probe

import (
	"errors"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/stopwatch"
	"github.com/mcgen-dev/mcgen/runtime/target"
	"github.com/mcgen-dev/mcgen/runtime/team"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// repeatable returns a function that takes the gradient at q as NUTS does.
func repeatable(evaluator target.Evaluator, q []float64) func() {
	call, grad := asNUTSCalls(evaluator, q), make([]float64, len(q))
	return func() { call.evaluate(call.q, grad) }
}

// timeGradient takes the thread's CPU time for a gradient.
func timeGradient(model subject, point corpus.Point) (Reply, error) {
	q, err := model.unconstrain(point.Params)
	if err != nil {
		return Reply{}, err
	}
	evaluator, grad := model.Evaluator(), make([]float64, len(q))
	call := asNUTSCalls(evaluator, q)
	if total := call.evaluate(call.q, grad) + floats.Sum(grad); math.IsNaN(total) || math.IsInf(total, 0) {
		return Reply{}, errors.New("the log density or its gradient is not finite at the timing point")
	}
	reply := Reply{Nanoseconds: stopwatch.Best(stopwatch.Thread, func() { call.evaluate(call.q, grad) })[0], Path: vec.Path()}
	evaluator.LogProbGrad(q, grad)
	reply.GradientNorm = floats.Norm(grad, 2)
	return reply, nil
}

// Threads holds the nanoseconds, by the wall clock, that gradients take.
type Threads struct {
	One, Two float64 // for a team of this many threads
	Copies   float64 // for two teams of one, side by side
}

// timeThreads shares a gradient among threads as mcmc.Sample does.
func timeThreads(model subject, point corpus.Point) (Reply, error) {
	q, err := model.unconstrain(point.Params)
	if err != nil {
		return Reply{}, err
	}
	var gradients []func()
	for _, threads := range []int{1, 1, 2} {
		t := team.New(model, model.Evaluator(), threads)
		if t == nil {
			return Reply{}, errors.New("the sampler would not share this model among threads")
		}
		defer t.Close()
		grad := make([]float64, len(q))
		gradients = append(gradients, func() { t.LogProbGrad(q, grad) })
	}
	copies := func() {
		var other sync.WaitGroup
		other.Go(gradients[1])
		gradients[0]()
		other.Wait()
	}
	times := stopwatch.Best(stopwatch.Wall, gradients[0], gradients[2], copies)
	return Reply{Threads: Threads{One: times[0], Two: times[1], Copies: times[2]}}, nil
}
