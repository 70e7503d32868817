package simulating

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcgen-dev/mcgen/runtime/compare"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/mode"
	"github.com/mcgen-dev/mcgen/runtime/predict"
	"github.com/mcgen-dev/mcgen/runtime/stats"
)

var data = ConjugateData{
	Y: []float64{2.1, math.NaN(), 3.4, 0.2, 1.8}, Count: []int{1, 4, 2, 0, 3},
	Kinds: []string{"a", "b", "c"}, Kind: []int{0, 0, 2, 0, 1}, Noise: []float64{0.1, 0.2, 0.3, 0.4, 0.5},
}

// The posterior: mu is normal, rate is Gamma(13, 7) and share is Dirichlet(5, 3, 3).
const (
	muVariance = 1 / (1/4.0 + 4/2.25)
	muMean     = muVariance * (1/4.0 + 7.5/2.25)
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fitted(t *testing.T, options mcmc.Options) (*ConjugateModel, *mcmc.Fit[ConjugateDraw]) {
	model := must(NewConjugate(data))
	return model, must(mcmc.Sample(t.Context(), model, options))
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

// hasMean judges the mean of f over the draws by its Monte Carlo error.
func hasMean[T any](t *testing.T, name string, draws *predict.Draws[T], want float64, f func(T) float64) {
	t.Helper()
	var values []float64
	for draw := range draws.Draws() {
		values = append(values, f(draw))
	}
	if s := stats.Summarize([][]float64{values}); !(math.Abs(s.Mean-want) < 4*s.MCSE) {
		t.Errorf("%s is %.4f ± %.4f, want %.4f", name, s.Mean, s.MCSE, want)
	}
}

func square(x float64) float64 { return x * x }

func indicator(holds bool) float64 { return map[bool]float64{true: 1}[holds] }

func TestPredictiveMomentsMatchClosedForms(t *testing.T) {
	model, fit := fitted(t, mcmc.Options{Seed: 1, Draws: 5000})
	type P = ConjugatePrediction
	after := must(model.Predict(fit, 1))
	hasMean(t, "y", after, muMean, func(p P) float64 { return p.Y[1] })
	hasMean(t, "y's variance", after, muVariance+2.25, func(p P) float64 { return square(p.Y[0] - muMean) })
	hasMean(t, "y's covariance", after, muVariance, func(p P) float64 { return (p.Y[0] - muMean) * (p.Y[2] - muMean) })
	hasMean(t, "count", after, 13.0/7, func(p P) float64 { return float64(p.Count[3]) })
	hasMean(t, "count's variance", after, 13.0/7+13.0/49, func(p P) float64 { return square(float64(p.Count[3]) - 13.0/7) })
	hasMean(t, "P(kind a)", after, 5.0/11, func(p P) float64 { return indicator(p.Kind[4] == 0) })

	exact := distuv.Normal{Mu: muMean, Sigma: math.Sqrt(muVariance + 2.25)}
	for level, s := range map[float64]predict.Summary{0.95: after.Summary(), 0.5: must(after.Intervals(0.5)), 0.8: must(after.HDI(0.8))} {
		if row := s.Rows[0]; row.Name != "y[0]" || math.Abs(exact.CDF(row.Upper)-exact.CDF(row.Lower)-level) > 0.015 || math.Abs(row.Lower+row.Upper-2*muMean) > 0.3 {
			t.Errorf("at level %v: %+v", level, row)
		}
	}
	_, err := after.Intervals(95)
	refused(t, err, "between 0 and 1")

	params, before, err := model.PredictPrior(20_000, 1)
	if err != nil {
		t.Fatal(err)
	}
	hasMean(t, "prior twice", params, 2, func(d ConjugateDraw) float64 { return d.Twice })
	hasMean(t, "prior below", params, 0.75, func(d ConjugateDraw) float64 { return d.Below })
	hasMean(t, "prior y's variance", before, 4+2.25, func(p P) float64 { return square(p.Y[0] - 1) })
	hasMean(t, "prior count's variance", before, 1.5+0.75, func(p P) float64 { return square(float64(p.Count[0]) - 1.5) })
}

func TestEachChainHasItsOwnStream(t *testing.T) {
	const draws = 200
	model, fit := fitted(t, mcmc.Options{Seed: 7, Draws: draws})
	noise := func(seed uint64, threads int) (values []float64) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		for p := range must(model.Predict(fit, seed)).Draws() {
			values = append(values, p.Noise[0])
		}
		for row := range must(predict.Map(fit, predict.MapOptions{Seed: seed}, func(_ ConjugateDraw, r *rand.Rand) []float64 { return []float64{r.Float64()} })).Draws() {
			values = append(values, row...)
		}
		return values
	}
	values := noise(7, 1)
	if !slices.Equal(values, noise(7, 4)) {
		t.Error("the draws depend on the number of threads")
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(append(noise(8, 1), values...)))); len(distinct) != 2*2*4*draws {
		t.Errorf("only %d draws are distinct", len(distinct))
	}
}

