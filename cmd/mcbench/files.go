package main

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/harness"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/stopwatch"
	"github.com/mcgen-dev/mcgen/runtime/dataset"
	"github.com/mcgen-dev/mcgen/runtime/stancsv"
)

func (b *bench) files(ctx context.Context) error {
	return b.report("Files",
		"CPU time of the whole process, the best of several turns. Both summaries read the same four files of 1,000 draws, written by mcgen. "+
			"The table has a label, an integer and a real with six decimals in each row; encoding/csv reuses its record, and converts and keeps nothing.",
		func() ([]score, error) { return b.summaries(ctx) }, b.longTable)
}

func (b *bench) summaries(ctx context.Context) ([]score, error) {
	chosen, err := findPosteriors(b.root, filepath.Dir(b.posteriors[0].DataDir), []string{"radon"})
	if err != nil {
		return nil, err
	}
	radon, dir := chosen[0], filepath.Join(b.scratch, "radon-draws")
	b.progress("files", radon)
	run := b.harness.Mcgen(ctx, "run", filepath.Join(radon.ModelDir, "model.go"), "--data", radon.DataFile(), "--seed", "1", "--out", dir)
	if _, err := harness.Output(run); err != nil {
		return nil, err
	}
	paths, err := stancsv.Files(dir)
	if err != nil {
		return nil, err
	}
	program, err := stansummary()
	if err != nil {
		return nil, err
	}
	const turns = 5
	best := []float64{math.Inf(1), math.Inf(1)}
	for range turns {
		for i, cmd := range []*exec.Cmd{exec.CommandContext(ctx, program, paths...), b.harness.Mcgen(ctx, "summary", dir)} {
			if _, err := harness.Output(cmd); err != nil {
				return nil, err
			}
			best[i] = min(best[i], float64(cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()))
		}
	}
	return []score{ratioOf("stansummary against mcgen summary, on radon", best[0], best[1], duration, atLeast(3))}, nil
}

// stansummary is where the script cmdstan/stan installs it.
func stansummary() (string, error) {
	home, err := os.UserHomeDir()
	peers := cmp.Or(os.Getenv("PEERS_DIR"), filepath.Join(home, ".cache", "mcgen-peers"))
	return filepath.Join(cmp.Or(os.Getenv("PEERS_STAN_ENV"), filepath.Join(peers, "stan-env")), "bin", "cmdstan", "bin", "stansummary"), err
}

func (b *bench) longTable() ([]score, error) {
	const rows = 1_000_000
	rng, text := rand.New(rand.NewPCG(1, 2)), []byte("county,floor,log_radon\n")
	for range rows {
		text = fmt.Appendf(text, "county %d,%d,%.6f\n", rng.IntN(85), rng.IntN(2), rng.NormFloat64())
	}
	path := filepath.Join(b.scratch, "long.csv")
	failure := os.WriteFile(path, text, 0o644)
	load := func() {
		var data struct {
			County   []string  `json:"county"`
			Floor    []int     `json:"floor"`
			LogRadon []float64 `json:"log_radon"`
		}
		if err := dataset.Read(&data, path); err != nil || len(data.LogRadon) != rows {
			failure = errors.Join(err, fmt.Errorf("read %d rows of %d", len(data.LogRadon), rows))
		}
	}
	times := stopwatch.Best(stopwatch.Process, load, func() { failure = cmp.Or(failure, scanTable(path)) })
	if failure != nil {
		return nil, failure
	}
	return []score{ratioOf("loading a million rows of CSV, against encoding/csv's scan", times[0], times[1], duration, atMost(2))}, nil
}

func scanTable(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	reader := csv.NewReader(file)
	reader.ReuseRecord = true
	for err == nil {
		_, err = reader.Read()
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return errors.Join(err, file.Close())
}
