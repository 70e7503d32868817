// Package judge holds the examples' draws against known posteriors, by Monte Carlo error.
package judge

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/imh"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/schedule"
	"github.com/mcgen-dev/mcgen/runtime/special"
	"github.com/mcgen-dev/mcgen/runtime/stats"
)

// Oracle decodes testdata/oracles/jump/NAME.json into each of the values.
func Oracle(t testing.TB, name string, into ...any) {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	src, err := os.ReadFile(filepath.Join(filepath.Dir(here), "../../../testdata/oracles/jump", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	for _, value := range into {
		if err := json.Unmarshal(src, value); err != nil {
			t.Fatal(err)
		}
	}
}

// Long reports whether tests are to run until a probability's error is below 0.005, and not 0.015.
func Long() bool { return os.Getenv("MCGEN_CORPUS") != "" }

// Thin is 1, or as much more as Long needs.
func Thin() int {
	if Long() {
		return 10
	}
	return 1
}

// Must returns a value that has no error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Fit samples by a schedule, with a fixed seed.
func Fit[D any](t *testing.T, model mcmc.Model[D], steps string, draws int) *mcmc.Fit[D] {
	t.Helper()
	return FitBy(t, model, Must(schedule.Parse(steps)), draws)
}

// FitBy is Fit for a schedule that has no text.
func FitBy[D any](t *testing.T, model mcmc.Model[D], steps schedule.Schedule, draws int) *mcmc.Fit[D] {
	t.Helper()
	more := min(2, Thin()) // thinning alone would leave too few draws
	fit, err := mcmc.Sample(t.Context(), model, mcmc.Options{Seed: 1, Draws: more * draws, Thin: Thin() / more, Schedule: steps})
	if err != nil {
		t.Fatal(err)
	}
	return fit
}

// A Series is a function of the draws, by chain. It is NaN where it does not exist.
type Series [][]float64

// Of applies f to each draw of a fit.
func Of[D any](fit *mcmc.Fit[D], f func(D) float64) Series {
	var all []float64
	for draw := range fit.Draws() {
		all = append(all, f(draw))
	}
	var s Series
	for _, chain := range fit.Chains() {
		s, all = append(s, all[:len(chain.Stats)]), all[len(chain.Stats):]
	}
	return s
}

// OfTraces applies f to each trace of a plain-Go chain.
func OfTraces(chain *imh.Chain, f func(*imh.Trace) float64) Series {
	values := make([]float64, len(chain.Traces))
	for i, t := range chain.Traces {
		values[i] = f(t)
	}
	return Series{values}
}

// Mean fails the test unless the mean is within four Monte Carlo errors of want, and that error is at most precision.
func (s Series) Mean(t *testing.T, name string, want, precision float64) {
	t.Helper()
	s.near(t, name, want, 0, precision)
}

func (s Series) near(t *testing.T, name string, want, wantError, precision float64) {
	t.Helper()
	got, _ := stats.SummarizePresent(s)
	t.Logf("%s = %.5g ± %.2g, want %.5g", name, got.Mean, got.MCSE, want)
	if !(math.Abs(got.Mean-want) <= 4*math.Hypot(got.MCSE, wantError) && got.MCSE <= precision) {
		t.Errorf("%s = %.5g ± %.2g, want %.5g with an error below %.2g", name, got.Mean, got.MCSE, want, precision)
	}
}

// Probabilities judges how often the series takes each value from 0, given the
// standard errors of want if it has any. It skips those too rare to judge.
func (s Series) Probabilities(t *testing.T, name string, want, errors []float64) {
	t.Helper()
	rare, precision := 0.01, 0.015
	if Long() {
		rare, precision = 0.001, 0.005
	}
	for value, p := range want {
		wantError := 0.0
		if errors != nil {
			wantError = errors[value]
		}
		if p >= rare {
			s.Is(value).near(t, fmt.Sprintf("P(%s = %d)", name, value), p, wantError, precision)
		}
	}
}

// Is returns the indicator of a value.
func (s Series) Is(value int) Series {
	is := make(Series, len(s))
	for c, chain := range s {
		for _, x := range chain {
			is[c] = append(is[c], special.Bool(x == float64(value)))
		}
	}
	return is
}

// TruncatedPoisson gives the probabilities, from 0, of a Poisson count limited to least…most.
func TruncatedPoisson(rate float64, least, most int) []float64 {
	p, total := make([]float64, most+1), 0.0
	for k := least; k <= most; k++ {
		p[k] = math.Pow(rate, float64(k)) / math.Gamma(float64(k+1))
		total += p[k]
	}
	for k := range p {
		p[k] /= total
	}
	return p
}
