package compare_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/compare"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/predict"
	"github.com/mcgen-dev/mcgen/runtime/stats"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// An echo is a model whose parameters are its log likelihoods.
type echo struct{ observed []float64 }

type echoEvaluator struct {
	target.Evaluator
	target.Simulator
}

func (echoEvaluator) LogProb([]float64) float64          { return 0 }
func (echoEvaluator) LogProbGrad(_, _ []float64) float64 { return 0 }
func (echoEvaluator) Pointwise(row, out []float64)       { copy(out, row) }

func (echo) Name() string                { return "Echo" }
func (e echo) Dim() int                  { return len(e.observed) }
func (echo) Evaluator() target.Evaluator { return echoEvaluator{} }

func (e echo) Variables() []target.Variable {
	return []target.Variable{{Name: "y", Axes: []target.Axis{{Name: "N", Size: e.Dim()}}, Row: target.Span{End: e.Dim()}}}
}

func (e echo) Info() *target.Info {
	v := e.Variables()[0]
	return &target.Info{Name: "Echo", Variables: []target.Declared{{Variable: v}},
		Observations: []target.Observation{{Name: "y", Predicted: v, Pointwise: v, Values: e.observed}}}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func logLikOf(observed []float64, chains ...[][]float64) *predict.LogLik {
	model := echo{observed: observed}
	saved := mcmc.Saved{Model: "Echo", Variables: model.Variables()}
	for _, rows := range chains {
		saved.Chains = append(saved.Chains, mcmc.Chain{Rows: slices.Concat(rows...), Stats: make([]mcmc.Stats, len(rows))})
	}
	return must(predict.Pointwise(model, must(saved.Attach(model))))
}

type oracle struct {
	Y      []float64
	LogLik [][]float64 `json:"log_lik"`
	LOO    []struct {
		Efficiency []float64 `json:"r_eff"`
		ELPD       float64   `json:"elpd_loo"`
		SE         float64   `json:"se_elpd_loo"`
		Penalty    float64   `json:"p_loo"`
		PenaltySE  float64   `json:"se_p_loo"`
		Pointwise  []float64 `json:"elpd_loo_i"`
		K          []float64 `json:"pareto_k"`
	} `json:"psis_loo"`
	WAIC struct {
		ELPD      float64   `json:"elpd_waic"`
		SE        float64   `json:"se_elpd_waic"`
		Penalty   float64   `json:"p_waic"`
		PenaltySE float64   `json:"se_p_waic"`
		Pointwise []float64 `json:"elpd_waic_i"`
	}
}

func readOracle(t *testing.T) (o oracle) {
	if err := json.Unmarshal(must(os.ReadFile("../../testdata/oracles/loo.json")), &o); err != nil {
		t.Fatal(err)
	}
	return o
}

func near(t *testing.T, name string, got []float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-8*max(1, math.Abs(b)) }) {
		t.Errorf("%s: got %v, want %v", name, got, want)
	}
}

func TestScoresMatchOracle(t *testing.T) {
	o := readOracle(t)
	logLik, want := logLikOf(o.Y, o.LogLik), o.LOO[0]
	loo := must(compare.LOO(logLik))
	near(t, "LOO", []float64{loo.ELPD, loo.SE, loo.Penalty, loo.PenaltySE}, want.ELPD, want.SE, want.Penalty, want.PenaltySE)
	near(t, "pointwise LOO", loo.Pointwise, want.Pointwise...)
	near(t, "Pareto k", loo.ParetoK, want.K...)
	waic := must(compare.WAIC(logLik))
	near(t, "WAIC", []float64{waic.ELPD, waic.SE, waic.Penalty, waic.PenaltySE}, o.WAIC.ELPD, o.WAIC.SE, o.WAIC.Penalty, o.WAIC.PenaltySE)
	near(t, "pointwise WAIC", waic.Pointwise, o.WAIC.Pointwise...)
	for _, score := range []*compare.Score{loo, waic} {
		if err := score.Check(); err == nil || !strings.Contains(err.Error(), "for y[11], so") {
			t.Errorf("%v: the outlier alone should be named, but got %v", score, err)
		}
	}

	for i, efficiency := range o.LOO[1].Efficiency {
		tally := stats.NewTally(len(o.LogLik), efficiency)
		for _, row := range o.LogLik {
			tally.Add([]float64{row[i]}, []float64{0})
		}
		logDensity, k := tally.LeaveOut()
		near(t, "with an efficiency", []float64{logDensity, k}, o.LOO[1].Pointwise[i], o.LOO[1].K[i])
	}
}

