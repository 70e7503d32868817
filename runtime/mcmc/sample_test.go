package mcmc_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/mcgen-dev/mcgen/runtime/density"
	"github.com/mcgen-dev/mcgen/runtime/internal/testmodel"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

func TestDrawsDependOnlyOnSeedAndChain(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, m := range []model{testmodel.Schools(), testmodel.Normal(testmodel.Spiked(70, 3, 100, 10))} {
		for _, sampler := range samplers {
			run := func(threads, chains int, seed uint64) []mcmc.Chain {
				runtime.GOMAXPROCS(threads)
				return sample(t, m, mcmc.Options{Sampler: sampler, Seed: seed, Chains: chains, Warmup: 150, Draws: 10}).Chains()
			}
			want := run(1, 3, 7)
			if !reflect.DeepEqual(run(8, 3, 7), want) || !reflect.DeepEqual(run(2, 2, 7), want[:2]) {
				t.Errorf("%v: the same seed gave other draws", sampler)
			}
			if other := run(2, 1, 8); slices.Equal(want[0].Rows, want[1].Rows) || slices.Equal(other[0].Rows, want[0].Rows) || slices.Equal(other[0].Rows, want[1].Rows) {
				t.Errorf("%v: streams are shared", sampler)
			}
		}
	}
}

func TestThinningKeepsEveryNthDrawAndCountsAllGradients(t *testing.T) {
	calls := int64(0)
	m := testmodel.Must(density.Func{Dim: 1, LogProbGrad: func(x, grad []float64) float64 {
		calls++
		grad[0] = -x[0]
		return -x[0] * x[0] / 2
	}})
	all := sample(t, m, mcmc.Options{Chains: 1, Draws: 30})
	if all.Gradients() != calls {
		t.Errorf("Gradients = %d, but there were %d", all.Gradients(), calls)
	}
	whole, thinned := all.Chains()[0], sample(t, m, mcmc.Options{Chains: 1, Draws: 10, Thin: 3}).Chains()[0]
	for i, x := range thinned.Rows {
		if steps := whole.Stats[3*i].Steps + whole.Stats[3*i+1].Steps + whole.Stats[3*i+2].Steps; x != whole.Rows[3*i+2] || thinned.Stats[i].Steps != steps {
			t.Errorf("draw %d is not the third of its three", i)
		}
	}
}

func TestDrawsDoNotAllocate(t *testing.T) {
	allocations := func(draws int) float64 {
		return testing.AllocsPerRun(3, func() { sample(t, testmodel.Schools(), mcmc.Options{Chains: 1, Draws: draws}) })
	}
	if short, long := allocations(10), allocations(2000); long > short+50 {
		t.Errorf("%v allocations for 10 draws and %v for 2,000", short, long)
	}
}

