package serving_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"

	"github.com/mcgen-dev/mcgen/examples/internal/serving"
	"github.com/mcgen-dev/mcgen/runtime/density"
	"github.com/mcgen-dev/mcgen/runtime/dist"
	"github.com/mcgen-dev/mcgen/runtime/external"
	"github.com/mcgen-dev/mcgen/runtime/hmc"
	"github.com/mcgen-dev/mcgen/runtime/imh"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/mode"
	"github.com/mcgen-dev/mcgen/runtime/schedule"
	"github.com/mcgen-dev/mcgen/runtime/target"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

func long() bool { return os.Getenv("MCGEN_LONG") != "" }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func nothing() {}

// hook is a term of 0 that reports each evaluation of its value.
func hook(evaluated func()) external.Func {
	return external.Func{Value: func([][]float64) float64 { evaluated(); return 0 }, Gradient: func(_, _ [][]float64) {}}
}

func groupedData(seed uint64, rows int, evaluated func()) serving.GroupedData {
	r, data := rand.New(rand.NewPCG(seed, 1)), serving.GroupedData{Hook: hook(evaluated)}
	for i := range rows {
		data.Group, data.Y = append(data.Group, string(rune('a'+i%3))), append(data.Y, float64(i%3)+r.NormFloat64())
	}
	return data
}

func grouped(evaluated func()) *serving.GroupedModel {
	return must(serving.NewGrouped(groupedData(1, 12, evaluated)))
}

func switching(rows int, evaluated func()) *serving.SwitchingModel {
	return must(serving.NewSwitching(serving.SwitchingData{Y: groupedData(1, rows, nil).Y, Hook: hook(evaluated)}))
}

// A threaded model overstates its work, so that threads share rows which are few enough for a test.
type threaded struct{ *serving.GroupedModel }

type splitter interface {
	target.Evaluator
	target.Transformer
	target.Recentrer
	target.Splitter
}

type threadedEvaluator struct{ splitter }

// shares is how many times one gradient of a threaded model evaluates the hook.
const shares = 2 + 1

func (m threaded) Evaluator() target.Evaluator {
	return threadedEvaluator{m.GroupedModel.Evaluator().(splitter)}
}

func (e threadedEvaluator) Work() (rows int, rowWork, otherWork float64) {
	rows, _, _ = e.splitter.Work()
	return rows, 3 << 20, 0
}

func newThreaded(evaluated func()) threaded {
	return threaded{must(serving.NewGrouped(groupedData(1, vec.Block+50, evaluated)))}
}

