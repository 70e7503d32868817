package mcmc_test

import (
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/mcgen-dev/mcgen/runtime/density"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/schedule"
)

// cliff is a standard normal in two dimensions, whose trajectories diverge where x passes 1.5.
func cliff(t *testing.T) model {
	t.Helper()
	m, err := density.New(density.Func{Names: []string{"x", "y"}, LogProb: func(q []float64) float64 {
		return -q[0]*q[0]/2 - q[1]*q[1]/2 - 1e6*indicator(q[0] > 1.5)
	}})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func divergences(stats []mcmc.Stats) int {
	return len(slices.DeleteFunc(slices.Clone(stats), func(s mcmc.Stats) bool { return !s.Divergent }))
}

func TestStreamGivesEveryDrawAndStoreBoundsMemory(t *testing.T) {
	var byKernel, bySchedule schedule.Schedule
	if err := bySchedule.Set("nuts"); err != nil {
		t.Fatal(err)
	}
	for _, steps := range []schedule.Schedule{byKernel, bySchedule} {
		options := mcmc.Options{Seed: 1, Chains: 2, Warmup: 60, Draws: 103, Keep: []string{"y"}, Schedule: steps}
		whole := sample(t, cliff(t), options).Chains()

		streamed := make([]mcmc.Chain, 2)
		var last []mcmc.Progress
		options.Store, options.Progress = 11, func(chains []mcmc.Progress) { last = chains }
		options.Stream = func(start mcmc.Start) (mcmc.Sink, error) {
			chain := &streamed[start.Chain]
			return func(row []float64, stats mcmc.Stats) error {
				chain.Rows, chain.Stats = append(chain.Rows, row...), append(chain.Stats, stats)
				return nil
			}, nil
		}
		for c, stored := range sample(t, cliff(t), options).Chains() {
			if !slices.Equal(streamed[c].Rows, whole[c].Rows) || !reflect.DeepEqual(streamed[c].Stats, whole[c].Stats) {
				t.Errorf("chain %d streamed other draws than it stores", c)
			}
			if cap(stored.Rows) != 11 || stored.Made != 103 {
				t.Fatalf("chain %d has room for %d draws of %d", c, cap(stored.Rows), stored.Made)
			}
			for i, y := range stored.Rows {
				if diverged := divergences(whole[c].Stats[10*i:min(103, 10*i+10)]) > 0; y != whole[c].Rows[10*i] || stored.Stats[i].Divergent != diverged {
					t.Errorf("stored draw %d of chain %d is not draw %d with the divergences that follow it", i, c, 10*i)
				}
			}
			if p := last[c]; p.Warmup < 60 || p.Draws != 103 || p.Total != 103 || p.Left != 0 || p.Divergences != divergences(whole[c].Stats) {
				t.Errorf("chain %d ended at %+v", c, p)
			}
		}
		if divergences(whole[0].Stats) == 0 {
			t.Error("no draw diverged, so their counts went untested")
		}
	}
}

func TestProgressComesDuringTheRunAndASinkCanEndIt(t *testing.T) {
	enough, seen := errors.New("enough"), make(chan mcmc.Progress, 1)
	options := mcmc.Options{Chains: 1, Warmup: 20, Draws: 1000, Progress: func(chains []mcmc.Progress) {
		if chains[0].Draws == 10 && len(seen) == 0 {
			seen <- chains[0]
		}
	}}
	var p mcmc.Progress
	options.Stream = func(mcmc.Start) (mcmc.Sink, error) {
		draws := 0
		return func([]float64, mcmc.Stats) error {
			if draws++; draws < 10 {
				return nil
			}
			p = <-seen
			return enough
		}, nil
	}
	began := time.Now()
	if fit, err := mcmc.Sample(t.Context(), cliff(t), options); fit != nil || !errors.Is(err, enough) {
		t.Errorf("got %v, want the sink's error", err)
	}
	if p.Left <= 0 || p.Left > 990/9*time.Since(began) {
		t.Errorf("%v are left after 10 draws of 1000 in %v", p.Left, time.Since(began))
	}
}
