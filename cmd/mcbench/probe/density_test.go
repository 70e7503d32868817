package probe

import (
	"math"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
)

// logGamma is the log density of log x for x ~ Gamma(2, 1), with bugs to order.
type logGamma struct {
	gradientError           float64
	gradError, logProbError float64 // in that method alone
	allocates               bool
	kept                    []float64
}

func (d *logGamma) LogProb(q []float64) float64 { return 2*q[0] - math.Exp(q[0]) + d.logProbError }

func (d *logGamma) Grad(q, grad []float64) {
	grad[0] = 2 - math.Exp(q[0]) + d.gradientError + d.gradError
}

func (d *logGamma) LogProbGrad(q, grad []float64) float64 {
	if d.allocates {
		d.kept = make([]float64, len(q))
	}
	d.Grad(q, grad)
	grad[0] -= d.gradError
	return d.LogProb(q) - d.logProbError
}

func TestCheckEvaluatorFindsPlantedBugs(t *testing.T) {
	for want, evaluator := range map[string]*logGamma{
		"":                   {},
		"finite differences": {gradientError: 1e-4},
		"Grad, against":      {gradError: 1e-9},
		"LogProb is":         {logProbError: 1e-6},
		"allocations":        {allocates: true},
	} {
		got := strings.Join(checkEvaluator(evaluator, []float64{0.3}, corpus.Tolerance{LogProb: 1e-7, Differences: 1e-5}), "\n")
		if (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