func TestPriorHonoursOrRefuses(t *testing.T) {
	fenced := must(NewFenced(FencedData{Group: []string{"a"}, Y: []float64{1}}))
	_, _, err := fenced.PredictPrior(10, 1)
	refused(t, err, `the potential "fence"`)

	params, observed, err := must(NewChanging(ChangingData{Y: 1})).PredictPrior(10_000, 1)
	if err != nil {
		t.Fatal(err)
	}
	for d := range params.Draws() {
		if d.Pair[0] >= d.Pair[1] || len(d.Term) != d.K || math.IsNaN(stat.Mean(d.Term, nil)) || math.IsNaN(d.Extra) != (d.On == 0) {
			t.Fatalf("an impossible draw: %+v", d)
		}
	}
	hasMean(t, "the larger of the pair", params, 1/math.Sqrt(math.Pi), func(d ChangingDraw) float64 { return d.Pair[1] })
	hasMean(t, "y", observed, 2+0.25*4, func(p ChangingPrediction) float64 { return p.Y })
}

func TestPredictionFollowsTheDiscreteState(t *testing.T) {
	model := must(NewChanging(ChangingData{Y: 4}))
	fit := must(mcmc.Sample(t.Context(), model, mcmc.Options{Seed: 1, Draws: 300}))
	draws, logLik := slices.Collect(fit.Draws()), must(model.LogLik(fit))
	for row := range logLik.Rows() {
		d := draws[0]
		mean := stat.Mean(d.Term, nil) * float64(d.K)
		if d.On == 1 {
			mean += d.Extra
		}
		if want := (distuv.Normal{Mu: mean, Sigma: 1}).LogProb(4); !(math.Abs(row[0]-want) < 1e-9) {
			t.Fatalf("the log likelihood of %+v is %v, want %v", d, row[0], want)
		}
		draws = draws[1:]
	}
	if len(draws) > 0 {
		t.Errorf("%d draws have no row", len(draws))
	}
}

func TestWhatWouldBeWrongIsRefused(t *testing.T) {
	model, fit := fitted(t, mcmc.Options{Draws: 30})
	predictNew := func(kinds ...string) error {
		_, err := must(model.ForNewData(ConjugateData{N: 1, Kinds: kinds})).Predict(fit, 1)
		return err
	}
	if err := predictNew("a", "b", "c"); err != nil {
		t.Error(err)
	}
	refused(t, predictNew("a", "b", "d"), `"d" is new to K`)
	refused(t, predictNew("a", "b"), "needs all 3 fitted positions")

	_, err := mcmc.Sample(t.Context(), must(model.ForNewData(data)), mcmc.Options{})
	refused(t, err, "for prediction only")
	other := data
	other.Count = []int{1, 4, 2, 0, 9}
	_, err = must(NewConjugate(other)).Predict(fit, 1)
	refused(t, err, "another data set")
	_, narrow := fitted(t, mcmc.Options{Draws: 30, Keep: []string{"mu"}})
	_, err = model.LogLik(narrow)
	refused(t, err, "did not keep the parameter rate")

	fenced := must(NewFenced(FencedData{Group: []string{"a"}, Y: []float64{3}}))
	_, err = predict.Pointwise(fenced, fit.Trace)
	refused(t, err, "the fit is of the model Conjugate, not of Fenced")
	fencedFit := must(mcmc.Sample(t.Context(), fenced, mcmc.Options{Draws: 30}))
	_, err = must(fenced.ForNewData(FencedData{Group: []string{"b"}})).Predict(fencedFit, 1)
	refused(t, err, `x[b] was not fitted, and a draw from its prior would ignore the potential "fence"`)
}

