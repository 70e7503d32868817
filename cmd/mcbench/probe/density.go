package probe

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A gradientCall is a way to evaluate a density, and a point in its coordinates.
type gradientCall struct {
	method   string
	evaluate func(q, grad []float64) float64
	q        []float64
}

// asNUTSCalls returns the call that the sampler makes at the point q. A model
// whose centring warm-up tunes is taken halfway between centred and non-centred.
func asNUTSCalls(evaluator target.Evaluator, q []float64) gradientCall {
	recentrer, ok := evaluator.(target.Recentrer)
	if !ok {
		return gradientCall{"LogProbGrad", evaluator.LogProbGrad, q}
	}
	all := func(x float64) []float64 { return slices.Repeat([]float64{x}, len(q)) }
	centred := &target.Centring{A: all(1), B: all(0), LogScale: all(0)}
	halfway := &target.Centring{A: all(0.5), B: all(0.5), LogScale: all(0)}
	moved := all(0)
	recentrer.Recentre(centred, halfway, q, moved, all(0), all(0))
	evaluate := func(q, grad []float64) float64 { return recentrer.LogProbGradIn(halfway, q, grad) }
	return gradientCall{"LogProbGradIn", evaluate, moved}
}

// checkDensity compares the model with the expected points, and its evaluator with itself.
func checkDensity(model subject, p corpus.Posterior) (Reply, error) {
	expected, err := p.Expected()
	if err != nil {
		return Reply{}, err
	}
	got := make([]corpus.Point, len(expected.Points))
	for i, point := range expected.Points {
		if got[i], err = model.evaluate(point.Params); err != nil {
			return Reply{}, err
		}
	}
	faults, err := corpus.JudgePoints(got, expected.Points, p.Tolerance)
	if err != nil {
		return Reply{}, err
	}
	q, err := model.unconstrain(expected.Points[0].Params)
	if err != nil {
		return Reply{}, err
	}
	return Reply{Faults: append(faults, checkEvaluator(model.Evaluator(), q, p.Tolerance)...)}, nil
}

func checkEvaluator(evaluator target.Evaluator, q []float64, tolerance corpus.Tolerance) (faults []string) {
	calls := []gradientCall{{"LogProbGrad", evaluator.LogProbGrad, q}}
	if _, ok := evaluator.(target.Recentrer); ok {
		calls = append(calls, asNUTSCalls(evaluator, q))
	}
	grad := make([]float64, len(q))
	for _, call := range calls {
		faults = append(faults, allocations(call.method, func() { call.evaluate(call.q, grad) })...)
		if fault := corpus.CompareGradients(grad, call.differences(), tolerance.Differences); fault != "" {
			faults = append(faults, fmt.Sprintf("%s, against finite differences: %s", call.method, fault))
		}
	}
	return append(faults, checkHalves(evaluator, q, tolerance)...)
}

// checkHalves holds Grad and LogProb to LogProbGrad. LogProb is not differenced, since an
// adaptive solver takes other steps when its error control leaves out the sensitivities.
func checkHalves(evaluator target.Evaluator, q []float64, tolerance corpus.Tolerance) (faults []string) {
	const rounding = 1e-11 // sums may be taken in another order
	grad, want := make([]float64, len(q)), make([]float64, len(q))
	var value float64
	faults = slices.Concat(
		allocations("Grad", func() { evaluator.Grad(q, grad) }),
		allocations("LogProb", func() { value = evaluator.LogProb(q) }))
	if logp := evaluator.LogProbGrad(q, want); !(math.Abs(value-logp) <= tolerance.LogProb) {
		faults = append(faults, fmt.Sprintf("LogProb is %v, but LogProbGrad gives %v", value, logp))
	}
	if fault := corpus.CompareGradients(grad, want, rounding); fault != "" {
		faults = append(faults, "Grad, against LogProbGrad: "+fault)
	}
	return faults
}

func allocations(method string, call func()) (faults []string) {
	if count := testing.AllocsPerRun(10, call); count != 0 {
		faults = append(faults, fmt.Sprintf("%s: %v allocations a call", method, count))
	}
	return faults
}

// differences estimates the gradient by the five-point central rule.
func (c gradientCall) differences() []float64 {
	const h = 1e-4
	q, unused, estimate := slices.Clone(c.q), make([]float64, len(c.q)), make([]float64, len(c.q))
	for i, x := range c.q {
		at := func(steps float64) float64 {
			q[i] = x + steps*h
			return c.evaluate(q, unused)
		}
		estimate[i] = (8*(at(1)-at(-1)) - (at(2) - at(-2))) / (12 * h)
		q[i] = x
	}
	return estimate
}
