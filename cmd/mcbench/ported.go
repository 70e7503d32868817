package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
)

func (o options) portedModels() []corpus.Posterior {
	example := func(name string) corpus.Posterior {
		return corpus.Simulated(name, filepath.Join(o.root, "examples", name))
	}
	sparse := o.benchModel("sparse").Sized(200, 50)
	sparse.HeavyTailed = []string{"lambda", "slab"}
	return []corpus.Posterior{
		example("raters").Sized(1000, 4),
		sparse,
		o.benchModel("growth").Sized(1200, 0),
		example("returns").Sized(1000, 0),
		o.benchModel("trend").Sized(500, 0),
		o.benchModel("exposure").Sized(500, 2),
		example("recapture").Sized(300, 8),
		o.benchModel("factors").Sized(500, 16),
		o.benchModel("dosing"),
		o.benchModel("forests").Sized(100, 8),
	}
}

// longTwinRun is the CPU time, in seconds, beyond which a twin is given no further seed.
const longTwinRun = 8

func (b *bench) ported(ctx context.Context) error {
	t := table{
		title: "Ten ported models",
		method: "Least bulk or tail ESS over the identified quantities, per CPU-second of whole processes that read JSON and write CSV: " +
			"four chains with default options on one core, and the median over the seeds. The data are simulated. The gap is the " +
			"greatest difference between the two posteriors, in Monte Carlo standard errors, over each quantity's mean and its 5%, 50% and " +
			"95% quantiles. Chance passes the limit once in a thousand times.",
		cells:  []string{"seeds (CmdStan, mcgen)", "CmdStan", "mcgen", "gap (limit)"},
		ratios: []string{"speed-up"},
		goals:  []goal{{target: atLeast(10)}, {target: atLeast(3), each: true}},
	}
	var mismatches error
	for _, p := range b.portedModels() {
		b.progress("ported", p)
		theirs, ours, err := b.sampleTwins(ctx, p)
		if err != nil {
			return fmt.Errorf("%s: %w", p.Name, err)
		}
		gap, err := corpus.WidestGap(ours.draws, theirs.draws, p.HeavyTailed)
		if err != nil {
			return fmt.Errorf("%s: %w", p.Name, err)
		}
		cell := fmt.Sprintf("%.1f (%.1f)", gap.Z, gap.Limit)
		if !gap.Chance() {
			cell += " **missed**"
			mismatches = errors.Join(mismatches, fmt.Errorf("%s differs from its twin by %.1f standard errors in %s", p.Name, gap.Z, gap.Where))
		}
		r := compareMedians(p, theirs.rates, ours.rates)
		r.cells = append(r.cells, cell)
		t.rows = append(t.rows, r)
	}
	t.print(b.out)
	return mismatches
}

// A series is one sampler's runs: all their chains, and each one's effective draws per CPU-second.
type series struct {
	draws corpus.Draws
	rates []float64
}

func (s *series) add(dir string, variables []string, seconds float64) error {
	draws, err := readDraws(dir, variables)
	s.rates = append(s.rates, leastESS(draws)/seconds)
	for name, chains := range draws {
		s.draws[name] = append(s.draws[name], chains...)
	}
	return err
}

// sampleTwins keeps the variables that the simulation gives true values for, which are the identified ones.
func (b *bench) sampleTwins(ctx context.Context, p corpus.Posterior) (theirs, ours series, err error) {
	theirs.draws, ours.draws = corpus.Draws{}, corpus.Draws{}
	_, truth, err := p.JSON()
	if err != nil {
		return theirs, ours, err
	}
	identified, err := truth.Parameters()
	if err != nil {
		return theirs, ours, err
	}
	sampler, err := b.harness.BuildSampler(ctx, p)
	if err != nil {
		return theirs, ours, err
	}
	var stan stanRun
	for _, seed := range b.seedsFor(p, 3, 3) {
		if stan.Seconds <= longTwinRun {
			if stan, err = b.stan.sample(ctx, p, seed, false); err == nil {
				err = theirs.add(b.stan.drawsDir(), identified, stan.Seconds)
			}
			if err != nil {
				return theirs, ours, err
			}
		}
		dir, seconds, err := b.runSampler(ctx, sampler, filepath.Join(b.stan.stagedDir(p), "data.json"), seed)
		if err == nil {
			err = ours.add(dir, identified, seconds)
		}
		if err != nil {
			return theirs, ours, err
		}
	}
	return theirs, ours, nil
}
