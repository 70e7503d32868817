package tutorial

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/mcgen-dev/mcgen/runtime/compare"
	"github.com/mcgen-dev/mcgen/runtime/dataset"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/mode"
	"github.com/mcgen-dev/mcgen/runtime/predict"
	"github.com/mcgen-dev/mcgen/runtime/report"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(err error) { must(0, err) }

// follow is the tutorial.
func follow(ctx context.Context, out, page io.Writer) {
	var data FarmsData
	check(dataset.Read(&data, "plots.csv"))
	model := must(NewFarms(data))

	_, prior, err := model.PredictPrior(1000, 1)
	check(err)
	fmt.Fprintln(out, prior.Summary())

	fit := must(mcmc.Sample(ctx, model, mcmc.Options{Seed: 1}))
	fmt.Fprintln(out, fit.Summary())
	check(fit.Check())

	next := must(model.ForNewData(FarmsData{Farm: []string{"Brookside", "New Farm"}, Rain: []float64{8.5, 8.5}}))
	fmt.Fprintln(out, must(next.Predict(fit, 1)).Summary())

	pooled := must(NewPooled(PooledData{Rain: data.Rain, Yield: data.Yield}))
	pooledFit := must(mcmc.Sample(ctx, pooled, mcmc.Options{Seed: 1}))
	farmsScore := must(compare.LOO(must(model.LogLik(fit))))
	pooledScore := must(compare.LOO(must(pooled.LogLik(pooledFit))))
	fmt.Fprintln(out, must(compare.Rank(pooledScore, farmsScore)))

	checks := report.Options{Observations: model.Info().Observations, Predicted: must(model.Predict(fit, 1)).Rows()}
	check(report.Write(page, fit.Trace, checks))
}

func TestTutorial(t *testing.T) {
	var out, page bytes.Buffer
	follow(t.Context(), &out, &page)
	_, ranking, _ := strings.Cut(out.String(), "elpd_loo")
	if farms := strings.Index(ranking, "\nFarms"); farms < 0 || farms > strings.Index(ranking, "\nPooled") || !strings.Contains(out.String(), "level[Brookside]") {
		t.Errorf("the output lacks the farms, or ranks them second:\n%s", &out)
	}
	if !strings.Contains(page.String(), "Predictive checks") {
		t.Error("the report has no predictive checks")
	}
}

func TestNewRowsKeepTheFittedMeanAndDrawUnseenFarms(t *testing.T) {
	var data FarmsData
	check(dataset.Read(&data, "plots.csv"))
	model := must(NewFarms(data))
	fit := must(mcmc.Sample(t.Context(), model, mcmc.Options{Seed: 2}))
	// These rows have another mean rainfall, and leave most of the farms out.
	next := must(model.ForNewData(FarmsData{Farm: []string{"Dale End", "Acre", "Acre", "Zenith"}, Rain: []float64{20, 21, 22, 23}}))

	var predicted [][]float64
	for p := range must(next.Predict(fit, 1)).Draws() {
		predicted = append(predicted, p.Yield)
	}
	// Given its draw, each of these is an independent standard normal.
	standard, i, mean := map[string][]float64{}, 0, stat.Mean(data.Rain, nil)
	for d := range fit.Draws() {
		y := predicted[i]
		for name, z := range map[string]float64{
			"a fitted farm":        (y[0] - d.Level[3] - d.Slope*(20-mean)) / d.Sigma,
			"an unseen farm":       (y[1] - d.Typical - d.Slope*(21-mean)) / math.Hypot(d.Spread, d.Sigma),
			"two plots of it":      (y[2] - y[1] - d.Slope) / (math.Sqrt2 * d.Sigma),
			"plots of two of them": (y[3] - y[2] - d.Slope) / (math.Sqrt2 * math.Hypot(d.Spread, d.Sigma)),
		} {
			standard[name] = append(standard[name], z)
		}
		i++
	}
	for name, z := range standard {
		n := float64(len(z))
		if mean, variance := stat.MeanVariance(z, nil); !(math.Abs(mean) < 4/math.Sqrt(n) && math.Abs(variance-1) < 4*math.Sqrt(2/n)) {
			t.Errorf("%s: the residuals have mean %.3f and variance %.3f", name, mean, variance)
		}
	}
	if rows := must(predict.Derived(next, fit.Trace, 1, next.Draw)).Summary().Rows; rows[5].Name != "level[Dale End]" ||
		math.Abs(rows[5].Mean-predict.Fitted(fit.Trace).Summary().Rows[5].Mean) > 1e-12 {
		t.Errorf("Dale End did not keep its level: %+v", rows[5])
	}
}

func TestAFunnelHasNoMode(t *testing.T) {
	model := must(NewFarms(FarmsData{Farm: []string{"a", "b", "c", "d"}, Rain: []float64{1, 2, 3, 4}, Yield: []float64{6.1, 5.9, 6.2, 6}}))
	if found, err := mode.Find(t.Context(), model, mode.Options{}); err == nil || !strings.Contains(err.Error(), "no maximum") {
		t.Errorf("got %+v, %v", found, err)
	}
}
