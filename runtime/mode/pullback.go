package mode

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A naturalEvaluator has the density of a row's parameters, with no Jacobian.
type naturalEvaluator interface {
	target.Transformer
	LogDensity(row, grad []float64) float64
}

// A pullback is that density as a function of the unconstrained vector. Its gradient is the exact one
// on the natural scale times the transform's central differences, whose error does not move its zeros.
type pullback struct {
	evaluator   naturalEvaluator
	params      []target.Variable
	elementwise []bool // each element's transform reads its own entry, and none of its neighbours'
	paramsEnd   int

	moved, row, rowGrad, rise, below []float64
}

func newPullback(model target.Model, evaluator naturalEvaluator) *pullback {
	rowLen := target.RowLen(model.Variables())
	p := &pullback{
		evaluator: evaluator, moved: make([]float64, model.Dim()),
		params: slices.DeleteFunc(model.Variables(), func(v target.Variable) bool { return v.Deterministic }),
		row:    make([]float64, rowLen), rowGrad: make([]float64, rowLen), rise: make([]float64, rowLen), below: make([]float64, rowLen),
	}
	p.paramsEnd, p.elementwise = target.RowLen(p.params), make([]bool, len(p.params))
	if described, ok := model.(target.Described); ok {
		for i, v := range described.Info().Variables[:len(p.params)] {
			p.elementwise[i] = len(v.Tied) == 0 && v.Free.Len() == v.Row.Len()
		}
	}
	return p
}

func (p *pullback) density(q, grad []float64) float64 {
	p.evaluator.ToRow(q, p.row)
	logDensity := p.evaluator.LogDensity(p.row, p.rowGrad)
	for k, v := range p.params {
		if p.elementwise[k] && p.differenceTogether(v, q, grad) {
			continue
		}
		for i := v.Free.Start; i < v.Free.End; i++ {
			p.difference(q, target.Span{Start: i, End: i + 1})
			grad[i] = 0
			for e := range p.paramsEnd {
				grad[i] += p.gain(e) / (2 * step(q, i))
			}
		}
	}
	return logDensity
}

// differenceTogether moves all of v's entries at once. That will not do if other parameters move too.
func (p *pullback) differenceTogether(v target.Variable, q, grad []float64) bool {
	p.difference(q, v.Free)
	if slices.ContainsFunc(p.rise[v.Row.End:p.paramsEnd], func(rise float64) bool { return math.Abs(rise) > 0 }) {
		return false
	}
	for e := range v.Free.Len() {
		grad[v.Free.Start+e] = p.gain(v.Row.Start+e) / (2 * step(q, v.Free.Start+e))
	}
	return true
}

// difference sets rise to the change in the row across a step each way in the entries.
func (p *pullback) difference(q []float64, entries target.Span) {
	copy(p.moved, q)
	side := func(sign float64, row []float64) {
		for i := entries.Start; i < entries.End; i++ {
			p.moved[i] = q[i] + sign*step(q, i)
		}
		p.evaluator.ToRow(p.moved, row)
	}
	side(1, p.rise)
	side(-1, p.below)
	for e := range p.paramsEnd {
		p.rise[e] -= p.below[e]
	}
}

// gain is the density's share of the rise in element e. An absent element, which is NaN, has none.
func (p *pullback) gain(e int) float64 {
	if p.rise[e] == 0 || math.IsNaN(p.row[e]) {
		return 0
	}
	return p.rise[e] * p.rowGrad[e]
}

// step differs among entries, so that moving them together cannot cancel in a contrast.
func step(q []float64, i int) float64 {
	return 1e-5 * (1 + math.Mod(float64(i)*math.Phi, 1)) * max(1, math.Abs(q[i]))
}
