package docs_test

import (
	"fmt"
	"log"

	"github.com/mcgen-dev/mcgen/examples/regression"
)

func Example_evaluator() {
	model, err := regression.NewRegression(regression.RegressionData{X: [][]float64{{1}, {2}}, Y: []float64{1, 3}})
	if err != nil {
		log.Fatal(err)
	}
	q, err := model.Unconstrain(regression.RegressionParams{Alpha: 0, Beta: []float64{1}, Sigma: 1})
	if err != nil {
		log.Fatal(err)
	}
	evaluator, grad := model.Evaluator(), make([]float64, model.Dim())
	logp := evaluator.LogProbGrad(q, grad)
	fmt.Printf("%.3f %.3f\n", logp, grad)
	// Output: -15.241 [1.000 2.000 -0.040]
}
