package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/probe"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// oneCore keeps a Go program, garbage collector and all, to one running thread.
const oneCore = "GOMAXPROCS=1"

func (b *bench) gradient(ctx context.Context) error {
	t := table{
		title: "Time per gradient",
		method: "Log density and gradient as NUTS calls them, at the same point, on one core: " +
			"thread CPU time in the best of 15 batches of at least 20 ms.",
		cells: []string{"CmdStan (µs)"},
	}
	paths := []string{vec.Path()}
	for _, path := range b.paths {
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	for _, path := range paths {
		t.cells, t.ratios = append(t.cells, "mcgen, "+path+" (µs)"), append(t.ratios, "speed-up, "+path)
	}
	for _, p := range b.posteriors {
		b.progress("gradient", p)
		theirs, err := b.stan.gradient(ctx, p)
		if err != nil {
			return err
		}
		r := row{posterior: p, cells: []string{figure(theirs / 1e3)}}
		for _, path := range paths {
			ours, err := b.harness.Ask(ctx, probe.Request{Task: probe.TimeGradient, Posterior: p}, oneCore, "MCGEN_VEC="+path)
			if err != nil {
				return err
			}
			if ours.Path != path {
				return fmt.Errorf("this processor cannot run the %s path", path)
			}
			r.cells, r.ratios = append(r.cells, figure(ours.Nanoseconds/1e3)), append(r.ratios, theirs/ours.Nanoseconds)
		}
		t.rows = append(t.rows, r)
	}
	t.print(b.out)
	return nil
}
