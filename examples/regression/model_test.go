package regression_test

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/mcgen-dev/mcgen/examples/regression"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

// The priors are so wide that the posterior means are the least-squares fit.
func TestMeansMatchLeastSquares(t *testing.T) {
	src, err := os.ReadFile("data.json")
	if err != nil {
		t.Fatal(err)
	}
	var data regression.RegressionData
	if err := json.Unmarshal(src, &data); err != nil {
		t.Fatal(err)
	}
	model, err := regression.NewRegression(data)
	if err != nil {
		t.Fatal(err)
	}
	fit, err := mcmc.Sample(t.Context(), model, mcmc.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	if err := fit.Check(); err != nil {
		t.Error(err)
	}

	design := mat.NewDense(len(data.X), 1+len(data.X[0]), nil)
	for i, row := range data.X {
		design.SetRow(i, append([]float64{1}, row...))
	}
	var leastSquares mat.VecDense
	if err := leastSquares.SolveVec(design, mat.NewVecDense(len(data.Y), data.Y)); err != nil {
		t.Fatal(err)
	}
	for i, want := range leastSquares.RawVector().Data {
		if got := fit.Summary()[i]; !(math.Abs(got.Mean-want) < 4*got.MCSE) {
			t.Errorf("%s has mean %.4f ± %.4f, want %.4f", got.Name, got.Mean, got.MCSE, want)
		}
	}
}
