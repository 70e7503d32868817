package main

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/harness"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/probe"
	"github.com/mcgen-dev/mcgen/runtime/stats"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// longStanRun is the CPU time, in seconds, beyond which CmdStan is given no further seed.
const longStanRun = 60

func (b *bench) speed(ctx context.Context) error {
	t := table{
		title: "Effective draws per CPU-second",
		method: "Least bulk or tail ESS over the parameters, from four chains with default options on one core, " +
			"over the user and system time of whole processes that read JSON and write CSV; compilation is left out. " +
			"Each figure is the median over the seeds. mcgen runs the " + vec.Path() + " path, with `--quiet`.",
		cells:  []string{"seeds (CmdStan, mcgen)", "CmdStan", "mcgen"},
		ratios: []string{"speed-up"},
		goals:  []goal{{target: atLeast(50)}, {target: atLeast(3), each: true}},
	}
	for _, p := range b.posteriors {
		b.progress("speed", p)
		sampler, err := b.harness.BuildSampler(ctx, p)
		if err != nil {
			return err
		}
		var theirs, ours []float64
		var stan stanRun
		for _, seed := range b.seedsFor(p, 3, 3) {
			if stan.Seconds <= longStanRun {
				if stan, err = b.stan.sample(ctx, p, seed, false); err != nil {
					return err
				}
				theirs = append(theirs, stan.LeastESS/stan.Seconds)
			}
			rate, err := b.drawRate(ctx, sampler, p, seed)
			if err != nil {
				return err
			}
			ours = append(ours, rate)
		}
		t.rows = append(t.rows, compareMedians(p, theirs, ours))
	}
	t.print(b.out)
	return nil
}

// runSampler runs a sampler binary on one core, and returns the folder of its draws and its CPU time.
func (b *bench) runSampler(ctx context.Context, sampler, data string, seed uint64) (out string, seconds float64, err error) {
	out = filepath.Join(b.scratch, "mcgen-draws")
	if err := os.RemoveAll(out); err != nil {
		return "", 0, err
	}
	cmd := exec.CommandContext(ctx, sampler, "--data", data, "--seed", fmt.Sprint(seed), "--out", out, "--quiet")
	cmd.Env = append(os.Environ(), oneCore)
	if _, err := harness.Output(cmd); err != nil {
		return "", 0, err
	}
	return out, cpuTime(cmd).Seconds(), nil
}

// drawRate runs a sampler binary, and returns the effective draws in its files per CPU-second.
func (b *bench) drawRate(ctx context.Context, sampler string, p corpus.Posterior, seed uint64) (float64, error) {
	out, seconds, err := b.runSampler(ctx, sampler, p.DataFile(), seed)
	if err != nil {
		return 0, err
	}
	point, err := p.TimingPoint()
	if err != nil {
		return 0, err
	}
	parameters, err := point.Parameters()
	if err != nil {
		return 0, err
	}
	ess, err := leastESSIn(out, parameters)
	return ess / seconds, err
}

// cpuTime is what a finished command used, with the processes that it waited for.
func cpuTime(cmd *exec.Cmd) time.Duration {
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

// leastESSIn returns the least effective sample size of the parameters in a folder of Stan CSV files.
func leastESSIn(dir string, parameters []string) (float64, error) {
	chains, err := readDraws(dir, parameters)
	return leastESS(chains), err
}

// readDraws returns the draws of the parameters in a folder of Stan CSV files.
func readDraws(dir string, parameters []string) (corpus.Draws, error) {
	files, err := filepath.Glob(filepath.Join(dir, "chain-*.csv"))
	if err != nil {
		return nil, err
	}
	chains := corpus.Draws{}
	for _, file := range files {
		columns, err := readColumns(file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		for name, draws := range columns {
			if variable, _, _ := strings.Cut(name, "."); slices.Contains(parameters, variable) {
				chains[name] = append(chains[name], draws)
			}
		}
	}
	if len(chains) == 0 {
		return nil, fmt.Errorf("%s has no draws of %v", dir, parameters)
	}
	return chains, nil
}

func leastESS(chains corpus.Draws) float64 {
	var summaries []stats.Summary
	for _, column := range chains {
		summaries = append(summaries, stats.Summarize(column))
	}
	return probe.LeastESS(summaries)
}

func readColumns(path string) (columns map[string][]float64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	reader := csv.NewReader(file)
	reader.Comment = '#'
	records, err := reader.ReadAll()
	if err != nil || len(records) == 0 {
		return nil, err
	}
	columns = map[string][]float64{}
	for i, name := range records[0] {
		draws := make([]float64, len(records)-1)
		for k, record := range records[1:] {
			if draws[k], err = strconv.ParseFloat(record[i], 64); err != nil {
				return nil, err
			}
		}
		columns[name] = draws
	}
	return columns, nil
}
