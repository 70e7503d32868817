package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/probe"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// oneCore keeps a Go program, garbage collector and all, to one running thread.
const oneCore = "GOMAXPROCS=1"

const gradientMethod = "Log density and gradient as NUTS calls them, at the same point, on one core: " +
	"CPU time in the best of 15 batches of at least 20 ms."

// A race times gradients beside a peer's.
type race struct {
	study, rival string
	peer         peer
	posteriors   []corpus.Posterior
	// checked says that the peer has the same coordinates, so that its gradient must agree.
	checked bool
}

func (b *bench) gradient(ctx context.Context) error {
	return b.race(ctx, race{"gradient", "CmdStan", b.stan, b.posteriors, false}, table{
		title:  "Time per gradient",
		method: gradientMethod,
		goals: []goal{
			{target: atLeast(10)},
			{target: atLeast(5), classes: []string{"glm", "structured"}},
			{target: atLeast(2), each: true},
		},
	})
}

func (o options) jaxModels() []corpus.Posterior {
	return slices.DeleteFunc(slices.Clone(o.posteriors), func(p corpus.Posterior) bool {
		return !slices.Contains([]string{"wells", "election", "irt", "mixture"}, p.Name)
	})
}

func (b *bench) jax(ctx context.Context) error {
	return b.race(ctx, race{"jax", "NumPyro", b.numpyro, b.jaxModels(), true}, table{
		title: "Time per gradient beside NumPyro",
		method: gradientMethod + " NumPyro's potential is jitted in float64, and a whole batch runs inside " +
			"one `lax.fori_loop`, so Python's dispatch is paid once a batch. The two gradients must agree.",
		goals: []goal{{target: atLeast(3), each: true}},
	})
}

func (o options) unseenModels() []corpus.Posterior {
	return []corpus.Posterior{
		o.benchModel("counts").Sized(5000, 0),
		o.benchModel("horseshoe").Sized(100, 200),
		o.benchModel("ordinal").Sized(2000, 6),
		o.benchModel("slopes").Sized(2000, 0),
		o.benchModel("volatility").Sized(1000, 0),
	}
}

func (b *bench) unseen(ctx context.Context) error {
	return b.race(ctx, race{"unseen", "CmdStan", b.stan, b.unseenModels(), true}, table{
		title: "Time per gradient on models outside the corpus",
		method: gradientMethod + " The models of testdata/bench are written with no thought for speed, and their " +
			"Stan twins with much. The data are simulated, and the two gradients must agree.",
		goals: []goal{{target: atLeast(5)}, {target: atLeast(2), each: true}},
	})
}

func (b *bench) race(ctx context.Context, race race, t table) error {
	t.cells = []string{race.rival + " (µs)"}
	paths := []string{vec.Path()}
	for _, path := range b.paths {
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	for _, path := range paths {
		t.cells, t.ratios = append(t.cells, "mcgen, "+path+" (µs)"), append(t.ratios, "speed-up, "+path)
	}
	for _, p := range race.posteriors {
		b.progress(race.study, p)
		theirs, err := race.peer.gradient(ctx, p)
		if err != nil {
			return err
		}
		r := row{posterior: p, cells: []string{figure(theirs.Nanoseconds / 1e3)}}
		for _, path := range paths {
			ours, err := b.harness.Ask(ctx, probe.Request{Task: probe.TimeGradient, Posterior: p}, oneCore, "MCGEN_VEC="+path)
			switch {
			case err != nil:
				return err
			case ours.Path != path:
				return fmt.Errorf("this processor cannot run the %s path", path)
			case race.checked && !(math.Abs(ours.GradientNorm/theirs.GradientNorm-1) < 1e-8):
				return fmt.Errorf("%s: the gradient's length is %v, but %s's is %v", p.Name, ours.GradientNorm, race.rival, theirs.GradientNorm)
			}
			r.cells, r.ratios = append(r.cells, figure(ours.Nanoseconds/1e3)), append(r.ratios, theirs.Nanoseconds/ours.Nanoseconds)
		}
		t.rows = append(t.rows, r)
	}
	t.print(b.out)
	return nil
}
