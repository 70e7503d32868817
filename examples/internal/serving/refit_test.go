package serving_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/mcgen-dev/mcgen/examples/internal/serving"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// refit binds fresh data and fits it. In turn the fit succeeds, is cancelled, fails and panics,
// with plain chains, with threads and with moves.
func refit(t *testing.T, i int) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := mcmc.Options{Seed: uint64(i), Chains: 2, Warmup: 20, Draws: 20, MaxDepth: 3, Progress: func([]mcmc.Progress) {}}
	var want error
	mishap := nothing
	switch i % 5 {
	case 1:
		mishap, want = cancel, context.Canceled
	case 2:
		want = errors.New("the sink is full")
		options.Stream = func(mcmc.Start) (mcmc.Sink, error) { return nil, want }
	case 3:
		mishap = explode
	}
	var count atomic.Int64
	data := groupedData(uint64(i), 5+i%11, func() {
		if count.Add(1) == int64(1+i%37) {
			mishap()
		}
	})
	var err error
	switch i % 7 {
	case 0:
		options.Chains, options.Warmup, options.Draws = 1, 5, 5
		large := groupedData(uint64(i), vec.Block+1+i%11, nil)
		large.Hook = data.Hook
		_, err = mcmc.Sample(ctx, threaded{must(serving.NewGrouped(large))}, options)
	case 1:
		_, err = mcmc.Sample(ctx, must(serving.NewSwitching(serving.SwitchingData{Y: data.Y, Hook: data.Hook})), options)
	default:
		err = fitAndUse(ctx, data, options)
	}
	if i%5 == 3 {
		wantPanic(t, err)
	} else if !errors.Is(err, want) {
		t.Fatalf("refit %d: got %v, want %v", i, err, want)
	}
}

func fitAndUse(ctx context.Context, data serving.GroupedData, options mcmc.Options) error {
	model := must(serving.NewGrouped(data))
	fit, err := mcmc.Sample(ctx, model, options)
	if err != nil {
		return err
	}
	_ = fit.Check() // so short a fit fails it, and only the work matters here
	return errorOf(must(model.ForNewData(data)).Predict(fit, 1))
}

func liveBytes() int64 {
	runtime.GC()
	runtime.GC() // a sync.Pool lets go at the second
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestRefitsLeaveNothingBehind(t *testing.T) {
	withThreads(t)
	const rounds, noise = 10, 128 << 10 // the runtime keeps some 40 KB of spare goroutines
	refits := 1000
	if long() {
		refits = 10_000
	}
	synctest.Test(t, func(t *testing.T) { // which fails if a goroutine is left
		var live []int64
		for i := range refits {
			if refit(t, i); (i+1)%(refits/rounds) == 0 {
				synctest.Wait()
				live = append(live, liveBytes())
			}
		}
		t.Logf("bytes in use after each tenth of %d refits: %v", refits, live)
		if growth := slices.Min(live[rounds-2:]) - slices.Min(live[:2]); growth > noise {
			t.Errorf("the heap grew by %d bytes: %v", growth, live)
		}
	})
}
