package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/harness"
)

// A peer is another system, run through a script that builds and times it.
type peer struct {
	script, scratch string
}

// A stanRun is the script's report on four chains with default options.
type stanRun struct {
	Name      string  `json:"name"`
	Seed      uint64  `json:"seed"`
	Gradients int64   `json:"leapfrogs"` // 0 unless warm-up was counted
	LeastESS  float64 `json:"min_ess"`
	Seconds   float64 `json:"cpu_s"`
}

// A timing is a peer's report on one log density and gradient.
type timing struct {
	Nanoseconds  float64 `json:"grad_ns"`
	GradientNorm float64 `json:"grad_norm"`
}

func (s peer) gradient(ctx context.Context, p corpus.Posterior) (timing, error) {
	return ask[timing](ctx, s, "grad", p)
}

// compile returns the seconds, by the wall clock, that CmdStan takes to build a sampler.
func (s peer) compile(ctx context.Context, p corpus.Posterior) (float64, error) {
	report, err := ask[struct {
		Seconds float64 `json:"compile_s"`
	}](ctx, s, "compile", p)
	return report.Seconds, err
}

// sample runs CmdStan's sampler. Counting the gradients of warm-up spoils the timing.
func (s peer) sample(ctx context.Context, p corpus.Posterior, seed uint64, countWarmup bool) (run stanRun, err error) {
	flags := []string{"--out", s.drawsDir(), "--seed", fmt.Sprint(seed)}
	if countWarmup {
		flags = append(flags, "--count-warmup")
	}
	return ask[stanRun](ctx, s, "sample", p, flags...)
}

// drawsDir holds the draws of the latest sample.
func (s peer) drawsDir() string { return filepath.Join(s.scratch, "stan-draws") }

// stagedDir holds a posterior's files once the peer has been asked about it.
func (s peer) stagedDir(p corpus.Posterior) string { return filepath.Join(s.scratch, "staged", p.Name) }

// ask runs a command of the peer's script on a posterior, and decodes the report.
func ask[Report any](ctx context.Context, s peer, command string, p corpus.Posterior, flags ...string) (report Report, err error) {
	dir := s.stagedDir(p)
	if err := stage(dir, p); err != nil {
		return report, err
	}
	text, err := harness.Output(exec.CommandContext(ctx, s.script, append([]string{command, dir}, flags...)...))
	if err == nil {
		err = json.Unmarshal(text, &report)
	}
	return report, err
}

// stage gathers in dir the three files that the scripts read.
func stage(dir string, p corpus.Posterior) error {
	data, point, err := p.JSON()
	if err != nil {
		return err
	}
	model, err := os.ReadFile(filepath.Join(p.ModelDir, "model.stan"))
	if err != nil {
		return err
	}
	return writeFiles(dir, map[string][]byte{
		"model.stan":    model,
		"data.json":     data,
		"expected.json": fmt.Appendf(nil, `{"points": [{"params": %s}]}`, point.Params),
	})
}

func writeFiles(dir string, files map[string][]byte) error {
	err := os.MkdirAll(dir, 0o755)
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), text, 0o644))
	}
	return err
}

// readCounts returns the runs in a file of JSON lines, which need not exist yet.
func readCounts(path string) (runs []stanRun, err error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(bytes.NewReader(text)); decoder.More(); {
		var run stanRun
		if err := decoder.Decode(&run); err != nil {
			return nil, fmt.Errorf("%s: run %d: %w", path, len(runs)+1, err)
		}
		if run.Gradients <= 0 {
			return nil, fmt.Errorf("%s: run %d has no count of leapfrogs; it needs --count-warmup", path, len(runs)+1)
		}
		runs = append(runs, run)
	}
	return runs, nil
}

func appendCount(path string, run stanRun) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(run), file.Close())
}
