package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/harness"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/probe"
)

const featuresMethod = "CPU time at three sizes, in a fresh process, the best of up to three. For the Go API it is that of the call alone; for mcgen and a built binary, " +
	"that of the whole process and its children, with the sampler already compiled. Growth is from the second size to the third, in the worst interface, " +
	"and is met within 1.5 times the job's. Memory is the peak resident size of the largest process.\n\n" +
	"The model is radon, with 10 rows to a county and four chains of 1,000 draws, unless a row says otherwise. NUTS needs d^¼ more steps for d parameters, " +
	"and Metropolis, which suits few, makes 4 + 2d proposals. " +
	"Loading has 100 rows to a county and reals of 17 digits; the commands also bind, and take one draw. " +
	"A family has a regression under each of its distributions, and takes 1,000 gradients, or by command 100 iterations of HMC. The Go API's report has no predictive checks."

func (o options) featureModels() []corpus.Posterior {
	return []corpus.Posterior{o.benchModel("families")}
}

// A survey measures features.
type survey struct {
	*bench
	meter    string
	binaries map[string]string // by the path of the model
	cached   map[string]bool   // whether mcgen run has compiled it
}

func (b *bench) features(ctx context.Context) error {
	s := survey{b, filepath.Join(b.scratch, "meter"), map[string]string{}, map[string]bool{}}
	build := exec.CommandContext(ctx, "go", "build", "-o", s.meter, "./cmd/mcbench/meter")
	build.Dir = b.root
	if _, err := harness.Output(build); err != nil {
		return err
	}
	printHeading(b.out, "Every feature", featuresMethod)
	printFeatureHeads(b.out)
	var measured []*feature
	var failures []error
	for _, f := range slices.Concat(s.compiling(), s.loading(), s.distributions(), s.sampling(), s.afterFit()) {
		b.progress("features", corpus.Posterior{Name: f.name})
		if err := f.measure(ctx); err != nil {
			failures = append(failures, err)
		} else {
			measured = append(measured, f)
			printLine(b.out, f.cells()...)
		}
	}
	return errors.Join(append(failures, b.report("Beside ArviZ", arvizMethod, func() ([]score, error) { return s.besideArviZ(ctx, measured) }))...)
}

func (s survey) metered(ctx context.Context, args ...string) (c cost, err error) {
	cmd := exec.CommandContext(ctx, s.meter, args...)
	cmd.Dir = s.root
	text, err := harness.Output(cmd)
	if err == nil {
		_, err = fmt.Sscan(string(text), &c.nanoseconds, &c.bytes)
	}
	return c, err
}

func (s survey) mcgen(ctx context.Context, args ...string) (cost, error) {
	return s.metered(ctx, append([]string{"run"}, s.harness.Mcgen(ctx, args...).Args...)...)
}

// sampler runs the model's built binary.
func (s survey) sampler(ctx context.Context, model string, args ...string) (cost, error) {
	if s.binaries[model] == "" {
		binary := filepath.Join(s.scratch, filepath.Base(filepath.Dir(model))+"-sampler")
		if _, err := s.mcgen(ctx, "build", model, "-o", binary); err != nil {
			return cost{}, err
		}
		s.binaries[model] = binary
	}
	return s.metered(ctx, append([]string{"run", s.binaries[model]}, args...)...)
}

func (s survey) example(name string) string {
	return filepath.Join(s.root, "examples", name, "model.go")
}

// on makes a way of something that is done in an input's folder.
func (s survey) on(in input, do func(ctx context.Context, dir string) (cost, error)) way {
	return func(ctx context.Context, rows int) (cost, error) {
		dir, err := in.folder(s.scratch, rows)
		if err != nil {
			return cost{}, err
		}
		return do(ctx, dir)
	}
}

func (s survey) call(in input, name string) way {
	return s.on(in, func(ctx context.Context, dir string) (cost, error) { return s.metered(ctx, name, dir) })
}

// runs returns the ways to sample a model from one of an input's files, with api for the Go API.
func (s survey) runs(api way, model string, in input, file string, flags ...string) [interfaces]way {
	args := func(dir string) []string {
		return append([]string{"--data", filepath.Join(dir, file), "--seed", "1", "--quiet"}, flags...)
	}
	return [...]way{
		viaAPI: api,
		viaCommand: s.on(in, func(ctx context.Context, dir string) (cost, error) {
			run := append([]string{"run", model}, args(dir)...)
			if !s.cached[model] {
				if _, err := s.mcgen(ctx, run...); err != nil {
					return cost{}, err
				}
				s.cached[model] = true
			}
			return s.mcgen(ctx, run...)
		}),
		viaBinary: s.on(in, func(ctx context.Context, dir string) (cost, error) { return s.sampler(ctx, model, args(dir)...) }),
	}
}

func (s survey) compiling() []*feature {
	e := editor{s.bench, filepath.Join(s.scratch, "terms")}
	edited := func(name string, args ...string) *feature {
		return &feature{name: name, unit: "terms", small: 6, usual: 50, ways: [interfaces]way{viaCommand: func(ctx context.Context, terms int) (cost, error) {
			if err := e.rewrite(s.benchModel("terms").ModelDir, "count = 50", fmt.Sprint("count = ", terms)); err != nil {
				return cost{}, err
			}
			return s.mcgen(ctx, args...)
		}}}
	}
	return []*feature{edited("generating", e.file("model.go")), edited("generating and building", "build", e.file("model.go"), "-o", e.file("sampler"))}
}

