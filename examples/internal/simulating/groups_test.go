package simulating

import (
	"math"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/predict"
)

func TestNewRowsKeepWhatTheFittedGroupsShare(t *testing.T) {
	model := must(NewGrouped(GroupedData{Group: []string{"a", "a", "b", "c"}, X: []float64{1, 1, 3, 5}, Y: []float64{0, 0, 0, 1}}))
	fit := must(mcmc.Sample(t.Context(), model, mcmc.Options{Draws: 100}))
	next := must(model.ForNewData(GroupedData{Group: []string{"c", "another"}, X: []float64{5, 9}}))
	predicted := must(next.Predict(fit, 1))
	// The fitted groups average 3 and the rows 2.5, and the unseen group comes after the three.
	for i, want := range [][3]float64{{2, 2.5, 2}, {6, 6.5, 3}} {
		hasMean(t, "centred among groups", predicted, want[0], func(p GroupedPrediction) float64 { return p.AmongGroups[i] })
		hasMean(t, "centred among rows", predicted, want[1], func(p GroupedPrediction) float64 { return p.AmongRows[i] })
		hasMean(t, "the position", predicted, want[2], func(p GroupedPrediction) float64 { return p.Position[i] })
	}
}

func TestAMeanOfEffectsIsOverTheFittedGroups(t *testing.T) {
	model := must(NewSwept(SweptData{Group: []string{"a", "b", "c"}, Y: []float64{-2, 0, 2}}))
	fit := must(mcmc.Sample(t.Context(), model, mcmc.Options{Draws: 200}))
	predicted := must(must(model.ForNewData(SweptData{Group: []string{"c"}})).Predict(fit, 1))
	hasMean(t, "y", predicted, 2, func(p SweptPrediction) float64 { return p.Y[0] })
	_, err := model.ForNewData(SweptData{Group: []string{"c", "d"}})
	refused(t, err, `"y" reduces parameters over all of J`)
}

func TestEffectsBesideAReferenceLevelKeepTheirDraws(t *testing.T) {
	model := must(NewContrasts(ContrastsData{Group: []string{"a", "b", "c"}, Y: []float64{0, 3, 7}}))
	fit := must(mcmc.Sample(t.Context(), model, mcmc.Options{Draws: 200}))
	predicted := must(must(model.ForNewData(ContrastsData{Group: []string{"c", "b"}})).Predict(fit, 1))
	for i, want := range []float64{7, 3} {
		hasMean(t, "y", predicted, want, func(p ContrastsPrediction) float64 { return p.Y[i] })
	}
}

func TestATableKeepsOnlyWhatItsRowsShare(t *testing.T) {
	x := [][]float64{{1, 1}, {2, 4}, {3, 7}}
	model := must(NewPanel(PanelData{X: x, Y: [][]float64{{-0.5, -1.5}, {0, 0}, {0.1, 0.3}}}))
	fit := must(mcmc.Sample(t.Context(), model, mcmc.Options{Draws: 100}))
	next := must(model.ForNewData(PanelData{X: [][]float64{{12, 8}}}))
	predicted := must(next.Predict(fit, 1))
	for k, want := range []float64{(12 - 2) / 20.0, (8 - 4) / 20.0} {
		hasMean(t, "y", predicted, want, func(p PanelPrediction) float64 { return p.Y[0][k] })
	}
	for draw := range must(predict.Derived(next, fit.Trace, 1, next.Draw)).Draws() {
		if !math.IsNaN(draw.Residual[0][0]) {
			t.Fatalf("the residual of no response is %v", draw.Residual)
		}
	}

	_, err := model.ForNewData(PanelData{X: [][]float64{{1}, {2}, {3}}})
	refused(t, err, "along one of N and K")
	wide := [][]float64{{1, 2, 3}, {4, 5, 6}}
	_, err = must(NewPanel(PanelData{X: wide, Y: wide})).ForNewData(PanelData{X: wide})
	refused(t, err, "along one of N and K")
}

func TestANewSizeDoesNotMeetAFittedSum(t *testing.T) {
	model := must(NewRescaled(RescaledData{W: []float64{1, 2}, Y: []float64{1, 1}}))
	must(model.ForNewData(RescaledData{W: []float64{3, 4}}))
	_, err := model.ForNewData(RescaledData{W: []float64{3}})
	refused(t, err, "combines the size of N")
}

func TestOrderedGroupsKeepTheirPositions(t *testing.T) {
	model := must(NewTrend(TrendData{Years: []string{"first", "second"}, Year: []string{"second"}, Y: []float64{1}}))
	must(model.ForNewData(TrendData{Years: []string{"first", "second", "third"}, Year: []string{"third"}}))
	_, err := model.ForNewData(TrendData{Years: []string{"second", "third"}, Year: []string{"third"}})
	refused(t, err, `has "second" where the fit had "first"`)
}
