package density_test

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/mcgen-dev/mcgen/runtime/density"
)

func TestEveryFormGivesTheValueAndGradient(t *testing.T) {
	logProb := func(x []float64) float64 { return math.Sin(x[0]) * math.Log(x[1]) }
	accumulating := func(x, grad []float64) float64 {
		grad[0] += math.Cos(x[0]) * math.Log(x[1])
		grad[1] += math.Sin(x[0]) / x[1]
		return logProb(x)
	}
	x := []float64{0.3, 2e6}
	for name, f := range map[string]density.Func{
		"differences": {Dim: 2, LogProb: logProb},
		"gradient":    {Names: []string{"a", "b"}, LogProbGrad: accumulating},
	} {
		model, err := density.New(f)
		if err != nil {
			t.Fatal(err)
		}
		evaluator, both, only := model.Evaluator(), []float64{9, 9}, []float64{9, 9}
		evaluator.Grad(x, only)
		if evaluator.LogProbGrad(x, both) != logProb(x) || evaluator.LogProb(x) != logProb(x) || !floats.Equal(both, only) {
			t.Errorf("%s: the three methods disagree", name)
		}
		floats.Div(both, []float64{math.Cos(0.3) * math.Log(2e6), math.Sin(0.3) / 2e6})
		if !floats.EqualApprox(both, []float64{1, 1}, 1e-8) {
			t.Errorf("%s: gradient / exact = %v", name, both)
		}
	}
}

func TestNewRefusesAMalformedFunc(t *testing.T) {
	flat := func([]float64) float64 { return 0 }
	for want, f := range map[string]density.Func{
		"needs LogProb":     {Dim: 1},
		"positive Dim":      {LogProb: flat},
		"1 names":           {Dim: 2, Names: []string{"a"}, LogProb: flat},
		"empty or repeated": {Names: []string{"a", "a"}, LogProb: flat},
	} {
		if _, err := density.New(f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