func (s survey) loading() (features []*feature) {
	oneDraw := strings.Fields("--chains 1 --warmup 0 --draws 1")
	in := homes(100)
	add := func(name string, ways [interfaces]way) {
		features = append(features, &feature{name: name, unit: "rows", small: 1000, usual: 100_000, ways: ways})
	}
	add("loading CSV", s.runs(s.call(in, "csv"), s.example("radon"), in, "data.csv", oneDraw...))
	add("loading JSON", s.runs(s.call(in, "json"), s.example("radon"), in, "data.json", oneDraw...))
	add("binding", [interfaces]way{viaAPI: s.call(in, "bind")})
	return features
}

func (s survey) distributions() (features []*feature) {
	const gradients = 1000
	flags := strings.Fields("--chains 1 --sampler hmc --steps 10 --warmup 70 --draws 30")
	for _, f := range families {
		p := s.benchModel("families")
		api := s.on(f.input(), func(ctx context.Context, dir string) (cost, error) {
			p.DataDir = dir
			reply, err := s.harness.Ask(ctx, probe.Request{Task: probe.WeighGradient, Posterior: p})
			return cost{gradients * reply.Nanoseconds, reply.PeakBytes}, err
		})
		features = append(features, &feature{name: "family: " + f.name, unit: "rows", small: 10, usual: 300,
			ways: s.runs(api, filepath.Join(p.ModelDir, "model.go"), f.input(), "data.json", flags...)})
	}
	return features
}

// fitted is the input of the samplers, and of what follows a fit.
var fitted = homes(10)

const usualFitted = 1000

func overFitted(name string, ways [interfaces]way) *feature {
	return &feature{name: name, unit: "rows", small: 100, usual: usualFitted, ways: ways}
}

func (s survey) sampling() (features []*feature) {
	for _, name := range []string{"nuts", "hmc", "metropolis"} {
		features = append(features, overFitted(name, s.runs(s.call(fitted, name), s.example("radon"), fitted, "data.csv", "--sampler", name)))
	}
	nuts, metropolis := features[0], features[2]
	nuts.job = math.Pow(10, 1.25)
	metropolis.small, metropolis.usual, metropolis.job = 20, 50, 10*(4+2*54.0)/(4+2*9)
	return append(features, &feature{name: "moves, on polynomial", unit: "rows", small: 20, usual: 200,
		ways: s.runs(s.call(curve, "moves"), s.example("polynomial"), curve, "data.json")})
}

// onDraws makes a way of something that is done with an output folder.
func (s survey) onDraws(do func(ctx context.Context, draws string) (cost, error)) way {
	return s.on(fitted, func(ctx context.Context, dir string) (cost, error) {
		draws := filepath.Join(dir, "draws")
		if _, err := os.Stat(draws); err == nil {
			return do(ctx, draws)
		}
		if _, err := s.mcgen(ctx, "run", s.example("radon"), "--data", filepath.Join(dir, "data.csv"), "--seed", "1", "--out", draws); err != nil {
			return cost{}, err
		}
		if _, err := s.mcgen(ctx, "predict", "--fit", draws, "--draws", "1"); err != nil { // which compiles the stored model
			return cost{}, err
		}
		return do(ctx, draws)
	})
}

// resuming extends a copy of a finished run.
func (s survey) resuming() *feature {
	copied := filepath.Join(s.scratch, "resumed")
	ways := s.runs(nil, s.example("radon"), fitted, "data.csv", "--resume", "--draws", "2000", "--out", copied)
	for _, via := range []int{viaCommand, viaBinary} {
		resume := ways[via]
		ways[via] = func(ctx context.Context, rows int) (cost, error) {
			if _, err := s.onDraws(func(_ context.Context, draws string) (cost, error) {
				return cost{}, errors.Join(os.RemoveAll(copied), os.CopyFS(copied, os.DirFS(draws)))
			})(ctx, rows); err != nil {
				return cost{}, err
			}
			return resume(ctx, rows)
		}
	}
	return overFitted("resuming, for 1,000 more draws", ways)
}

func (s survey) afterFit() []*feature {
	command := func(args ...string) way {
		return s.onDraws(func(ctx context.Context, draws string) (cost, error) { return s.mcgen(ctx, append(args, draws)...) })
	}
	binary := func(args ...string) way {
		return s.onDraws(func(ctx context.Context, draws string) (cost, error) {
			return s.sampler(ctx, s.example("radon"), append(args, draws)...)
		})
	}
	return []*feature{
		s.resuming(),
		overFitted("prediction", [...]way{s.call(fitted, "predict"), command("predict", "--fit"), binary("predict", "--fit")}),
		overFitted("LOO", [...]way{s.call(fitted, "loo"), command("compare"), binary("loo")}),
		overFitted("summary", [...]way{s.call(fitted, "summary"), command("summary"), nil}),
		overFitted("report", [...]way{s.call(fitted, "report"), command("report", "-o", filepath.Join(s.scratch, "report.html")), nil}),
	}
}
