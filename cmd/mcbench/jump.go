package main

import (
	"context"
	"fmt"
	"maps"
	"math"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/probe"
	"github.com/mcgen-dev/mcgen/runtime/stats"
)

// Each system runs one chain of this length over the labels.
const (
	labelsWarmup = 50
	labelsDraws  = 300
)

func (o options) jumpModels() []corpus.Posterior {
	return []corpus.Posterior{o.benchModel("labels").Sized(100_000, 0)}
}

func (b *bench) jump(ctx context.Context) error {
	method := fmt.Sprintf("Moves and sweeps are the examples' Go benchmarks, the best of 5 by the wall clock on one core. Effective draws are the least bulk "+
		"or tail ESS of the weights, means and scale, per CPU-second of one chain of %d + %d iterations from the true values. "+
		"JAGS's time to read the data and build its graph is measured and subtracted. The two posterior means must agree.", labelsWarmup, labelsDraws)
	return b.report("Moves and discrete parameters", method,
		func() ([]score, error) {
			t, err := b.goBenchmarks(ctx, "./examples/changepoints", "BirthDeath", "ns/op", "by_hand", "generated", "plain_Go")
			if err != nil {
				return nil, err
			}
			return []score{
				ratioOf("coal, a birth or death: generated against specialised by hand", t[1], t[0], duration, atMost(2)),
				ratioOf("the same in plain Go against specialised by hand", t[2], t[0], duration, target{}),
			}, nil
		},
		func() ([]score, error) {
			t, err := b.goBenchmarks(ctx, "./examples/internal/proving", "Sweep", "ns/label", "100000", "10000")
			if err != nil {
				return nil, err
			}
			return []score{ratioOf("a label in a sweep over 100,000, against in a sweep over 10,000", t[0], t[1], duration, atMost(1.5))}, nil
		},
		func() ([]score, error) { return b.labels(ctx) })
}

// goBenchmarks returns the least figure, in the given unit, for each case of a Go benchmark.
func (b *bench) goBenchmarks(ctx context.Context, pkg, name, unit string, cases ...string) ([]float64, error) {
	fmt.Fprintln(b.log, "jump:", name)
	cmd := exec.CommandContext(ctx, "go", "test", "-run=^$", "-bench=^Benchmark"+name+"$", "-count=5", "-benchtime=300ms", "-cpu=1", pkg)
	cmd.Dir = b.root
	text, err := cmd.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("go test %s: %w\n%s", pkg, err, text)
	}
	return leastFigures(string(text), name, unit, cases)
}

func leastFigures(output, name, unit string, cases []string) (least []float64, err error) {
	for _, c := range cases {
		line := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta("Benchmark"+name+"/"+c) + `\s.*\s([\d.]+) ` + regexp.QuoteMeta(unit))
		var figures []float64
		for _, match := range line.FindAllStringSubmatch(output, -1) {
			x, err := strconv.ParseFloat(match[1], 64)
			if err != nil {
				return nil, err
			}
			figures = append(figures, x)
		}
		if len(figures) == 0 {
			return nil, fmt.Errorf("the benchmark %s/%s gave no %s:\n%s", name, c, unit, output)
		}
		least = append(least, slices.Min(figures))
	}
	return least, nil
}

func (b *bench) labels(ctx context.Context) ([]score, error) {
	p := b.jumpModels()[0]
	b.progress("jump", p)
	ours, err := b.harness.Ask(ctx, probe.Request{Task: probe.TimeChain, Posterior: p, Seed: 1, Warmup: labelsWarmup, Draws: labelsDraws}, oneCore)
	if err != nil {
		return nil, err
	}
	theirs, took, err := runJAGS(ctx, filepath.Join(b.scratch, "jags"), p, labelsWarmup, labelsDraws)
	if err != nil {
		return nil, err
	}
	for name, their := range theirs {
		our := ours.Summaries[name]
		if !(math.Abs(our.Mean-their.Mean) < 5*math.Hypot(our.MCSE, their.MCSE)) {
			return nil, fmt.Errorf("the mean of %s is %v, but JAGS finds %v", name, our.Mean, their.Mean)
		}
	}
	least := func(summaries map[string]stats.Summary) float64 {
		return probe.LeastESS(slices.Collect(maps.Values(summaries)))
	}
	const iterations = labelsWarmup + labelsDraws
	return []score{
		ratioOf("100,000 labels, effective draws: mcgen against JAGS", 1e9*least(ours.Summaries)/ours.Nanoseconds, least(theirs)/took.Seconds(), perSecond, atLeast(10)),
		ratioOf("an iteration: JAGS against mcgen", float64(took)/iterations, ours.Nanoseconds/iterations, duration, target{}),
	}, nil
}
