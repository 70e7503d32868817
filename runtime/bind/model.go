package bind

import (
	"fmt"
	"slices"
	"sync"

	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A Model is the layout of a generated model's variables, and the methods that need nothing more.
type Model struct {
	name      string
	variables []target.Variable
	params    int // how many of the variables are parameters
	free      int
	dims      map[string]*dim
	terms     []target.Term
	rewrites  []string
	spare     *sync.Pool // of Evaluators
}

// An Evaluator is what a generated model's evaluator offers to Model.
type Evaluator interface {
	target.Evaluator
	target.Transformer
	// LogDensity returns the log density of a row's parameters, with no Jacobian, and writes its gradient into the row grad.
	LogDensity(row, grad []float64) float64
}

// Traits are the flags of a target.Variable.
type Traits uint8

// The traits.
const (
	Tunable Traits = 1 << iota
	Integer
	Vanishes
	Resizes
	Plain Traits = 0
)

// Param adds a parameter that has free unconstrained entries.
func (b *Binder) Param(name string, traits Traits, free int, over ...string) target.Variable {
	v := target.Variable{Name: name, Free: target.Span{Start: b.model.free, End: b.model.free + free}}
	b.model.free, b.model.params = v.Free.End, b.model.params+1
	return b.place(v, traits, over)
}

// Deterministic adds a deterministic, after all the parameters.
func (b *Binder) Deterministic(name string, traits Traits, over ...string) target.Variable {
	end := target.Span{Start: b.model.free, End: b.model.free}
	return b.place(target.Variable{Name: name, Deterministic: true, Free: end}, traits, over)
}

func (b *Binder) place(v target.Variable, traits Traits, over []string) target.Variable {
	v.Tunable, v.Integer = traits&Tunable != 0, traits&Integer != 0
	v.Vanishes, v.Resizes = traits&(Vanishes|Resizes) != 0, traits&Resizes != 0
	v.Axes = b.axes(over)
	count := 1
	for _, axis := range v.Axes {
		count *= axis.Size
	}
	v.Row.Start = target.RowLen(b.model.variables)
	v.Row.End = v.Row.Start + count
	b.model.variables = append(b.model.variables, v)
	return v
}

// Term adds a term of the density, declared at source.
func (b *Binder) Term(name, source string) {
	b.model.terms = append(b.model.terms, target.Term{Name: name, Source: source})
}

// Shrunk notes that a term's rows were collapsed, or else merged, if that left fewer.
func (b *Binder) Shrunk(term string, collapsed bool, before, after int) {
	how := "merged equal rows"
	if collapsed {
		how = "collapsed a sum of squares"
	}
	if after < before {
		b.model.rewrites = append(b.model.rewrites, fmt.Sprintf("%q: %s, leaving %d rows of %d", term, how, after, before))
	}
}

// Rewrites says how binding has shortened the data.
func (m *Model) Rewrites() []string { return slices.Clone(m.rewrites) }

// Done returns the layout. The binder, and the caller's data, are not needed after it.
func (b *Binder) Done(newEvaluator func() Evaluator) *Model {
	m := b.model
	m.dims, m.spare = b.dims, &sync.Pool{New: func() any { return newEvaluator() }}
	return &m
}

// Name is the name of the model's function.
func (m *Model) Name() string { return m.name }

// Dim is the length of the unconstrained vector.
func (m *Model) Dim() int { return m.free }

// Variables lists the parameters and then the deterministics.
func (m *Model) Variables() []target.Variable {
	variables := slices.Clone(m.variables)
	for i := range variables {
		axes := slices.Clone(variables[i].Axes)
		for k := range axes {
			axes[k].Labels = slices.Clone(axes[k].Labels)
		}
		variables[i].Axes = axes
	}
	return variables
}

// Labels returns the labels of a dim, or nil if it has none.
func (m *Model) Labels(name string) []string {
	if d := m.dims[name]; d != nil {
		return slices.Clone(d.labels)
	}
	return nil
}

// Terms names the values of the terms.
func (m *Model) Terms(values []float64) []target.Term {
	terms := slices.Clone(m.terms)
	for i := range terms {
		terms[i].Value = values[i]
	}
	return terms
}

// CheckLength panics unless v is as long as the unconstrained vector, which is the caller's to get right.
func (m *Model) CheckLength(v []float64) {
	if len(v) != m.free {
		m.wrongLength(len(v))
	}
}

func (m *Model) wrongLength(length int) {
	panic(fmt.Sprintf("%s: a vector has length %d, but the model's Dim() is %d", m.name, length, m.free))
}

// NewState returns room for the parameters.
func (m *Model) NewState() []float64 { return make([]float64, target.RowLen(m.variables[:m.params])) }
