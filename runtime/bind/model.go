package bind

import (
	"fmt"
	"math"
	"reflect"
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

// Param adds a parameter that has free unconstrained entries.
func (b *Binder) Param(name string, free int, over ...string) target.Variable {
	v := target.Variable{Name: name, Free: target.Span{Start: b.model.free, End: b.model.free + free}}
	b.model.free, b.model.params = v.Free.End, b.model.params+1
	return b.place(v, over)
}

// TunableParam adds a parameter whose centring warm-up chooses.
func (b *Binder) TunableParam(name string, free int, over ...string) target.Variable {
	b.Param(name, free, over...)
	v := &b.model.variables[len(b.model.variables)-1]
	v.Tunable = true
	return *v
}

// Deterministic adds a deterministic, after all the parameters.
func (b *Binder) Deterministic(name string, integer bool, over ...string) target.Variable {
	end := target.Span{Start: b.model.free, End: b.model.free}
	return b.place(target.Variable{Name: name, Deterministic: true, Integer: integer, Free: end}, over)
}

func (b *Binder) place(v target.Variable, over []string) target.Variable {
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

func (m *Model) borrow(use func(e Evaluator)) {
	e := m.spare.Get().(Evaluator)
	use(e)
	m.spare.Put(e)
}

func (m *Model) newRow() []float64 { return make([]float64, target.RowLen(m.variables)) }

// Constrain returns the row at q.
func (m *Model) Constrain(q []float64) []float64 {
	m.CheckLength(q)
	row := m.newRow()
	m.borrow(func(e Evaluator) { e.ToRow(q, row) })
	return row
}

// Unconstrain returns the unconstrained vector for the parameters, given in order as the fields of their struct.
func (m *Model) Unconstrain(params ...any) ([]float64, error) {
	row, err := m.row(params)
	if err != nil {
		return nil, err
	}
	q := make([]float64, m.free)
	m.borrow(func(e Evaluator) { e.FromRow(row, q) })
	for _, v := range m.variables[:m.params] {
		i := slices.IndexFunc(v.Free.Of(q), func(u float64) bool { return math.IsNaN(u) || math.IsInf(u, 0) })
		switch {
		case i >= 0 && v.Free.Len() == v.Row.Len():
			return nil, fmt.Errorf("%s is %s, which is outside its support or on its edge", v.Element(i), number(v.Row.Of(row)[i]))
		case i >= 0:
			return nil, fmt.Errorf("%s is outside its support or on its edge", v.Name)
		}
	}
	return q, nil
}

// LogDensity returns the log density at the parameters, and its gradient as a row.
func (m *Model) LogDensity(params ...any) (logp float64, grad []float64, err error) {
	grad = m.newRow()
	row, err := m.row(params)
	if err != nil {
		return math.NaN(), grad, err
	}
	m.borrow(func(e Evaluator) { logp = e.LogDensity(row, grad) })
	return logp, grad, nil
}

// row flattens the parameters, having checked their shapes.
func (m *Model) row(params []any) ([]float64, error) {
	row := m.newRow()
	for i, param := range params {
		v, values := m.variables[i], reflect.ValueOf(param)
		over := make([]*dim, len(v.Axes))
		for k, axis := range v.Axes {
			over[k] = &dim{name: axis.Name, size: axis.Size, origin: fmt.Sprintf("%s is %d", axis.Name, axis.Size)}
		}
		if err := checkShape(v.Name, values, over, nil); err != nil {
			return nil, err
		}
		rest := v.Row.Of(row)
		for part := range rows[float64](values) {
			rest = rest[copy(rest, part):]
		}
	}
	return row, nil
}
