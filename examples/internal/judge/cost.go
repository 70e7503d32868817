package judge

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/imh"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/schedule"
)

// Time runs one chain for so many iterations after warm-up and its checks, and times only those.
func Time[D any](b *testing.B, model mcmc.Model[D], steps schedule.Schedule, keep string, iterations int) {
	const warmup = 200
	seen := 0
	clock := imh.Move{
		Propose: func(*imh.Trace, *rand.Rand) (imh.Aux, float64) {
			if seen++; seen == warmup {
				b.ResetTimer()
			}
			return imh.Aux{}, math.Inf(-1)
		},
		LogQ:       func(*imh.Trace, imh.Aux) float64 { return 0 },
		Involution: func(*imh.Trace, imh.Aux) imh.Jump { return imh.Jump{} },
	}
	options := mcmc.Options{Chains: 1, Warmup: warmup, Draws: 1, Thin: iterations, Keep: []string{keep}, Schedule: schedule.Sequence(steps, schedule.Go(clock))}
	Must(mcmc.Sample(b.Context(), model, options))
}

// NoAllocations fails the test if 5,000 more iterations allocate more than setting
// up a fit varies by, and scratch memory takes to grow.
func NoAllocations[D any](t *testing.T, model mcmc.Model[D], steps schedule.Schedule) {
	t.Helper()
	count := func(draws int) float64 {
		options := mcmc.Options{Chains: 1, Warmup: 200, Draws: draws, Schedule: steps}
		return testing.AllocsPerRun(1, func() { Must(mcmc.Sample(t.Context(), model, options)) })
	}
	const growth = 100
	if more := count(5100) - count(100); more > growth {
		t.Errorf("5,000 iterations of %s allocate %v times", model.Name(), more)
	}
}
