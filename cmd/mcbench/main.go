// Mcbench measures mcgen beside its peers and its targets, and prints Markdown
// tables. Run it from the root of a checkout; --help lists the studies.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/harness"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/stopwatch"
)

// A bench is what the studies share in one run.
type bench struct {
	options
	harness       *harness.Harness
	built         []corpus.Posterior // what the harness holds
	stan, numpyro peer
	scratch       string
	out, log      io.Writer
}

// A study measures some models, and prints what it finds.
type study struct {
	name, about string
	run         func(*bench, context.Context) error
	models      func(options) []corpus.Posterior // to link into the probe
	readsCorpus bool
	onRequest   bool // left out of a default run
}

var studies = []study{
	{name: "gradient", about: "time for one log density and gradient", run: (*bench).gradient, models: options.chosen, readsCorpus: true},
	{name: "efficiency", about: "effective draws per gradient, warm-up included", run: (*bench).efficiency, models: options.chosen, readsCorpus: true},
	{name: "speed", about: "effective draws per CPU-second of the whole process", run: (*bench).speed, models: options.chosen, readsCorpus: true},
	{name: "jax", about: "time per gradient beside NumPyro", run: (*bench).jax, models: options.jaxModels, readsCorpus: true},
	{name: "unseen", about: "time per gradient on five models outside the corpus", run: (*bench).unseen, models: options.unseenModels},
	{name: "ported", about: "ten models ported from textbooks, held against Stan twins", run: (*bench).ported, models: options.portedModels},
	{name: "scale", about: "large data, threads, and central differences", run: (*bench).scale, models: options.scaleModels},
	{name: "edit", about: "from an edited model to its draws", run: (*bench).edit, models: options.noModels},
	{name: "kernels", about: "vector kernels beside the processor's limit", run: (*bench).kernels, models: options.noModels},
	{name: "files", about: "summarising saved draws, and loading a long table", run: (*bench).files, models: options.noModels, readsCorpus: true},
	{name: "jump", about: "moves beside hand-written ones, and discrete labels beside JAGS", run: (*bench).jump, models: options.jumpModels},
	{name: "features", about: "every feature through every interface at three sizes, and beside ArviZ", run: (*bench).features, models: options.featureModels},
	{name: "service", about: "latency and throughput of the example service, on loopback", run: (*bench).service, models: options.noModels},
	{name: "reliability", about: "whether any fit is wrong without a warning; needs no CmdStan", run: (*bench).reliability, models: options.chosen, readsCorpus: true, onRequest: true},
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
	b.numpyro = peer{script: filepath.Join(opts.root, "cmd", "mcbench", "numpyro", "numpyro"), scratch: scratch}
	if err := stopwatch.Check(); err != nil {
		return err
	}
	fmt.Fprintf(out, "%s, %s, %s/%s.\n", processor(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	// A study that fails does not cost the others their results.
	for _, s := range opts.studies {
		if failure := b.conduct(ctx, s); failure != nil {
			fmt.Fprintf(log, "%s: failed\n", s.name)
			err = errors.Join(err, fmt.Errorf("%s: %w", s.name, failure))
		}
		if ctx.Err() != nil {
			break
		}
	}
	return err
}

// conduct runs a study, having built its models unless the last study had the same.
func (b *bench) conduct(ctx context.Context, s study) error {
	if models := s.models(b.options); b.harness == nil || !reflect.DeepEqual(models, b.built) {
		fmt.Fprintf(b.log, "%s: building the models\n", s.name)
		dir := filepath.Join(b.scratch, s.name)
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
		built, err := harness.Build(ctx, b.root, dir, models)
		if err != nil {
			return err
		}
		b.harness, b.built = built, models
	}
	return s.run(b, ctx)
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
