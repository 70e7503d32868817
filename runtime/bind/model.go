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
	info      target.Info // less the layout of its variables
	summaries []summary
	footprint footprint
	rowData   map[string][]float64 // the fields by which new data's rows are recognised
	fitted    *Model               // the one that this is for new data of, if any
	spare     *sync.Pool           // of Evaluators
}

// An Evaluator is what a generated model's evaluator offers to Model.
type Evaluator interface {
	target.Evaluator
	target.Transformer
	target.Simulator
	// Responses writes the observed values, as DrawObserved lays them out.
	Responses(out []float64)
	// Shares returns the terms that LogDensity last added up.
	Shares() []float64
	// LogDensity returns the log density of a row's parameters, with no Jacobian, and writes its gradient into the row grad.
	LogDensity(row, grad []float64) float64
}

// Traits are the flags of a target.Declared.
type Traits uint8

// The traits.
const (
	Tunable Traits = 1 << iota
	Integer
	Vanishes
	Resizes
	Constrained
	CanDraw
	Imputed
	ZeroSum
	Plain Traits = 0
)

// Param adds a parameter that has free unconstrained entries.
func (b *Binder) Param(name string, traits Traits, free int, over ...string) target.Variable {
	b.model.params++
	return b.place(name, traits, free, over)
}

// Deterministic adds a deterministic, after all the parameters.
func (b *Binder) Deterministic(name string, traits Traits, over ...string) target.Variable {
	return b.place(name, traits, 0, over)
}

func (b *Binder) place(name string, traits Traits, free int, over []string) target.Variable {
	m := &b.model
	v := b.variable(name, traits, over, target.RowLen(m.variables))
	v.Deterministic, v.Free = len(m.variables) >= m.params, target.Span{Start: m.free, End: m.free + free}
	m.variables, m.free = append(m.variables, v), v.Free.End
	m.info.Variables = append(m.info.Variables,
		target.Declared{Constrained: traits&Constrained != 0, CanDraw: traits&CanDraw != 0, Imputed: traits&Imputed != 0, ZeroSum: traits&ZeroSum != 0})
	m.info.Variables[len(m.variables)-1].Name = name
	return v
}

// variable lays an array out from the given place in a row.
func (b *Binder) variable(name string, traits Traits, over []string, start int) target.Variable {
	v := target.Variable{Name: name, Axes: b.axes(over), Tunable: traits&Tunable != 0, Integer: traits&Integer != 0,
		Vanishes: traits&(Vanishes|Resizes) != 0, Resizes: traits&Resizes != 0}
	count := 1
	for _, axis := range v.Axes {
		count *= axis.Size
	}
	v.Row = target.Span{Start: start, End: start + count}
	return v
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
	variables := make([]target.Variable, len(m.variables))
	for i, v := range m.variables {
		variables[i] = cloned(v)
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
