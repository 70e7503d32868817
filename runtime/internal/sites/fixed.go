package sites

import (
	"fmt"

	"github.com/mcgen-dev/mcgen/runtime/jump"
	"github.com/mcgen-dev/mcgen/runtime/target"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// EvaluatorOf returns a new evaluator of the model. If the model has only continuous
// parameters and no moves, it describes the density as a single term.
func EvaluatorOf(model target.Model) (jump.Evaluator, error) {
	evaluator := model.Evaluator()
	if jumping, ok := evaluator.(jump.Evaluator); ok {
		return jumping, nil
	}
	variables := model.Variables()
	f := &fixed{Evaluator: evaluator, Transformer: identity{}}
	x, grad := make([]float64, target.RowLen(variables)), make([]float64, target.RowLen(variables))
	term := jump.Formula{Whole: func(frame *jump.Frame) { frame.Out[0] = evaluator.LogProb(x) }}
	switch e := evaluator.(type) {
	case natural:
		f.Transformer, term.Whole = e, func(frame *jump.Frame) { frame.Out[0] = e.LogDensity(x, grad) }
	case target.Transformer:
		return nil, fmt.Errorf("the model %s cannot take a schedule: it has no density on the natural scale", model.Name())
	}
	for i, v := range variables {
		if !v.Deterministic {
			f.x, term.Reads = x[:v.Row.End], append(term.Reads, jump.Access{Site: i})
			f.model.Sites = append(f.model.Sites, jump.Site{Unit: 1})
		}
	}
	f.model.Terms = []jump.Formula{term}
	return f, nil
}

type natural interface {
	target.Transformer
	LogDensity(row, grad []float64) float64
}

type identity struct{}

func (identity) ToRow(q, row []float64)   { copy(row, q) }
func (identity) FromRow(row, q []float64) { copy(q, row) }

// fixed is the jump.Evaluator of a model in which everything always exists.
type fixed struct {
	target.Evaluator
	target.Transformer
	x     []float64
	model jump.Model
}

func (f *fixed) State() []float64      { return f.x }
func (f *fixed) Resize()               {}
func (f *fixed) Active(mask []float64) { vec.Fill(mask, 1) }
func (f *fixed) Describe() *jump.Model { return &f.model }
