package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/probe"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

// confirmingDraws is four times the default number of draws.
const confirmingDraws = 4000

func (b *bench) reliability(ctx context.Context) error {
	t := table{
		title: "Reliability",
		method: "Fits with default options, one for each seed. A fit that passes `Check` but misses the reference " +
			"posterior is run again with four times the draws, and is quietly wrong if it misses again.",
		cells: []string{"fits", "pass `Check`", "of those, miss", "quietly wrong", "warnings"},
	}
	var wrong []string
	for _, p := range b.posteriors {
		b.progress("reliability", p)
		seeds := b.seedsFor(p, 20, 5)
		tally, err := tallyFits(seeds, func(seed uint64, draws int) (probe.Reply, error) {
			return b.harness.Ask(ctx, probe.Request{Task: probe.JudgeSample, Posterior: p, Seed: seed, Draws: draws})
		})
		if err != nil {
			return err
		}
		for _, fit := range tally.wrong {
			wrong = append(wrong, p.Name+", "+fit)
		}
		t.rows = append(t.rows, row{posterior: p, cells: []string{
			fmt.Sprint(len(seeds)), fmt.Sprint(tally.passed), fmt.Sprint(tally.missed), fmt.Sprint(len(tally.wrong)), tally.listWarnings(),
		}})
	}
	t.print(b.out)
	if len(wrong) > 0 {
		return fmt.Errorf("quietly wrong:\n%s", strings.Join(wrong, "\n"))
	}
	return nil
}

// A tally counts the fits of one posterior by outcome.
type tally struct {
	passed, missed int
	wrong          []string
	warnings       map[mcmc.ProblemKind]int
}

// tallyFits calls fit for each seed, with 0 draws to mean the default.
func tallyFits(seeds []uint64, fit func(seed uint64, draws int) (probe.Reply, error)) (tally, error) {
	t := tally{warnings: map[mcmc.ProblemKind]int{}}
	for _, seed := range seeds {
		first, err := fit(seed, 0)
		if err != nil {
			return t, err
		}
		for _, kind := range first.Problems {
			t.warnings[kind]++
		}
		if len(first.Problems) > 0 {
			continue
		}
		t.passed++
		if len(first.Verdict.Misses) == 0 {
			continue
		}
		t.missed++
		longer, err := fit(seed, confirmingDraws)
		if err != nil {
			return t, err
		}
		if misses := longer.Verdict.Misses; len(misses) > 0 {
			t.wrong = append(t.wrong, fmt.Sprintf("seed %d: %s", seed, strings.Join(misses, "; ")))
		}
	}
	return t, nil
}

func (t tally) listWarnings() string {
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(t.warnings)) {
		parts = append(parts, fmt.Sprintf("%s %d", kind, t.warnings[kind]))
	}
	return strings.Join(parts, ", ")
}
