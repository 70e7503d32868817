package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/harness"
)

// editTries is how many times each step of the edit loop is taken. The best counts.
const editTries = 3

func (b *bench) edit(ctx context.Context) error {
	e := editor{b, filepath.Join(b.scratch, "edited")}
	return b.report("The edit loop",
		"Wall-clock time, the best of three, with warm caches: CmdStan has its precompiled header and entry point, and Go its standard library. "+
			"Each edit changes a prior to one that no cache has seen. mcgen's time on the eight schools runs to the summary of four chains; "+
			"CmdStan's stops before it samples.",
		func() ([]score, error) { return e.smallModel(ctx) },
		func() ([]score, error) { return e.longModels(ctx) })
}

// An editor changes a model in a folder, as its author would.
type editor struct {
	*bench
	dir string
}

func (e editor) file(name string) string { return filepath.Join(e.dir, name) }

// rewrite copies the model in dir with a new prior in place of Normal(0, 5), and any other pairs of old and new text replaced.
func (e editor) rewrite(dir string, changes ...string) error {
	source, err := os.ReadFile(filepath.Join(dir, "model.go"))
	if err != nil {
		return err
	}
	for change := range slices.Chunk(append(changes, "Normal(0, 5)", fmt.Sprintf("Normal(0, %v)", 5+rand.Float64())), 2) {
		if !bytes.Contains(source, []byte(change[0])) {
			return fmt.Errorf("the model in %s has no %q to edit", dir, change[0])
		}
		source = bytes.Replace(source, []byte(change[0]), []byte(change[1]), 1)
	}
	return writeFiles(e.dir, map[string][]byte{"model.go": source})
}

// newSchools writes data that no cache has seen.
func (e editor) newSchools() error {
	data := fmt.Appendf(nil, `{"J": 8, "y": [%v, 8, -3, 7, -1, 1, 18, 12], "sigma": [15, 10, 16, 11, 9, 11, 10, 18]}`, 28+rand.Float64())
	return writeFiles(e.dir, map[string][]byte{"data.json": data})
}

// best returns the least nanoseconds that a call of mcgen takes after a change.
func (e editor) best(ctx context.Context, change func() error, args ...string) (float64, error) {
	best := math.Inf(1)
	for range editTries {
		if err := change(); err != nil {
			return 0, err
		}
		start := time.Now()
		if _, err := harness.Output(e.harness.Mcgen(ctx, args...)); err != nil {
			return 0, err
		}
		best = min(best, float64(time.Since(start)))
	}
	return best, nil
}

func (e editor) smallModel(ctx context.Context) ([]score, error) {
	schools := corpus.Posterior{Name: "schools", ModelDir: filepath.Join(e.root, "testdata", "corpus", "schools"), DataDir: e.dir}
	e.progress("edit", schools)
	if err := e.newSchools(); err != nil {
		return nil, err
	}
	theirs := math.Inf(1)
	for range editTries {
		seconds, err := e.stan.compile(ctx, schools)
		if err != nil {
			return nil, err
		}
		theirs = min(theirs, 1e9*seconds)
	}
	run := []string{"run", e.file("model.go"), "--data", e.file("data.json"), "--seed", "1"}
	editModel := func() error { return e.rewrite(schools.ModelDir) }
	edited, err := e.best(ctx, editModel, run...)
	if err != nil {
		return nil, err
	}
	refitted, err := e.best(ctx, e.newSchools, run...)
	if err != nil {
		return nil, err
	}
	afterEdit, err := e.countTools(ctx, editModel, run)
	if err != nil {
		return nil, err
	}
	afterData, err := e.countTools(ctx, e.newSchools, run)
	if err != nil {
		return nil, err
	}
	return []score{
		ratioOf("CmdStan's compile against mcgen's edited model to draws", theirs, edited, duration, atLeast(10)),
		ratioOf("new data to draws, against an edited model to draws", refitted, edited, duration, target{}),
		ratioOf("calls of the compiler and linker for new data, against for an edit", afterData, afterEdit,
			func(calls float64) string { return fmt.Sprint(calls) }, atMost(0)),
	}, nil
}

// toolLogger wraps each tool of the go command, and notes the calls that do more than ask for a version.
const toolLogger = `#!/bin/sh
[ "$2" = -V=full ] || echo "$1" >>"$0.log"
exec "$@"
`

// countTools returns how often a call of mcgen runs Go's compiler or linker after a change.
func (e editor) countTools(ctx context.Context, change func() error, args []string) (float64, error) {
	logger := e.file("logger")
	if err := errors.Join(change(), os.WriteFile(logger, []byte(toolLogger), 0o755), os.WriteFile(logger+".log", nil, 0o644)); err != nil {
		return 0, err
	}
	cmd := e.harness.Mcgen(ctx, args...)
	cmd.Env = append(os.Environ(), "GOFLAGS="+os.Getenv("GOFLAGS")+" '-toolexec="+logger+"'")
	if _, err := harness.Output(cmd); err != nil {
		return 0, err
	}
	log, err := os.ReadFile(logger + ".log")
	return float64(bytes.Count(log, []byte("\n"))), err
}

func (e editor) longModels(ctx context.Context) ([]score, error) {
	terms := e.benchModel("terms")
	e.progress("edit", terms)
	var times []float64
	for _, count := range []string{"count = 500", "count = 50"} {
		nanoseconds, err := e.best(ctx, func() error { return e.rewrite(terms.ModelDir, "count = 50", count) },
			"build", e.file("model.go"), "-o", e.file("sampler"))
		if err != nil {
			return nil, err
		}
		times = append(times, nanoseconds)
	}
	return []score{ratioOf("generating and building 500 separately declared terms, against 50", times[0], times[1], duration, atMost(10))}, nil
}