func TestDerivedAndMapped(t *testing.T) {
	model, fit := fitted(t, mcmc.Options{Draws: 25, Keep: []string{"mu", "rate", "share", "below"}})
	draws := slices.Collect(fit.Draws())
	derived := slices.Collect(must(predict.Derived(model, fit.Trace, 0, model.Draw)).Draws())
	if !slices.EqualFunc(draws, derived, func(a, b ConjugateDraw) bool { return b.Twice == 2*a.Mu }) {
		t.Error("twice is not twice mu")
	}
	mu := func(d ConjugateDraw, _ *rand.Rand) []float64 { return []float64{d.Mu} }
	got := slices.Concat(slices.Collect(must(predict.Map(fit, predict.MapOptions{Draws: 5}, mu)).Draws())...)
	if want := []float64{draws[0].Mu, draws[20].Mu, draws[40].Mu, draws[60].Mu, draws[80].Mu}; !slices.Equal(got, want) {
		t.Errorf("five draws are %v, want %v", got, want)
	}
	_, err := predict.Map(fit, predict.MapOptions{Draws: 101}, mu)
	refused(t, err, "101 draws of the fit's 100")
	_, err = predict.Map(fit, predict.MapOptions{}, func(_ ConjugateDraw, r *rand.Rand) []float64 { return make([]float64, r.IntN(3)) })
	refused(t, err, "values for the first draw")
}

func TestLOOMatchesLeavingEachOut(t *testing.T) {
	model, fit := fitted(t, mcmc.Options{Seed: 1, Draws: 5000})
	score := must(compare.LOO(must(model.LogLik(fit))))
	if want := []string{"y[0]", "y[2]", "y[3]", "y[4]", "count[0]"}; len(score.Points) != 19 || !slices.Equal(score.Points[:5], want) {
		t.Fatalf("the points are %v", score.Points)
	}
	const variance = 1 / (1/4.0 + 3/2.25)
	for i, y := range []float64{2.1, 3.4, 0.2, 1.8} {
		without := distuv.Normal{Mu: variance * (1/4.0 + (7.5-y)/2.25), Sigma: math.Sqrt(variance + 2.25)}
		if got, want := score.Pointwise[i], without.LogProb(y); math.Abs(got-want) > 0.03 {
			t.Errorf("%s scores %v, want %v", score.Points[i], got, want)
		}
	}
	if err := score.Check(); err != nil {
		t.Error(err)
	}
}

func TestModeMatchesClosedForms(t *testing.T) {
	// The density of below is 1/rate, which takes 1 from rate's shape. Its Jacobian gives that back.
	for jacobian, want := range map[bool][]float64{false: {muMean, 11.0 / 7, 4.0 / 8}, true: {muMean, 13.0 / 7, 5.0 / 11}} {
		d := must(mode.Find(t.Context(), must(NewConjugate(data)), mode.Options{Jacobian: jacobian})).Draw
		if got := []float64{d.Mu, d.Rate, d.Share[0]}; !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
			t.Errorf("with Jacobian %v the mode is %v, want %v", jacobian, got, want)
		}
	}
	_, err := mode.Find(t.Context(), must(NewChanging(ChangingData{})), mode.Options{})
	refused(t, err, "k is discrete")
}
