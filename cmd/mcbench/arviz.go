package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/harness"
	"github.com/mcgen-dev/mcgen/runtime/compare"
)

const arvizMethod = "CPU time on the same draws, of the second size above. Python's start-up and imports are not counted, and each function has been called before. " +
	"In memory, ArviZ is given the log likelihoods, while mcgen computes them. From files, mcgen's whole process counts, and ArviZ's time adds pandas' read_csv and " +
	"the log likelihoods in NumPy. ArviZ's report is its summary and, as SVG, the trace, rank, density, forest, energy and pair plots of as many quantities; " +
	"it has no predictive checks, which mcgen's has from files."

// An arvizRun is the script's report: nanoseconds for each step, and the score that it found.
type arvizRun struct {
	Read, LogLik, Summary, LOO, Report float64
	ELPD                               float64
}

func (s survey) besideArviZ(ctx context.Context, measured []*feature) (scores []score, err error) {
	dir, err := fitted.folder(s.scratch, usualFitted)
	if err != nil {
		return nil, err
	}
	var theirs arvizRun
	var ours compare.Score
	if err := decode(exec.CommandContext(ctx, filepath.Join(s.root, "cmd", "mcbench", "arviz", "arviz"), "time", dir), &theirs); err != nil {
		return nil, err
	}
	if err := decode(exec.CommandContext(ctx, s.binaries[s.example("radon")], "loo", filepath.Join(dir, "draws")), &ours); err != nil {
		return nil, err
	}
	if !(math.Abs(ours.ELPD-theirs.ELPD) < 0.2) { // ArviZ rounds the length of the tail the other way
		return nil, fmt.Errorf("ArviZ's elpd_loo is %v, but mcgen's is %v", theirs.ELPD, ours.ELPD)
	}
	for _, job := range []struct {
		name            string
		work, fromFiles float64
	}{{"summary", theirs.Summary, theirs.Read}, {"LOO", theirs.LOO, theirs.Read + theirs.LogLik}, {"report", theirs.Report, theirs.Read}} {
		if i := slices.IndexFunc(measured, func(f *feature) bool { return f.name == job.name }); i >= 0 {
			costs := measured[i].costs
			scores = append(scores,
				ratioOf(job.name+", in memory", job.work, costs[viaAPI][usual].nanoseconds, duration, atLeast(3)),
				ratioOf(job.name+", from files", job.work+job.fromFiles, costs[viaCommand][usual].nanoseconds, duration, atLeast(3)))
		}
	}
	return scores, nil
}

func decode[T any](cmd *exec.Cmd, value *T) error {
	text, err := harness.Output(cmd)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, value)
}
