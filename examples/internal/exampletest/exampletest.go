// Package exampletest holds what the tests of the examples share.
package exampletest

import (
	"encoding/json"
	"math"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// Recovers fits a model to the data.json beside it, which was simulated from
// truth. Each true value must lie within three posterior sds of the mean, and
// the data must have said something: the sd must be under half of that value.
func Recovers[Data, Draw any, Model mcmc.Model[Draw]](t *testing.T, bind func(Data) (Model, error), truth map[string]float64) {
	t.Helper()
	src, err := os.ReadFile("data.json")
	if err != nil {
		t.Fatal(err)
	}
	var data Data
	if err := json.Unmarshal(src, &data); err != nil {
		t.Fatal(err)
	}
	model, err := bind(data)
	if err != nil {
		t.Fatal(err)
	}
	fit, err := mcmc.Sample[Draw](t.Context(), model, mcmc.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	if err := fit.Check(); err != nil {
		t.Error(err)
	}
	summary := fit.Summary()
	for name, want := range truth {
		i := slices.IndexFunc(summary, func(row mcmc.SummaryRow) bool { return row.Name == name })
		if i < 0 {
			t.Fatalf("the summary has no %s", name)
		}
		if got := summary[i]; !(math.Abs(got.Mean-want) < 3*got.SD && got.SD < math.Abs(want)/2) {
			t.Errorf("%s is %.3g ± %.2g, want %v", name, got.Mean, got.SD, want)
		}
	}
}

// Gradient times the gradient of a model at the origin. The memory of binding it and making an evaluator is in "setup-MB".
func Gradient[Model target.Model](b *testing.B, bind func() (Model, error)) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	model, err := bind()
	if err != nil {
		b.Fatal(err)
	}
	evaluator := model.Evaluator()
	runtime.ReadMemStats(&after)
	q, grad := make([]float64, model.Dim()), make([]float64, model.Dim())
	if logp := evaluator.LogProbGrad(q, grad); math.IsInf(logp, 0) {
		b.Fatalf("the log density is %v", logp)
	}
	b.ReportAllocs()
	for b.Loop() {
		evaluator.LogProbGrad(q, grad)
	}
	b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/1e6, "setup-MB")
}
