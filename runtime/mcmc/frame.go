package mcmc

import (
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A frame converts among a chain's coordinates, the evaluator's own, and rows.
type frame struct {
	evaluator   target.Evaluator
	transformer target.Transformer // nil if a row is the unconstrained vector
	recentrer   target.Recentrer   // nil if nothing is tunable
	tunable     []target.Span
	centred     *target.Centring // the evaluator's own coordinates

	own, row, loc, logScale []float64 // scratch
}

func newFrame(model target.Model, evaluator target.Evaluator) *frame {
	dim := model.Dim()
	f := &frame{evaluator: evaluator, own: make([]float64, dim), row: make([]float64, target.RowLen(model.Variables()))}
	f.transformer, _ = evaluator.(target.Transformer)
	if recentrer, ok := evaluator.(target.Recentrer); ok {
		f.recentrer, f.tunable = recentrer, tunableSpans(model)
		f.centred = &target.Centring{A: slices.Repeat([]float64{1}, dim), B: make([]float64, dim), LogScale: make([]float64, dim)}
		f.loc, f.logScale = make([]float64, dim), make([]float64, dim)
	}
	return f
}

// toOwn sets own to the point q of the coordinates c, and returns log |∂own/∂q|.
func (f *frame) toOwn(own []float64, c *target.Centring, q []float64) (logJacobian float64) {
	if c == nil {
		copy(own, q)
		return 0
	}
	f.recentrer.Recentre(c, f.centred, q, own, f.loc, f.logScale)
	return f.logJacobian(c)
}

// logJacobian is log |∂own/∂q| at the point last converted.
func (f *frame) logJacobian(c *target.Centring) (sum float64) {
	for _, span := range f.tunable {
		for i := span.Start; i < span.End; i++ {
			sum += c.B[i] * (f.logScale[i] - c.LogScale[i])
		}
	}
	return sum
}

// fromOwn is the inverse of toOwn.
func (f *frame) fromOwn(q []float64, c *target.Centring, own []float64) {
	if c == nil {
		copy(q, own)
		return
	}
	f.recentrer.Recentre(f.centred, c, own, q, f.loc, f.logScale)
}

func (f *frame) toRow(row, own []float64) {
	if f.transformer == nil {
		copy(row, own)
		return
	}
	f.transformer.ToRow(own, row)
}

func (f *frame) fromRow(own, row []float64) {
	if f.transformer == nil {
		copy(own, row)
		return
	}
	f.transformer.FromRow(row, own)
}

// freeName names entry i of the unconstrained vector: by its element where
// entries and elements correspond, else by its parameter.
func freeName(variables []target.Variable, i int) string {
	v := variables[slices.IndexFunc(variables, func(v target.Variable) bool { return v.Free.Start <= i && i < v.Free.End })]
	if v.Free.Len() != v.Row.Len() {
		return v.Name
	}
	return v.Element(i - v.Free.Start)
}
