package serving_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

// A bubble of synctest fails if a goroutine is left in it, so these tests also look for leaks.

// moments yields the evaluations, from 1, at which to interrupt a job: under MCGEN_LONG
// all of them, and otherwise the first ones and an even spread.
func moments(t *testing.T, j job) iter.Seq[int64] {
	const first, spread = 12, 40
	var total atomic.Int64
	if err := j.run(t.Context(), func() { total.Add(1) }); err != nil || total.Load() < first {
		t.Fatalf("left alone, it ends after %d evaluations with %v", total.Load(), err)
	}
	return func(yield func(int64) bool) {
		for at := int64(1); at <= total.Load() && yield(at); at++ {
			if at > first && !long() {
				at += total.Load() / spread
			}
		}
	}
}

func eachJob(t *testing.T, test func(*testing.T, job)) {
	withThreads(t)
	for _, j := range jobs() {
		t.Run(j.name, func(t *testing.T) { synctest.Test(t, func(t *testing.T) { test(t, j) }) })
	}
}

func TestCancellationInEveryPhase(t *testing.T) {
	eachJob(t, func(t *testing.T, j job) {
		for at := range moments(t, j) {
			ctx, cancel := context.WithCancel(t.Context())
			var count, late atomic.Int64
			err := j.run(ctx, func() {
				if ctx.Err() != nil {
					late.Add(1)
				} else if count.Add(1) == at {
					cancel()
				}
			})
			if cancel(); late.Load() > int64(j.slack) || err != nil && !errors.Is(err, context.Canceled) || err == nil && !finishes(t, j, count.Load()) {
				t.Fatalf("cancelled in evaluation %d, it made %d more and returned %v", at, late.Load(), err)
			}
		}
	})
}

// finishes reports whether the job has next to nothing left to do after so many evaluations.
func finishes(t *testing.T, j job, evaluations int64) bool {
	var total atomic.Int64
	return j.run(t.Context(), func() { total.Add(1) }) == nil && total.Load() <= evaluations+int64(j.slack)
}

// Each evaluation takes a second of the bubble's clock, so the time overrun is a count.
func TestDeadlineInEveryPhase(t *testing.T) {
	eachJob(t, func(t *testing.T, j job) {
		began := time.Now()
		if err := j.run(t.Context(), func() { time.Sleep(time.Second) }); err != nil {
			t.Fatal(err)
		}
		whole := time.Since(began)
		for tenths := range time.Duration(9) {
			deadline := time.Now().Add((whole * tenths / 10).Truncate(time.Second) + time.Second/2)
			ctx, cancel := context.WithDeadline(t.Context(), deadline)
			err := j.run(ctx, func() { time.Sleep(time.Second) })
			if cancel(); time.Since(deadline) > time.Duration(1+j.slack)*time.Second || !errors.Is(err, context.DeadlineExceeded) {
				t.Fatalf("%d tenths of the way, it overran by %v and returned %v", tenths, time.Since(deadline), err)
			}
		}
	})
}

func TestAnEndedContextCostsNoEvaluation(t *testing.T) {
	eachJob(t, func(t *testing.T, j job) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		count := 0
		if err := j.run(ctx, func() { count++ }); !errors.Is(err, context.Canceled) || count > 0 {
			t.Errorf("it made %d evaluations and returned %v", count, err)
		}
	})
}

func TestTheJobsReachTheirPhases(t *testing.T) {
	options, iterations := withRivals, 0
	options.Progress = func(chains []mcmc.Progress) { iterations = chains[0].Warmup }
	if kept := must(mcmc.Sample(t.Context(), peaks(nothing), options)).Chains()[0].Warmup; iterations <= kept {
		t.Errorf("warm-up kept %d iterations of %d, so it tried no rival start", kept, iterations)
	}
	steps := 0
	for _, stats := range must(mcmc.Sample(t.Context(), wide(nothing), deepTrees)).Chains()[0].Stats {
		steps = max(steps, stats.Steps)
	}
	if steps < 255 {
		t.Errorf("the deepest tree has %d steps", steps)
	}
}

func TestOneChainsFailureStopsTheOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const chains = 4
		var failed atomic.Bool
		var late atomic.Int64
		// The sink's error is of a context of its own, and must not pass for a cancellation of the fit.
		failure := fmt.Errorf("the upload was dropped: %w", context.Canceled)
		model := peaks(func() {
			if time.Sleep(time.Second); failed.Load() {
				late.Add(1)
			}
		})
		fit, err := mcmc.Sample(t.Context(), model, mcmc.Options{Chains: chains, Warmup: 20, Stream: func(start mcmc.Start) (mcmc.Sink, error) {
			if start.Chain != 2 {
				return nil, nil
			}
			failed.Store(true)
			return nil, failure
		}})
		if fit != nil || !errors.Is(err, failure) || late.Load() > 2*(chains-1) {
			t.Errorf("got a fit: %v, and %v, after %d more gradients", fit != nil, err, late.Load())
		}
	})
}
