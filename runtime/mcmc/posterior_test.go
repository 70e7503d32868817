package mcmc_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcgen-dev/mcgen/runtime/density"
	"github.com/mcgen-dev/mcgen/runtime/internal/testmodel"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

func TestCorrelatedNormalUnderEverySamplerAndMetric(t *testing.T) {
	covariance := testmodel.Spiked(4, 100, 20)
	for _, sampler := range samplers {
		for metric := range mcmc.DenseMetric + 1 {
			t.Run(fmt.Sprint(sampler, " ", metric), func(t *testing.T) {
				fit := sampleHealthy(t, testmodel.Normal(covariance), mcmc.Options{Sampler: sampler, Metric: metric, Draws: 4000})
				for i := range 4 {
					for j := range i + 1 {
						products := mapped(fit, func(x []float64) float64 { return x[i] * x[j] })
						testmodel.CheckMean(t, fmt.Sprintf("x%d·x%d", i, j), products, covariance.At(i, j), 0.05*math.Sqrt(covariance.At(i, i)*covariance.At(j, j)))
					}
				}
				if rank := fit.Chains()[0].Tuning.Metric.Rank(); (rank == 0) != (metric == mcmc.DiagonalMetric) || metric == mcmc.DenseMetric && rank != 4 {
					t.Errorf("rank %d", rank)
				}
			})
		}
	}
}

func TestIllConditionedNormalIn200Dimensions(t *testing.T) {
	covariance := testmodel.Spiked(200, 30, 1e4, 1e3, 1e3)
	if condition := mat.Cond(covariance, 2); condition < 1e6 {
		t.Fatalf("the condition number is only %g", condition)
	}
	fit := sampleHealthy(t, testmodel.Normal(covariance), mcmc.Options{Seed: 1})
	for i, row := range fit.Summary() {
		if ratio := row.SD / math.Sqrt(covariance.At(i, i)); !(row.RHat < 1.01) || math.Abs(ratio-1) > 0.08 || math.Abs(row.Mean) > 4.5*row.MCSE {
			t.Errorf("%+v; sd / truth = %.3f", row, ratio)
		}
	}
	if fit.Gradients() > 100_000 {
		t.Errorf("%d gradients", fit.Gradients())
	}
}

func TestCentredFunnel(t *testing.T) {
	fit := sampleHealthy(t, testmodel.Funnel(), mcmc.Options{Seed: 1})
	v := slices.Concat(mapped(fit, func(row []float64) float64 { return 2 * math.Log(row[1]) })...)
	if sd := floats.Norm(v, 2) / math.Sqrt(float64(len(v))); math.Abs(sd/3-1) > 0.05 {
		t.Errorf("sd(v) = %v, want 3", sd)
	}
}

// tauQuantile integrates mu and theta out in closed form, and tau on a grid.
func tauQuantile(h testmodel.Hierarchy, p float64) float64 {
	const width, cells = 0.002, 100_000
	mass := make([]float64, cells)
	for i := range mass {
		tau := (float64(i) + 0.5) * width
		logProb, _ := h.TauPrior(tau)
		precision, weighted := 1.0/25, 0.0
		for j, y := range h.Y {
			variance := h.SE[j]*h.SE[j] + tau*tau
			logProb -= (math.Log(variance) + y*y/variance) / 2
			precision, weighted = precision+1/variance, weighted+y/variance
		}
		mass[i] = math.Exp(logProb + (weighted*weighted/precision-math.Log(precision))/2)
	}
	floats.CumSum(mass, mass)
	cell, _ := slices.BinarySearch(mass, p*mass[cells-1])
	return (float64(cell) + 0.5) * width
}

func TestCentredSchools(t *testing.T) {
	sharp := testmodel.Schools()
	floats.Scale(1.0/20, sharp.SE)
	for name, h := range map[string]testmodel.Hierarchy{"weak data": testmodel.Schools(), "strong data": sharp} {
		fit := sampleHealthy(t, h, mcmc.Options{Seed: 1, Draws: 10000})
		for _, p := range []float64{0.01, 0.05, 0.5, 0.95} {
			quantile := tauQuantile(h, p)
			below := mapped(fit, func(row []float64) float64 { return indicator(row[1] < quantile) })
			testmodel.CheckMean(t, fmt.Sprintf("%s: tau < %.3f", name, quantile), below, p, math.Sqrt(p*(1-p)/5000))
		}
	}
}

