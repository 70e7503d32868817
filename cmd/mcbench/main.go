// Mcbench measures mcgen beside CmdStan on the corpus posteriors, and prints
// Markdown tables. Run it from the root of a checkout; --help lists the tables.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/harness"
)

// A bench is what the studies share in one run.
type bench struct {
	options
	harness  *harness.Harness
	stan     peer
	scratch  string
	out, log io.Writer
}

// A study measures the posteriors and prints one table.
type study struct {
	name, about string
	run         func(*bench, context.Context) error
	byDefault   bool
}

var studies = []study{
	{"gradient", "time for one log density and gradient", (*bench).gradient, true},
	{"efficiency", "effective draws per gradient, warm-up included", (*bench).efficiency, true},
	{"speed", "effective draws per CPU-second of the whole process", (*bench).speed, true},
	{"reliability", "whether any fit is wrong without a warning; needs no CmdStan", (*bench).reliability, false},
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	status := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

func run(ctx context.Context, args []string, out, log io.Writer) (status int) {
	opts, err := parseOptions(args, out)
	if errors.Is(err, errHelp) {
		return 0
	}
	if err != nil {
		fmt.Fprintln(log, "mcbench:", err)
		return 2
	}
	if err := measure(ctx, opts, out, log); err != nil {
		fmt.Fprintln(log, "mcbench:", err)
		return 1
	}
	return 0
}

func measure(ctx context.Context, opts options, out, log io.Writer) (err error) {
	scratch, err := os.MkdirTemp("", "mcbench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	b := &bench{options: opts, scratch: scratch, out: out, log: log}
	b.stan = peer{script: filepath.Join(opts.root, "cmd", "mcbench", "cmdstan", "stan"), scratch: scratch}
	fmt.Fprintln(log, "building the models")
	if b.harness, err = harness.Build(ctx, opts.root, scratch, opts.posteriors); err != nil {
		return err
	}
	fmt.Fprintf(out, "%s, %s, %s/%s.\n", processor(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	for _, s := range opts.studies {
		if err := s.run(b, ctx); err != nil {
			return err
		}
	}
	return nil
}

// progress says what is being measured, since a study can take an hour.
func (b *bench) progress(study string, p corpus.Posterior) {
	fmt.Fprintf(b.log, "%s: %s\n", study, p.Name)
}

// processor names the CPU, as far as Linux tells.
func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // other systems have none
	var facts []string
	for _, key := range []string{"model name", "cpu family", "model"} {
		for line := range strings.Lines(string(info)) {
			if name, value, _ := strings.Cut(line, ":"); strings.TrimSpace(name) == key {
				facts = append(facts, strings.TrimSpace(value))
				break
			}
		}
	}
	if len(facts) < 3 || slices.Contains(facts, "") {
		return "An unnamed processor"
	}
	return fmt.Sprintf("%s (family %s, model %s)", facts[0], facts[1], facts[2])
}
