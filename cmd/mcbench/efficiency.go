package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/probe"
)

func (b *bench) efficiency(ctx context.Context) error {
	t := table{
		title: "Effective draws per 1,000 gradients",
		method: "Least bulk or tail ESS over the parameters, from four chains with default options; " +
			"gradients include warm-up. Each figure is the median over the seeds.",
		cells:  []string{"seeds (CmdStan, mcgen)", "CmdStan", "mcgen"},
		ratios: []string{"gain"},
	}
	counted, err := readCounts(b.counts)
	if err != nil {
		return err
	}
	for _, p := range b.posteriors {
		b.progress("efficiency", p)
		seeds := b.seedsFor(p, 5, 3)
		theirs, err := b.stanEfficiencies(ctx, p, seeds, counted)
		if err != nil {
			return err
		}
		var ours []float64
		for _, seed := range seeds {
			fit, err := b.harness.Ask(ctx, probe.Request{Task: probe.Sample, Posterior: p, Seed: seed})
			if err != nil {
				return err
			}
			ours = append(ours, 1000*fit.LeastESS/float64(fit.Gradients))
		}
		t.rows = append(t.rows, compareMedians(p, theirs, ours))
	}
	t.print(b.out)
	return nil
}

// stanEfficiencies runs CmdStan only for the seeds that are not already counted,
// since counts do not depend on the clock.
func (b *bench) stanEfficiencies(ctx context.Context, p corpus.Posterior, seeds []uint64, counted []stanRun) (figures []float64, err error) {
	for _, seed := range seeds {
		var run stanRun
		switch i := slices.IndexFunc(counted, func(r stanRun) bool { return r.Name == p.Name && r.Seed == seed }); {
		case i >= 0:
			run = counted[i]
		case b.countsOnly:
			continue
		default:
			if run, err = b.stan.sample(ctx, p, seed, true); err == nil && b.counts != "" {
				err = appendCount(b.counts, run)
			}
			if err != nil {
				return nil, err
			}
		}
		figures = append(figures, 1000*run.LeastESS/float64(run.Gradients))
	}
	if len(figures) == 0 {
		return nil, fmt.Errorf("%s has no run of %s with a seed in %v", b.counts, p.Name, seeds)
	}
	return figures, nil
}

// compareMedians makes the row of a study in which more is better.
func compareMedians(p corpus.Posterior, theirs, ours []float64) row {
	return row{
		posterior: p,
		cells:     []string{fmt.Sprintf("%d, %d", len(theirs), len(ours)), figure(median(theirs)), figure(median(ours))},
		ratios:    []float64{median(ours) / median(theirs)},
	}
}
