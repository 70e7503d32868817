// Package exampletest holds what the tests of the examples share.
package exampletest

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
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