func TestLOOUsesTheEfficiencyOfTheChains(t *testing.T) {
	const draws, rho = 5000, 0.6 // such an autoregression has the efficiency (1 − rho)/(1 + rho)
	r, chains := rand.New(rand.NewPCG(1, 2)), make([][][]float64, 4)
	for c := range chains {
		for x := 0.0; len(chains[c]) < draws; {
			x = rho*x + r.NormFloat64()
			chains[c] = append(chains[c], []float64{x, -1}) // a constant has no say
		}
	}
	loo := must(compare.LOO(logLikOf([]float64{1, 2}, chains...)))
	if !(math.Abs(loo.Efficiency-0.25) < 0.03) {
		t.Errorf("the efficiency is %v, want 0.25", loo.Efficiency)
	}
	tally := stats.NewTally(4*draws, loo.Efficiency)
	for _, row := range slices.Concat(chains...) {
		tally.Add([]float64{row[0]}, []float64{0})
	}
	logDensity, k := tally.LeaveOut()
	near(t, "the score and k", []float64{loo.Pointwise[0], loo.ParetoK[0]}, logDensity, k)
}

func TestAwkwardLikelihoods(t *testing.T) {
	rows := make([][]float64, 100)
	for i := range rows {
		rows[i] = []float64{-2, -1 - float64(i%2), 0}
	}
	rows[0][2] = -2000
	loo := must(compare.LOO(logLikOf([]float64{1, 2, 3}, rows)))
	near(t, "harmonic means", loo.Pointwise, -2, -math.Log((math.E+math.E*math.E)/2), -2000+math.Log(100))
	if !slices.Equal(loo.Unreliable, []int{2}) {
		t.Errorf("the unreliable points are %v, with k %v", loo.Unreliable, loo.ParetoK)
	}
	rows[50][1] = math.Inf(-1)
	if _, err := compare.LOO(logLikOf([]float64{1, 2, 3}, rows)); err == nil || !strings.Contains(err.Error(), "y[1] is not finite") {
		t.Errorf("got %v for an impossible point", err)
	}
}

func TestRank(t *testing.T) {
	constant := func(observed []float64, logLik ...float64) *compare.Score {
		return must(compare.LOO(logLikOf(observed, slices.Repeat([][]float64{logLik}, 30))))
	}
	y := []float64{1, 2, 3}
	worse, better := constant(y, -11, -22, -36), constant(y, -10, -20, -30)
	ranking := must(compare.Rank(worse, better))
	if ranking[0].Score != better {
		t.Errorf("the order is wrong:\n%v", ranking)
	}
	// The differences are −1, −2 and −6, whose variance is 7.
	near(t, "differences", []float64{ranking[0].Difference, ranking[1].Difference, ranking[1].DifferenceSE}, 0, -9, math.Sqrt(3*7))

	for _, other := range []*compare.Score{constant([]float64{1, 3, 2}, -1, -1, -1), constant(y[:2], -1, -1)} {
		if _, err := compare.Rank(better, other); err == nil || !strings.Contains(err.Error(), "different observations") {
			t.Errorf("got %v for other observations", err)
		}
	}
}

func BenchmarkLOO(b *testing.B) {
	const draws, points = 4000, 1000
	r, rows := rand.New(rand.NewPCG(1, 2)), make([][]float64, draws)
	for i := range rows {
		for range points {
			z := 1 + 0.2*r.NormFloat64()
			rows[i] = append(rows[i], -z*z/2)
		}
	}
	logLik := logLikOf(make([]float64, points), rows)
	b.ReportAllocs()
	for b.Loop() {
		must(compare.LOO(logLik))
	}
}
