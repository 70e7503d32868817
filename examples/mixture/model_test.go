package mixture_test

import (
	"math"
	"testing"

	"github.com/mcgen-dev/mcgen/examples/internal/judge"
	"github.com/mcgen-dev/mcgen/examples/mixture"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/schedule"
)

type draw = mixture.MixtureDraw

func size(d draw) float64 { return float64(d.K) }

func TestGalaxies(t *testing.T) {
	type table struct {
		PK []float64 `json:"p_k"`
		SE []float64 `json:"p_k_se"`
	}
	var oracle struct {
		Data                mixture.MixtureData
		Expected, Published table
	}
	judge.Oracle(t, "galaxy", &oracle)
	fit := judge.Fit(t, judge.Must(mixture.NewMixture(oracle.Data)), "default", 5000)
	judge.Of(fit, size).Probabilities(t, "k", oracle.Expected.PK, oracle.Expected.SE)

	probabilities := judge.Must(fit.Probabilities("k"))
	for k, published := range oracle.Published.PK {
		if got := probabilities.Of("k", k).P; math.Abs(got-published) > 0.02 {
			t.Errorf("P(k = %d) = %.3f, but Richardson and Green have %.3f", k, got, published)
		}
	}
}

func TestEachMoveReturnsThePrior(t *testing.T) {
	model := judge.Must(mixture.NewMixture(mixture.MixtureData{Y: []float64{}, KMax: 4, Delta: 2, Xi: 3, Kappa: 1, Alpha: 3, G: 6, H: 3}))
	for _, move := range []string{"split_merge", "birth_death_k"} {
		t.Run(move, func(t *testing.T) {
			fit := judge.Fit(t, model, "15*"+move+", nuts", 2500)
			judge.Of(fit, size).Probabilities(t, "k", []float64{0, 0.25, 0.25, 0.25, 0.25}, nil)
			judge.Of(fit, func(d draw) float64 { return d.W[0] * float64(d.K) }).Mean(t, "k·w[0]", 1, 0.02)
			judge.Of(fit, func(d draw) float64 { return d.Beta / d.Variance[d.K/2] }).Mean(t, "beta over a variance", 3, 0.05)
			judge.Of(fit, func(d draw) float64 {
				if d.K != 3 {
					return math.NaN()
				}
				return d.Mu[0]
			}).Mean(t, "the least of three means", 3-1.5/math.Sqrt(math.Pi), 0.03)
		})
	}
}

// Under this prior a variance is often too small to show in a mean, and a merge then recovers few digits of its split.
func TestRoundingRaisesNoFalseAlarm(t *testing.T) {
	model := judge.Must(mixture.NewMixture(mixture.MixtureData{Y: []float64{}, KMax: 5, Delta: 1, Xi: 1000, Kappa: 1e14, Alpha: 2, G: 0.2, H: 1e12}))
	fit, err := mcmc.Sample(t.Context(), model, mcmc.Options{Seed: 1, Chains: 1, Warmup: 2000, MaxDepth: 4})
	if err != nil || fit.Acceptance()[1].Accepted == 0 {
		t.Error(err)
	}
}

func TestStepsDoNotAllocate(t *testing.T) {
	data := mixture.MixtureData{Y: []float64{-1, 0, 4}, KMax: 12, Delta: 1, Kappa: 0.1, Alpha: 3, G: 6, H: 3}
	judge.NoAllocations(t, judge.Must(mixture.NewMixture(data)), schedule.Default())
}