func TestLogProbIsThatOfTheEvaluator(t *testing.T) {
	schools := testmodel.Schools()
	evaluator := schools.Evaluator()
	for _, chain := range sample(t, schools, mcmc.Options{Draws: 20}).Chains() {
		if slices.Max(chain.Tuning.Centring.B[2:]) < 0.5 {
			t.Fatal("the chain is centred, so this shows nothing")
		}
		for i, stats := range chain.Stats {
			q := slices.Clone(chain.Rows[i*10:][:10])
			q[1] = math.Log(q[1])
			if want := evaluator.LogProb(q); math.Abs(stats.LogProb-want) > 1e-8 {
				t.Errorf("lp = %v, want %v", stats.LogProb, want)
			}
		}
	}
}

func TestCentralDifferencesUnderEverySampler(t *testing.T) {
	logGamma := testmodel.Must(density.Func{Names: []string{"u"}, LogProb: func(u []float64) float64 { return 3*u[0] - math.Exp(u[0]) }})
	for _, sampler := range samplers {
		fit := sampleHealthy(t, logGamma, mcmc.Options{Sampler: sampler, Draws: 2000})
		testmodel.CheckMean(t, sampler.String(), mapped(fit, func(u []float64) float64 { return math.Exp(u[0]) }), 3, 0.05)
	}
}

// calibration is simulation-based calibration (Talts and others 2018): the rank of
// a parameter drawn from the prior, among draws from its posterior, is uniform.
// It returns the least p-value of χ² tests on mu, tau and theta[0].
func calibration(t *testing.T, sampler mcmc.Sampler, noJacobian bool) float64 {
	t.Helper()
	const fits, bins, draws = 400, 8, 31
	random := rand.New(rand.NewPCG(11, 12))
	var counts [3][bins]float64
	for seed := range uint64(fits) {
		h := testmodel.Hierarchy{SE: []float64{0.3, 1, 1, 2, 4}, TauPrior: testmodel.LogNormal(0.7), NoJacobian: noJacobian}
		truth := []float64{5 * random.NormFloat64(), math.Exp(0.7 * random.NormFloat64())}
		for _, se := range h.SE {
			theta := truth[0] + truth[1]*random.NormFloat64()
			truth, h.Y = append(truth, theta), append(h.Y, theta+se*random.NormFloat64())
		}
		fit := sample(t, h, mcmc.Options{Seed: seed, Sampler: sampler, Chains: 1, Draws: draws, Thin: 5})
		for k := range counts {
			rank := floats.Sum(mapped(fit, func(row []float64) float64 { return indicator(row[k] < truth[k]) })[0])
			counts[k][int(rank)*bins/(draws+1)]++
		}
	}
	least := 1.0
	for _, histogram := range counts {
		floats.AddConst(-fits/bins, histogram[:])
		least = min(least, distuv.ChiSquared{K: bins - 1}.Survival(floats.Dot(histogram[:], histogram[:])/(fits/bins)))
	}
	return least
}

func TestSimulationBasedCalibration(t *testing.T) {
	for _, sampler := range []mcmc.Sampler{mcmc.NUTS, mcmc.HMC} {
		if p := calibration(t, sampler, false); p < 0.002 {
			t.Errorf("%v is miscalibrated: p = %.2g", sampler, p)
		}
		if p := calibration(t, sampler, true); p > 1e-6 {
			t.Errorf("%v passes without a Jacobian: p = %.2g", sampler, p)
		}
	}
}

// twoModes has modes at ±2 that are not normal, the lower one lighter by the given log weight.
// Random starts fall on either side alike.
func twoModes(handicap float64) model {
	return testmodel.Must(density.Func{Dim: 2, LogProb: func(x []float64) float64 {
		well := x[0]*x[0] - 4
		return -30*well*well + handicap/2*math.Tanh(x[0]*x[0]*x[0]) - x[1]*x[1]*x[1]*x[1]
	}})
}

func TestChainsLeaveModesOfNoWeightButNotOnesThatMatter(t *testing.T) {
	inLowerMode := func(handicap float64) (share float64) {
		for _, chain := range sample(t, twoModes(handicap), mcmc.Options{Chains: 100, Draws: 1}).Chains() {
			share += indicator(chain.Rows[0] < 0) / 100
		}
		return share
	}
	if negligible, comparable := inLowerMode(40), inLowerMode(2); negligible > 0.1 || comparable < 0.35 {
		t.Errorf("%.2f of chains stayed in a negligible mode, and %.2f in a comparable one", negligible, comparable)
	}
}
