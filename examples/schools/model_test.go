package schools_test

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/mcgen-dev/mcgen/examples/schools"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

// exactMeans integrates theta and mu out in closed form, and tau by the midpoint rule.
func exactMeans(data schools.SchoolsData) (mu, tau float64) {
	const step, priorVariance, tauScale = 0.01, 25, 5
	var mass float64
	for t := step / 2; t < 400; t += step {
		precision, shift, logDensity := 1.0/priorVariance, 0.0, -math.Log1p(t*t/(tauScale*tauScale))
		for j, y := range data.Y {
			variance := data.Sigma[j]*data.Sigma[j] + t*t
			precision += 1 / variance
			shift += y / variance
			logDensity -= (math.Log(variance) + y*y/variance) / 2
		}
		weight := math.Exp(logDensity+shift*shift/precision/2) / math.Sqrt(precision)
		mass, mu, tau = mass+weight, mu+weight*shift/precision, tau+weight*t
	}
	return mu / mass, tau / mass
}

func TestPosteriorMeans(t *testing.T) {
	src, err := os.ReadFile("data.json")
	if err != nil {
		t.Fatal(err)
	}
	var data schools.SchoolsData
	if err := json.Unmarshal(src, &data); err != nil {
		t.Fatal(err)
	}
	model, err := schools.NewSchools(data)
	if err != nil {
		t.Fatal(err)
	}
	fit, err := mcmc.Sample(t.Context(), model, mcmc.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	mu, tau := exactMeans(data)
	for i, want := range []float64{mu, tau} {
		if got := fit.Summary()[i]; !(math.Abs(got.Mean-want) < 4*got.MCSE && got.ESSBulk > 400) {
			t.Errorf("%s has mean %.3f ± %.3f from %.0f effective draws, want %.3f", got.Name, got.Mean, got.MCSE, got.ESSBulk, want)
		}
	}
}