func TestCancellationIsPrompt(t *testing.T) {
	for _, sampler := range samplers {
		for _, limit := range []int{1, 100, 5000} { // at the start, in warm-up, and after it
			ctx, cancel := context.WithCancel(t.Context())
			calls := 0
			fit, err := mcmc.Sample(ctx, testmodel.Must(density.Func{Dim: 1, LogProbGrad: func(x, grad []float64) float64 {
				if calls++; calls == limit {
					cancel()
				}
				grad[0] = -x[0]
				return -x[0] * x[0] / 2
			}}), mcmc.Options{Sampler: sampler, Chains: 1, Warmup: 200, Draws: 1e5})
			cancel()
			if !errors.Is(err, context.Canceled) || calls != limit {
				t.Fatalf("%v: %v after %d calls, want %d", sampler, err, calls, limit)
			}
			draws := len(slices.Collect(fit.Draws()))
			if (draws > 0) != (limit == 5000) || draws != len(fit.Chains()[0].Stats) || len(fit.Summary()) != 1 || draws == 0 && fit.Check() == nil {
				t.Errorf("%v: %d draws after %d calls", sampler, draws, calls)
			}
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	tuning := func(change func(*mcmc.Tuning)) *mcmc.Tuning {
		tuning := sample(t, nested{}, mcmc.Options{Chains: 1, Draws: 1}).Tuning()
		change(tuning)
		return tuning
	}
	type init = map[string][]float64
	for want, options := range map[string]mcmc.Options{
		"chains is -1":                 {Chains: -1},
		"chains is 1000000":            {Chains: 1e6},
		"draws is -5":                  {Draws: -5},
		"thinning is -1":               {Thin: -1},
		"warm-up is -2":                {Warmup: -2},
		"depth is 64":                  {MaxDepth: 64},
		"steps is -1":                  {Steps: -1},
		"sampler is 9":                 {Sampler: 9},
		"metric is -1":                 {Metric: -1},
		"acceptance is NaN":            {TargetAccept: math.NaN()},
		"acceptance is 1":              {TargetAccept: 1},
		"GiB of memory":                {Draws: 1e9},
		"the parameters are lo and x":  {Init: init{"gap": {1}}},
		"3 initial values; give 2":     {Init: init{"x": {1, 2, 3}}},
		"0 initial values":             {Init: init{"x": nil}},
		"value of lo is not finite":    {Init: init{"lo": {math.Inf(1)}}},
		"x[west] is outside":           {Init: init{"lo": {2}, "x": {3, 1}}},
		"tuning is empty":              {Tuning: &mcmc.Tuning{}},
		`for the model "Other"`:        {Tuning: tuning(func(t *mcmc.Tuning) { t.Model = "Other" })},
		"model has [lo(1) x(2)]":       {Tuning: tuning(func(t *mcmc.Tuning) { t.Parameters[1] = "x(3)" })},
		`sampler "nuts", not "hmc"`:    {Tuning: tuning(func(*mcmc.Tuning) {}), Sampler: mcmc.HMC},
		"chain 1: the step size is -1": {Tuning: tuning(func(t *mcmc.Tuning) { t.Chains[0].StepSize = -1 })},
		"position has 0 entries":       {Tuning: tuning(func(t *mcmc.Tuning) { t.Chains[0].Position = nil })},
	} {
		fit, err := mcmc.Sample(t.Context(), nested{}, options)
		if wantError(t, err, want); fit != nil {
			t.Errorf("%s: there is a fit", want)
		}
	}
}

type empty struct{ nested }

func (empty) Dim() int { return 0 }

func TestBadModelsGetClearErrors(t *testing.T) {
	extra := func(logProb, slope float64) nested {
		return nested{extra: func(float64) (float64, float64) { return logProb, slope }}
	}
	with := func(logProb func(x []float64) float64) model {
		return testmodel.Must(density.Func{Names: []string{"a", "b"}, LogProb: logProb})
	}
	for want, m := range map[string]model{
		"nothing to sample":                         empty{},
		"the log density of y (model.go:9) is -Inf": extra(math.Inf(-1), 0),
		"the gradient for lo is NaN":                extra(0, math.NaN()),
		"the log density is NaN":                    with(func([]float64) float64 { return math.NaN() }),
		"the model panicked: runtime error: index":  with(func(x []float64) float64 { return x[2] }),
		"b ran off to infinity":                     with(func(x []float64) float64 { return -x[0] * x[0] }),
		"probably improper":                         with(func(x []float64) float64 { return x[0] - x[1]*x[1] }),
	} {
		_, err := mcmc.Sample(t.Context(), m, mcmc.Options{})
		wantError(t, err, want)
	}
}

func TestAnUnidentifiedSumIsNotQuiet(t *testing.T) {
	m := testmodel.Must(density.Func{Names: []string{"a", "b"}, LogProbGrad: func(x, grad []float64) float64 {
		grad[0], grad[1] = -x[0]-x[1], -x[0]-x[1]
		return -grad[0] * grad[0] / 2
	}})
	fit, err := mcmc.Sample(t.Context(), m, mcmc.Options{Draws: 100})
	if err == nil {
		err = fit.Check()
	}
	wantError(t, err, "priors")
}

func TestInitByName(t *testing.T) {
	// With no warm-up and a tiny step, the first draw is the start.
	tuning := sample(t, nested{}, mcmc.Options{Chains: 1, Draws: 1}).Tuning()
	tuning.Chains[0].StepSize, tuning.Chains[0].Position = 1e-12, []float64{0.5, 0, 0}
	for _, test := range []struct {
		init map[string][]float64
		want []float64
	}{
		{map[string][]float64{"x": {40, 41}, "lo": {39}}, []float64{39, 40, 41}},
		{map[string][]float64{"x": {7}}, []float64{0.5, 7, 7}},
		{map[string][]float64{"lo": {50}}, []float64{50, 51, 51}},
	} {
		fit := sample(t, nested{}, mcmc.Options{Init: test.init, Tuning: tuning, Warmup: mcmc.NoWarmup, Chains: 1, Draws: 1, MaxDepth: 1})
		if got := fit.Chains()[0].Rows[:3]; !floats.EqualApprox(got, test.want, 1e-9) {
			t.Errorf("Init %v started at %v, want %v", test.init, got, test.want)
		}
	}
	// Only some random values of lo lie below this x.
	sampleHealthy(t, nested{}, mcmc.Options{Init: map[string][]float64{"x": {-1.5}}})
}

func TestInitHoldsUnderAnyCentring(t *testing.T) {
	tuning := sample(t, testmodel.Schools(), mcmc.Options{Chains: 1, Draws: 1}).Tuning()
	tuning.Chains[0].StepSize = 1e-12
	options := mcmc.Options{Init: map[string][]float64{"tau": {9}, "theta": {3}}, Tuning: tuning, Warmup: mcmc.NoWarmup, Chains: 1, Draws: 1, MaxDepth: 1}
	if got := sample(t, testmodel.Schools(), options).Chains()[0].Rows; !floats.EqualApprox(got[1:], []float64{9, 3, 3, 3, 3, 3, 3, 3, 3}, 1e-9) {
		t.Errorf("started at %v", got)
	}
}

func TestAStuckChainRestarts(t *testing.T) {
	// The first points that the chain sees are a trap: isolated, and far better than the rest.
	calls := 0
	m := testmodel.Must(density.Func{Dim: 1, LogProbGrad: func(x, grad []float64) float64 {
		if calls++; calls < 3 {
			return 1e6
		}
		grad[0] = -x[0]
		return -x[0] * x[0] / 2
	}})
	fit := sampleHealthy(t, m, mcmc.Options{Chains: 1, Draws: 2000})
	testmodel.CheckMean(t, "x²", mapped(fit, func(x []float64) float64 { return x[0] * x[0] }), 1, 0.08)
}

func TestTuningIsReused(t *testing.T) {
	first := sample(t, testmodel.Schools(), mcmc.Options{Seed: 1, Chains: 2})
	stored, err := json.Marshal(first.Tuning())
	var tuning mcmc.Tuning
	if err := errors.Join(err, json.Unmarshal(stored, &tuning)); err != nil {
		t.Fatal(err)
	}
	for warmup, iterations := range map[int]int{mcmc.NoWarmup: 0, 30: 30, 0: 100} {
		fit := sampleHealthy(t, testmodel.Schools(), mcmc.Options{Seed: 2, Tuning: &tuning, Warmup: warmup})
		for c, chain := range fit.Chains() {
			got, want := chain.Tuning, tuning.Chains[c%2]
			if chain.Warmup != iterations || !reflect.DeepEqual(got.Metric, want.Metric) || !reflect.DeepEqual(got.Centring, want.Centring) ||
				(got.StepSize == want.StepSize) != (iterations == 0) {
				t.Errorf("Warmup %d: chain %d took %d iterations, to %+v from %+v", warmup, c, chain.Warmup, got.Tuning, want.Tuning)
			}
		}
	}
}

// At a scale of 0.58 the old turn is half an orbit, which leaves |x| as it was; at 3 it is a short walk.
func TestReusedTurnsAreKeptOnlyIfTheyStillFit(t *testing.T) {
	scaled := func(scale float64) model {
		return must(density.New(density.Func{Dim: 3, LogProbGrad: func(x, grad []float64) float64 {
			common := (x[0] + x[1] + x[2]) * 0.33 // which leaves their sum 100 times the variance
			for i := range x {
				grad[i] = (common - x[i]) / (scale * scale)
			}
			return floats.Dot(x, grad) / 2
		}}))
	}
	tuning := sample(t, scaled(1), mcmc.Options{Draws: 1}).Tuning()
	for scale, turns := range map[float64]bool{0.58: false, 0.95: true, 3: false} {
		fit := sampleHealthy(t, scaled(scale), mcmc.Options{Seed: 5, Tuning: tuning})
		if x := fit.Summary()[0]; min(x.ESSBulk, x.ESSTail) < 1500 {
			t.Errorf("scale %v: the bulk and tail ESS are %.0f and %.0f", scale, x.ESSBulk, x.ESSTail)
		}
		for _, chain := range fit.Chains() {
			if turn := chain.Tuning.Orbit.Turn; turn > 0 != turns {
				t.Errorf("scale %v: the turn is %v", scale, turn)
			}
		}
	}
}

func TestNoWarmupWithoutATuning(t *testing.T) {
	for _, sampler := range samplers {
		fit := sample(t, testmodel.Independent(1, 1), mcmc.Options{Sampler: sampler, Warmup: mcmc.NoWarmup})
		testmodel.CheckMean(t, "x²", mapped(fit, func(x []float64) float64 { return x[0] * x[0] }), 1, 0.1)
	}
}

func TestChoicesAreFlags(t *testing.T) {
	var options mcmc.Options
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.Var(&options.Sampler, "sampler", "")
	flags.Var(&options.Metric, "metric", "")
	if err := flags.Parse([]string{"-sampler=metropolis", "-metric=low-rank"}); err != nil || options.Sampler != mcmc.Metropolis || options.Metric != mcmc.LowRankMetric {
		t.Errorf("%+v, %v", options, err)
	}
	wantError(t, options.Sampler.Set("gibbs"), `no sampler "gibbs"`, "nuts, hmc, metropolis")
}
