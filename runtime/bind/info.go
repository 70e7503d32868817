package bind

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/target"
)

// Prior describes the latest parameter, and adds its term.
func (b *Binder) Prior(source, distribution, support string, tied ...string) {
	d := &b.model.info.Variables[len(b.model.info.Variables)-1]
	d.Source, d.Definition, d.Support, d.Tied = source, distribution, support, tied
	b.term(d.Name, source)
}

// Formula describes the latest deterministic, which reads some responses.
func (b *Binder) Formula(source, formula string, responses ...string) {
	d := &b.model.info.Variables[len(b.model.info.Variables)-1]
	d.Source, d.Definition, d.Unknown = source, formula, !b.Has(responses...)
}

// Observation adds a likelihood, and returns the places of its draws and of its pointwise
// values. It varies over some dims, and is independent along the rows among them.
func (b *Binder) Observation(o target.Observation, traits Traits, over, rows []string, responses ...string) (predicted, pointwise target.Variable) {
	var last target.Observation
	if earlier := b.model.info.Observations; len(earlier) > 0 {
		last = earlier[len(earlier)-1]
	}
	o.CanDraw = traits&CanDraw != 0
	o.Predicted = b.variable(o.Name, traits, over, last.Predicted.Row.End)
	o.Pointwise = b.variable(o.Name, Plain, rows, last.Pointwise.Row.End)
	b.model.info.Observations = append(b.model.info.Observations, o)
	if !b.Has(responses...) {
		b.model.info.Unobserved = append(b.model.info.Unobserved, o.Name)
	}
	b.term(o.Name, o.Source)
	return o.Predicted, o.Pointwise
}

// Potential adds a further term, which reads the named parameters.
func (b *Binder) Potential(name, source string, params ...string) {
	b.model.info.Potentials = append(b.model.info.Potentials, target.Potential{Name: name, Source: source, Params: params})
	b.term(name, source)
}

func (b *Binder) term(name, source string) {
	b.model.terms = append(b.model.terms, target.Term{Name: name, Source: source})
}

// Info describes the model. The caller may keep and change the result.
func (m *Model) Info() *target.Info {
	info := m.info
	info.Name, info.Unobserved = m.name, slices.Clone(info.Unobserved)
	info.Variables, info.Observations, info.Potentials = slices.Clone(info.Variables), slices.Clone(info.Observations), slices.Clone(info.Potentials)
	for i, v := range m.Variables() {
		info.Variables[i].Variable, info.Variables[i].Tied = v, slices.Clone(info.Variables[i].Tied)
	}
	for i, p := range info.Potentials {
		info.Potentials[i].Params = slices.Clone(p.Params)
	}
	info.NewUnits = slices.Clone(info.NewUnits)
	m.markOmitted(info.Variables[:m.params])
	if len(info.Observations) == 0 {
		return &info
	}
	values := make([]float64, info.Observations[len(info.Observations)-1].Predicted.Row.End)
	m.borrow(m.newRow(), func(e Evaluator) { e.Responses(values) })
	for i := range info.Observations {
		o := &info.Observations[i]
		o.Predicted, o.Pointwise, o.Values = cloned(o.Predicted), cloned(o.Pointwise), o.Predicted.Row.Of(values)
		for k := 0; k < len(o.Values) && slices.Contains(info.Unobserved, o.Name); k++ {
			o.Values[k] = math.NaN()
		}
	}
	return &info
}

func (m *Model) markOmitted(params []target.Declared) {
	marks := m.newRow()
	m.borrow(marks, func(e Evaluator) {
		if e, ok := e.(interface{ Omitted(marks []float64) }); ok {
			e.Omitted(marks)
		}
	})
	for i, v := range params {
		if own := v.Row.Of(marks); slices.Contains(own, 1) {
			params[i].Omitted = make([]bool, len(own))
			for k, mark := range own {
				params[i].Omitted[k] = mark == 1
			}
		}
	}
}

func cloned(v target.Variable) target.Variable {
	v.Axes = slices.Clone(v.Axes)
	for k := range v.Axes {
		v.Axes[k].Labels = slices.Clone(v.Axes[k].Labels)
	}
	return v
}
