package simulating

import (
	"math"
	"reflect"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/predict"
)

func TestWhatNewDataSwitchesOnIsDrawnFromItsPrior(t *testing.T) {
	gap, groups := math.NaN(), []int{0, 1, 2, 3, 4}
	model := must(NewTreated(TreatedData{Group: groups, Treated: []float64{1, 0, 1, 0, 0}, Level: []float64{0, 0, 0, gap, 0}, Y: []float64{1, 0, 2, 3, 0}}))
	fit := must(mcmc.Sample(t.Context(), model, mcmc.Options{Draws: 300}))
	next := must(model.ForNewData(TreatedData{Group: groups, Treated: []float64{1, 1, 0, 0, 0}, Level: []float64{0, 0, 0, gap, gap}}))
	predicted := must(next.Predict(fit, 1))
	for i, want := range []float64{1, 5, 0, 3, -5} {
		hasMean(t, "y", predicted, want, func(p TreatedPrediction) float64 { return p.Y[i] })
	}
	for draw := range must(predict.Derived(next, fit.Trace, 1, next.Draw)).Draws() {
		if draw.Effect[2] != 0 {
			t.Fatalf("an effect that is switched off is %v", draw.Effect[2])
		}
	}
}

func TestNewRowsHaveEffectsOfTheirOwn(t *testing.T) {
	model := must(NewOverdispersed(OverdispersedData{Y: []float64{3, 4}, Names: []string{"a", "b"}, Z: []float64{3, 4}}))
	fit := must(mcmc.Sample(t.Context(), model, mcmc.Options{Draws: 300}))
	type P = OverdispersedPrediction
	hasMean(t, "a fitted row", must(model.Predict(fit, 1)), 3, func(p P) float64 { return p.Y[0] })

	predicted := must(must(model.ForNewData(OverdispersedData{N: 2, Names: []string{"c", "a"}})).Predict(fit, 1))
	hasMean(t, "a new row", predicted, 0, func(p P) float64 { return p.Y[0] })
	hasMean(t, "its variance", predicted, 4, func(p P) float64 { return square(p.Y[1]) })
	hasMean(t, "a new label", predicted, 0, func(p P) float64 { return p.Z[0] })
	hasMean(t, "a fitted label", predicted, 3, func(p P) float64 { return p.Z[1] })

	predicted = must(must(model.ForNewData(OverdispersedData{Names: []string{"c"}})).Predict(fit, 1))
	hasMean(t, "a row that the new data does not mention", predicted, 4, func(p P) float64 { return p.Y[1] })
}

func TestDiscreteStateFollowsNewData(t *testing.T) {
	model := must(NewSwitched(SwitchedData{Y: []float64{4}, Allowed: []float64{0, 0}, Z: []float64{0, 0}}))
	fit := must(mcmc.Sample(t.Context(), model, mcmc.Options{Draws: 300}))
	newRow := must(must(model.ForNewData(SwitchedData{N: 1, Allowed: []float64{0, 0}})).Predict(fit, 1))
	hasMean(t, "a new row's class", newRow, 1, func(p SwitchedPrediction) float64 { return p.Y[0] })
	allowed := must(must(model.ForNewData(SwitchedData{Allowed: []float64{0, 1}})).Predict(fit, 1))
	hasMean(t, "an effect that no draw of the fit has", allowed, 3, func(p SwitchedPrediction) float64 { return p.Z[1] })
}

func TestLinkedRowsAreContinued(t *testing.T) {
	weight := []float64{1, 2}
	model := must(NewWalk(WalkData{Push: []float64{1, 2}, Y: []float64{1, 3}, Weight: weight, Table: [][]float64{{0, 0}}}))
	fit := must(mcmc.Sample(t.Context(), model, mcmc.Options{Draws: 300}))
	predicted := must(must(model.ForNewData(WalkData{Push: []float64{1, 2, 7}, Weight: weight, N: 3})).Predict(fit, 1))
	hasMean(t, "the forecast", predicted, 10, func(p WalkPrediction) float64 { return p.Y[2] })
	hasMean(t, "its variance", predicted, 4.02, func(p WalkPrediction) float64 { return square(p.Y[2] - 10) })

	for want, data := range map[string]WalkData{
		"begin with the 2 fitted ones, and this does not (push has 1)": {Push: []float64{1}, Weight: weight},
		"push[1] differs":   {Push: []float64{1, 7, 7}, Weight: weight},
		"y[0] differs":      {Push: []float64{1, 2}, Y: []float64{0, 3}, Weight: weight},
		"weight[0] differs": {Push: []float64{1, 2}, Weight: []float64{2, 1}},
		"column has values for each of the 2 fitted positions of K": {Push: []float64{1, 2}, Weight: []float64{1, 2, 3}},
	} {
		_, err := model.ForNewData(data)
		refused(t, err, want)
	}
}

func TestWhatCanBeDrawnIsPredicted(t *testing.T) {
	both := []string{"a", "b"}
	model := must(NewPartial(PartialData{Groups: both, Group: both, Y: []float64{-1, 1}, Z: []float64{0, 1}}))
	fit := must(mcmc.Sample(t.Context(), model, mcmc.Options{Draws: 200}))
	// One of the effects that add up to 0 means the same alone.
	predicted := must(must(model.ForNewData(PartialData{Groups: both[1:], Group: both[1:]})).Predict(fit, 1))
	hasMean(t, "y", predicted, 400.0/401, func(p PartialPrediction) float64 { return p.Y[0] })
	_, typed := reflect.TypeFor[PartialPrediction]().FieldByName("Z")
	if undrawn, rows := predicted.Undrawn(), predicted.Summary().Rows; typed || len(rows) != 1 || len(undrawn) != 1 || undrawn[0].Name != "z" {
		t.Errorf("z should be left out, and said to be: %v, %v", rows, undrawn)
	}
}

func TestThePriorNeedsOnlyTheResponsesThatItReads(t *testing.T) {
	var unbound *PartialModel
	both := []string{"a", "b"}
	_, err := unbound.ForPrior(PartialData{Groups: both, Group: both})
	refused(t, err, "z is missing")

	model := must(unbound.ForPrior(PartialData{Groups: both, Group: both, Z: []float64{6, 8}}))
	params, observed, err := model.PredictPrior(2000, 1)
	if err != nil {
		t.Fatal(err)
	}
	hasMean(t, "centre", params, 7, func(d PartialDraw) float64 { return d.Centre })
	hasMean(t, "y's variance", observed, 2.01, func(p PartialPrediction) float64 { return square(p.Y[0]) })
	for draw := range params.Draws() {
		if !math.IsNaN(draw.Residual[0]) {
			t.Fatalf("the residual of no response is %v", draw.Residual)
		}
	}
	fitted := must(NewPartial(PartialData{Groups: both, Group: both, Y: []float64{0, 0}, Z: []float64{0, 0}}))
	_, err = model.Predict(must(mcmc.Sample(t.Context(), fitted, mcmc.Options{Draws: 10})), 1)
	refused(t, err, "knows nothing of the fit")
}