// withThreads gives a lone chain some helpers on any machine.
func withThreads(t *testing.T) {
	before := runtime.GOMAXPROCS(4)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

// peaks has 16 narrow modes, so that rival starts do not simply join the first.
func peaks(evaluated func()) *density.Model {
	return must(density.New(density.Func{Dim: 4, LogProbGrad: func(x, grad []float64) (logp float64) {
		evaluated()
		for i := range x {
			gap := x[i]*x[i] - 1
			logp, grad[i] = logp-20*gap*gap, -80*gap*x[i]
		}
		return logp
	}}))
}

// wide needs hundreds of steps to turn round, under a unit metric.
func wide(evaluated func()) *density.Model {
	return must(density.New(density.Func{Dim: 30, LogProbGrad: func(x, grad []float64) (logp float64) {
		evaluated()
		for i := range x {
			grad[i] = -x[i] / math.Pow(1.5, float64(i))
			logp += grad[i] * x[i] / 2
		}
		return logp
	}}))
}

// mirror is a plain-Go move that negates mu.
func mirror(proposed, scored, mapped func()) imh.Move {
	return imh.Move{
		Name:    "plain mirror",
		Propose: func(*imh.Trace, *rand.Rand) (imh.Aux, float64) { proposed(); return imh.Aux{}, 0 },
		LogQ:    func(*imh.Trace, imh.Aux) float64 { scored(); return 0 },
		Involution: func(t *imh.Trace, _ imh.Aux) imh.Jump {
			mapped()
			return imh.Jump{Choices: map[string]float64{"mu": -t.Real("mu")}}
		},
	}
}

func program(evaluated func()) imh.Program {
	return func(r *imh.Run) {
		evaluated()
		r.Observe("y", dist.Normal{Mu: r.Real("mu", dist.Normal{Sigma: 1}), Sigma: 1}, 0.5)
	}
}

// A job is a short run that calls evaluated at each evaluation of its density.
type job struct {
	name string
	run  func(ctx context.Context, evaluated func()) error
	// slack is how many evaluations may follow the one during which the context ends.
	slack int
}

func sampling[D any, M mcmc.Model[D]](model func(evaluated func()) M, options mcmc.Options) func(context.Context, func()) error {
	options.Chains = max(options.Chains, 1)
	return func(ctx context.Context, evaluated func()) error {
		_, err := mcmc.Sample[D](ctx, model(evaluated), options)
		return err
	}
}

// withRivals has a warm-up just long enough to try rival starts.
var withRivals = mcmc.Options{Chains: 1, Warmup: 170, Draws: 10, MaxDepth: 2}

// deepTrees leaves wide without a metric.
var deepTrees = mcmc.Options{Chains: 1, Warmup: mcmc.NoWarmup, Draws: 3}

// jobs go through every phase of every sampler between them.
func jobs() []job {
	brief := func(s mcmc.Sampler) mcmc.Options {
		return mcmc.Options{Sampler: s, Warmup: 30, Draws: 5, Thin: 2, MaxDepth: 3, Steps: 6}
	}
	scheduled := func(s schedule.Schedule) mcmc.Options {
		return mcmc.Options{Schedule: s, Warmup: 3, Draws: 3, MaxDepth: 4}
	}
	switches := func(evaluated func()) *serving.SwitchingModel { return switching(20, evaluated) }
	plain := schedule.Sequence(schedule.Go(mirror(nothing, nothing, nothing)), schedule.HMC())
	return []job{
		{"NUTS", sampling[serving.GroupedDraw](grouped, brief(mcmc.NUTS)), 0},
		{"HMC", sampling[serving.GroupedDraw](grouped, brief(mcmc.HMC)), 0},
		{"Metropolis", sampling[serving.GroupedDraw](grouped, brief(mcmc.Metropolis)), 0},
		{"initial values", sampling[serving.GroupedDraw](grouped, mcmc.Options{Init: map[string][]float64{"mu": {1}}, Warmup: 5, Draws: 2, MaxDepth: 3}), 0},
		{"rival starts", sampling[[]float64](peaks, withRivals), 0},
		{"deep trees", sampling[[]float64](wide, deepTrees), 0},
		{"threads", sampling[serving.GroupedDraw](newThreaded, mcmc.Options{Warmup: 5, Draws: 3, MaxDepth: 3}), shares - 1},
		{"moves and sites", sampling[serving.SwitchingDraw](switches, scheduled(schedule.Default())), 2},
		{"a plain-Go move", sampling[serving.SwitchingDraw](switches, scheduled(plain)), 2},
		{"mode", func(ctx context.Context, evaluated func()) error {
			_, err := mode.Find(ctx, peaks(evaluated), mode.Options{})
			return err
		}, 0},
		{"textbook HMC", func(ctx context.Context, evaluated func()) error {
			_, err := hmc.New(peaks(evaluated)).Sample(ctx, hmc.Options{BurnIn: 3, Draws: 3})
			return err
		}, 0},
		{"a plain-Go program", func(ctx context.Context, evaluated func()) error {
			_, err := imh.Sample(ctx, program(evaluated), imh.Options{Warmup: 3, Draws: 3, Moves: []imh.Move{mirror(nothing, nothing, nothing)}})
			return err
		}, 0},
	}
}

const childVariable = "MCGEN_TEST_CHILD"

func inChild() bool { return os.Getenv(childVariable) != "" }

// runChild runs the current test again in a process of its own, and returns all that it prints.
func runChild(t *testing.T) string {
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), childVariable+"=1", "GOMEMLIMIT=off", "GOCOVERDIR="+t.TempDir())
	out, err := cmd.CombinedOutput()
	if errors.Is(err, syscall.ENOEXEC) {
		t.Skip("under an emulator a test cannot start itself")
	} else if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}
