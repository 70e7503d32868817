package bind

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/internal/guard"
	"github.com/mcgen-dev/mcgen/runtime/jump"
	"github.com/mcgen-dev/mcgen/runtime/target"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// Parameters arrive here in the order declared, as the fields of their struct.

func (m *Model) newRow() []float64 { return make([]float64, target.RowLen(m.variables)) }

// borrow lends an evaluator whose discrete state, if it has one, is that of row.
func (m *Model) borrow(row []float64, use func(e Evaluator)) {
	e := m.spare.Get().(Evaluator)
	if jumper, ok := e.(jump.Evaluator); ok {
		copy(jumper.State(), row)
		jumper.Resize()
	}
	use(e)
	m.spare.Put(e)
}

// Constrain returns the row at q, with any discrete parameters at 0.
func (m *Model) Constrain(q []float64) []float64 {
	m.CheckLength(q)
	row := m.newRow()
	m.borrow(row, func(e Evaluator) { e.ToRow(q, row) })
	return row
}

// Unconstrain returns the unconstrained vector for the parameters.
func (m *Model) Unconstrain(params ...any) ([]float64, error) {
	row, err := m.row(params)
	if err != nil {
		return nil, err
	}
	q := make([]float64, m.free)
	m.borrow(row, func(e Evaluator) { e.FromRow(row, q) })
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
	defer guard.CatchPanic(&err)
	logp, grad = math.NaN(), m.newRow()
	row, err := m.row(params)
	if err != nil {
		return logp, grad, err
	}
	m.borrow(row, func(e Evaluator) { logp = e.LogDensity(row, grad) })
	for _, v := range m.variables[:m.params] {
		for i := v.Row.Start; i < v.Row.End && v.Vanishes; i++ {
			if math.IsNaN(row[i]) {
				grad[i] = row[i]
			}
		}
	}
	return logp, grad, nil
}

// TermsAt returns each term's share of the log density at the parameters.
func (m *Model) TermsAt(params ...any) (terms []target.Term, err error) {
	defer guard.CatchPanic(&err)
	row, err := m.row(params)
	if err == nil {
		m.borrow(row, func(e Evaluator) {
			e.LogDensity(row, m.newRow())
			terms = m.Terms(e.Shares())
		})
	}
	return terms, err
}

// Derive returns the row of the parameters and their deterministics.
func (m *Model) Derive(params ...any) ([]float64, error) {
	row, err := m.row(params)
	if err != nil {
		return m.newRow(), err
	}
	vec.Fill(row[target.RowLen(m.variables[:m.params]):], math.NaN())
	m.borrow(row, func(e Evaluator) { e.Derive(row) })
	m.info.BlankUnknown(row)
	return row, nil
}

// row flattens the parameters, having checked their shapes.
func (m *Model) row(params []any) (row []float64, err error) {
	row = m.newRow()
	for i, param := range params {
		if err := flattenParam(m.variables[i], reflect.ValueOf(param), row); err != nil {
			return nil, err
		}
	}
	if slices.ContainsFunc(m.variables[:m.params], func(v target.Variable) bool { return v.Resizes }) {
		m.borrow(row, func(e Evaluator) { err = m.checkLengths(e.(jump.Evaluator).Describe(), params) })
	}
	return row, err
}

func flattenParam(v target.Variable, values reflect.Value, row []float64) error {
	over := make([]*dim, len(v.Axes))
	for k, axis := range v.Axes {
		over[k] = &dim{name: axis.Name, size: axis.Size, origin: fmt.Sprintf("%s is %d", axis.Name, axis.Size)}
	}
	if v.Resizes {
		over[0].size = min(values.Len(), over[0].size)
	}
	if err := checkShape(v.Name, values, over, nil); err != nil {
		return err
	}
	rest := v.Row.Of(row)
	if v.Integer {
		for part := range rows[int](values) {
			each(func(k int) float64 { return float64(k) })(rest, part)
			rest = rest[len(part):]
		}
	} else {
		for part := range rows[float64](values) {
			rest = rest[copy(rest, part):]
		}
	}
	for i := range rest {
		rest[i] = math.NaN()
	}
	return nil
}

// checkLengths compares each vector that changes size with the size that the discrete parameters give it.
func (m *Model) checkLengths(model *jump.Model, params []any) error {
	frame := &jump.Frame{Out: make([]float64, model.Outs)}
	for i, site := range model.Sites {
		if site.Length == nil {
			continue
		}
		v, length := m.variables[i], reflect.ValueOf(params[i]).Len()
		if site.Length(frame); int(frame.Out[0]) != length {
			return fmt.Errorf("%s has %d values along %s, but the other parameters make its size %v", v.Name, length, v.Axes[0].Name, frame.Out[0])
		}
	}
	return nil
}
