package main

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/limit"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/probe"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/stopwatch"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

const (
	million     = 1_000_000
	bytesInReal = 8
)

func (o options) scaleModels() []corpus.Posterior {
	return []corpus.Posterior{
		o.benchModel("gaussian"), o.benchModel("logistic"), o.benchModel("clusters"), o.benchModel("columns"),
		corpus.Simulated("garch", filepath.Join(o.root, "testdata", "corpus", "garch")),
		corpus.Simulated("process", filepath.Join(o.root, "examples", "gp")),
	}
}

// A scaler asks about the models of the scale study. After a failure it only keeps the error.
type scaler struct {
	put func(task probe.Task, model string, rows, columns int) (probe.Reply, error)
	err error
}

func (s *scaler) ask(task probe.Task, model string, rows, columns int) (reply probe.Reply) {
	if s.err == nil {
		reply, s.err = s.put(task, model, rows, columns)
	}
	return reply
}

func (b *bench) scale(ctx context.Context) error {
	models := b.scaleModels()
	put := func(task probe.Task, model string, rows, columns int) (probe.Reply, error) {
		p := models[slices.IndexFunc(models, func(p corpus.Posterior) bool { return p.Name == model })]
		b.progress("scale", p)
		threads := oneCore
		if task == probe.TimeThreads {
			threads = "GOMAXPROCS=2"
		}
		return b.harness.Ask(ctx, probe.Request{Task: task, Posterior: p.Sized(rows, columns), Seed: 1}, threads)
	}
	var measurements []func() ([]score, error)
	for _, measure := range []func(*scaler) []score{collapsed, streamed, threaded, bound, scanned, factorised, differenced} {
		measurements = append(measurements, func() ([]score, error) {
			s := &scaler{put: put}
			if scores := measure(s); s.err == nil {
				return scores, nil
			}
			return nil, s.err
		})
	}
	return b.report("Scale", "Simulated data, on the "+vec.Path()+" path. Times are the best of several, in CPU time on one core, "+
		"except that threads are timed by the wall clock. Binding and copying both take fresh memory from the system. "+
		"Peak memory is that of a process that makes the data, keeps them, binds them and takes gradients.", measurements...)
}

func collapsed(s *scaler) []score {
	few, many := s.ask(probe.TimeGradient, "gaussian", 1000, 10), s.ask(probe.TimeGradient, "gaussian", million, 10)
	return []score{ratioOf("Gaussian regression, 10 predictors: a gradient of a million rows against a thousand",
		many.Nanoseconds, few.Nanoseconds, duration, atMost(1.1))}
}

func streamed(s *scaler) []score {
	const columns = 20
	ours := s.ask(probe.WeighGradient, "logistic", million, columns)
	matrix := vec.Make(million * columns)
	vec.Fill(matrix, 1)
	read := stopwatch.Best(stopwatch.Thread, func() { vec.Sum(matrix) })[0]
	return []score{
		ratioOf("logistic regression, a million rows of 20 predictors: a gradient against summing the matrix",
			ours.Nanoseconds, read, duration, atMost(2)),
		ratioOf("its peak memory against the data", ours.PeakBytes, million*(columns+1)*bytesInReal, megabytes, atMost(2.5)),
	}
}

func threaded(s *scaler) []score {
	t := s.ask(probe.TimeThreads, "clusters", million, 0).Threads
	copies := ratioOf("two independent copies of it: in turn against side by side", 2*t.One, t.Copies, duration, target{})
	return []score{
		ratioOf("mixture of five normals, a million points: a gradient on one thread against two",
			t.One, t.Two, duration, atLeast(min(1.6, copies.ratio))),
		copies,
	}
}

func bound(s *scaler) []score {
	const rows = 10 * million
	few, many := s.ask(probe.TimeBinding, "columns", rows/10, 0), s.ask(probe.TimeBinding, "columns", rows, 0)
	return []score{
		ratioOf("binding ten million distinct rows of 4 columns, against copying them", many.Nanoseconds, many.Copying, duration, atMost(3)),
		ratioOf("binding a row of ten million, against a row of one million", many.Nanoseconds/rows, few.Nanoseconds/(rows/10), duration, atMost(1.5)),
	}
}

// baseMemory is the peak of a process that has next to no data.
func baseMemory(s *scaler, model string) float64 {
	return s.ask(probe.WeighGradient, model, 10, 0).PeakBytes
}

func scanned(s *scaler) []score {
	ours := s.ask(probe.WeighGradient, "garch", million, 0)
	return []score{
		ratioOf("GARCH, a million steps: a gradient against its two bare recurrences, forward and back",
			ours.Nanoseconds, limit.Recurrences(million), duration, atMost(3)),
		ratioOf("the memory that it adds, against the series", ours.PeakBytes-baseMemory(s, "garch"), million*bytesInReal, megabytes, atMost(10)),
	}
}

func factorised(s *scaler) []score {
	const n = 500
	ours := s.ask(probe.WeighGradient, "process", n, 0)
	scores := []score{ratioOf("Gaussian process, 500 points: the memory that it adds, against one matrix",
		ours.PeakBytes-baseMemory(s, "process"), n*n*bytesInReal, megabytes, atMost(10))}
	if peak, ok := limit.Measure(); ok {
		scores = append(scores, ratioOf("a gradient against the n³/2 multiply-adds of a Cholesky factor and its adjoint, at the processor's limit",
			ours.Nanoseconds, n*n*n/2*peak.MultiplyAdd, duration, atMost(5)))
	}
	return scores
}

func differenced(s *scaler) []score {
	r := s.ask(probe.RaceDifferences, "gaussian", 300, 19)
	return []score{
		ratioOf("regression, 21 parameters and 300 rows: central differences of the generated density against its gradient",
			r.Differences.Nanoseconds, r.Exact.Nanoseconds, duration, target{}),
		ratioOf("NUTS on it, in effective draws: with the gradient against with differences",
			r.Exact.DrawsPerSecond, r.Differences.DrawsPerSecond, perSecond, target{}),
	}
}
