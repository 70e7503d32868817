package probe

import (
	"context"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/stopwatch"
	"github.com/mcgen-dev/mcgen/runtime/density"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/stats"
)

// A Cost is what one way of differentiating comes to, in CPU time.
type Cost struct {
	Nanoseconds    float64 // for a value and gradient
	DrawsPerSecond float64 // least effective draws of one chain of NUTS, warm-up included
}

// raceDifferences sets the generated gradient against central differences of the generated density.
func raceDifferences(model subject, point corpus.Point, seed uint64) (Reply, error) {
	q, err := model.unconstrain(point.Params)
	if err != nil {
		return Reply{}, err
	}
	// There is one chain, so one evaluator serves.
	numerical, err := density.New(density.Func{Dim: model.Dim(), LogProb: model.Evaluator().LogProb})
	if err != nil {
		return Reply{}, err
	}
	times := stopwatch.Best(stopwatch.Thread, repeatable(model.Evaluator(), q), repeatable(numerical.Evaluator(), q))
	reply := Reply{Exact: Cost{Nanoseconds: times[0]}, Differences: Cost{Nanoseconds: times[1]}}
	options := mcmc.Options{Seed: seed, Chains: 1}
	if reply.Exact.DrawsPerSecond, err = drawRate(func() (*mcmc.Trace, error) { return model.sample(options) }); err != nil {
		return reply, err
	}
	reply.Differences.DrawsPerSecond, err = drawRate(func() (*mcmc.Trace, error) {
		return traceOf(mcmc.Sample(context.Background(), numerical, options))
	})
	return reply, err
}

// drawRate returns the least effective draws per CPU-second of a run, which must repeat exactly.
func drawRate(run func() (*mcmc.Trace, error)) (rate float64, err error) {
	var trace *mcmc.Trace
	nanoseconds := stopwatch.BestCold(func() { trace, err = run() })
	if err != nil {
		return 0, err
	}
	var summaries []stats.Summary
	for _, row := range trace.Summary() {
		summaries = append(summaries, row.Summary)
	}
	return 1e9 * LeastESS(summaries) / nanoseconds, nil
}
