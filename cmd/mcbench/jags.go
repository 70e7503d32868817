package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/runtime/stats"
)

// runJAGS runs one chain of the posterior's model.bug from its timing point, and summarises
// that point's variables. The CPU time leaves out what JAGS does before its first iteration.
func runJAGS(ctx context.Context, dir string, p corpus.Posterior, warmup, draws int) (map[string]stats.Summary, time.Duration, error) {
	data, point, err := p.JSON()
	if err != nil {
		return nil, 0, err
	}
	model, modelErr := os.ReadFile(filepath.Join(p.ModelDir, "model.bug"))
	values, dataErr := corpus.Flatten(data)
	start, startErr := corpus.Flatten(point.Params)
	if err := errors.Join(modelErr, dataErr, startErr); err != nil {
		return nil, 0, err
	}
	const prepare = "model in model.bug\ndata in data.R\ncompile\nparameters in start.R\ninitialize\n"
	sample := fmt.Sprintf("update %d\nmonitor %s\nupdate %d\ncoda *\n", warmup, strings.Join(slices.Sorted(maps.Keys(start)), "\nmonitor "), draws)
	err = writeFiles(dir, map[string][]byte{
		"model.bug":   model,
		"data.R":      dumpR(values),
		"start.R":     append(dumpR(start), "\".RNG.name\" <- \"base::Mersenne-Twister\"\n\".RNG.seed\" <- 1\n"...),
		"prepare.cmd": []byte(prepare),
		"sample.cmd":  []byte(prepare + sample),
	})
	if err != nil {
		return nil, 0, err
	}
	var took []time.Duration
	for _, script := range []string{"prepare.cmd", "sample.cmd"} {
		cmd := exec.CommandContext(ctx, "jags", script)
		cmd.Dir = dir
		if text, err := cmd.CombinedOutput(); err != nil {
			return nil, 0, fmt.Errorf("jags: %w\n%s", err, text)
		}
		took = append(took, cpuTime(cmd))
	}
	summaries, err := summariseCODA(dir)
	return summaries, took[1] - took[0], err
}

// dumpR writes vectors as R does, which is how JAGS reads them.
func dumpR(vectors map[string][]float64) (text []byte) {
	for name, values := range vectors {
		parts := make([]string, len(values))
		for i, x := range values {
			parts[i] = strconv.FormatFloat(x, 'f', -1, 64)
		}
		text = fmt.Appendf(text, "%q <- c(%s)\n", name, strings.Join(parts, ", "))
	}
	return text
}

// summariseCODA reads a chain of "iteration value" lines, by an index of "name first last" lines.
func summariseCODA(dir string) (map[string]stats.Summary, error) {
	index, indexErr := os.ReadFile(filepath.Join(dir, "CODAindex.txt"))
	chain, chainErr := os.ReadFile(filepath.Join(dir, "CODAchain1.txt"))
	if err := errors.Join(indexErr, chainErr); err != nil {
		return nil, err
	}
	summaries, rows := map[string]stats.Summary{}, bytes.NewReader(chain)
	for line := range strings.Lines(string(index)) {
		var name string
		var first, last, iteration int
		if _, err := fmt.Sscan(line, &name, &first, &last); err != nil {
			return nil, fmt.Errorf("JAGS's index: %w", err)
		}
		draws := make([]float64, max(0, last-first+1))
		for i := range draws {
			if _, err := fmt.Fscan(rows, &iteration, &draws[i]); err != nil {
				return nil, fmt.Errorf("JAGS's draws of %s: %w", name, err)
			}
		}
		summaries[name] = stats.Summarize([][]float64{draws})
	}
	return summaries, nil
}
