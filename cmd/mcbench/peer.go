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

// A peer runs CmdStan, through the script that builds and times it.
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

// gradient returns the nanoseconds that CmdStan takes for a log density and gradient.
func (s peer) gradient(ctx context.Context, p corpus.Posterior) (float64, error) {
	var report struct {
		Nanoseconds float64 `json:"grad_ns"`
	}
	text, err := s.call(ctx, "grad", p)
	if err == nil {
		err = json.Unmarshal(text, &report)
	}
	return report.Nanoseconds, err
}

// sample runs CmdStan's sampler. Counting the gradients of warm-up spoils the timing.
func (s peer) sample(ctx context.Context, p corpus.Posterior, seed uint64, countWarmup bool) (run stanRun, err error) {
	flags := []string{"--out", filepath.Join(s.scratch, "stan-draws"), "--seed", fmt.Sprint(seed)}
	if countWarmup {
		flags = append(flags, "--count-warmup")
	}
	text, err := s.call(ctx, "sample", p, flags...)
	if err == nil {
		err = json.Unmarshal(text, &run)
	}
	return run, err
}

func (s peer) call(ctx context.Context, command string, p corpus.Posterior, flags ...string) ([]byte, error) {
	dir := filepath.Join(s.scratch, "stan", p.Name)
	if err := stage(dir, p); err != nil {
		return nil, err
	}
	return harness.Output(exec.CommandContext(ctx, s.script, append([]string{command, dir}, flags...)...))
}

// stage gathers in dir the three files that the script reads.
func stage(dir string, p corpus.Posterior) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, file := range []struct{ from, to, format string }{
		{filepath.Join(p.ModelDir, "model.stan"), "model.stan", "%s"},
		{p.DataFile(), "data.json", "%s"},
		{filepath.Join(p.ModelDir, "point.json"), "expected.json", `{"points": [%s]}`},
	} {
		text, err := os.ReadFile(file.from)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, file.to), fmt.Appendf(nil, file.format, text), 0o644); err != nil {
			return err
		}
	}
	return nil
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
