package target

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Info describes a model with its data. It prints as a summary.
type Info struct {
	Name         string
	Variables    []Declared // the parameters and then the deterministics
	Observations []Observation
	Potentials   []Potential

	// ForNewData marks a model that is bound to new rows, to predict them. It cannot be sampled.
	ForNewData bool
	// PriorOnly marks one of those that no fitted model stands behind.
	PriorOnly bool
	// NewUnits lists the dims whose positions are new rows, unrelated to those of the fit.
	NewUnits []string
	// Unobserved lists the observations whose responses the new data left out.
	Unobserved []string
}

// A Declared is a variable, and what the model says of it.
type Declared struct {
	Variable
	Source string // such as "model.go:17"
	// Definition is a parameter's prior, such as "Normal(mu, tau)", or a deterministic's formula.
	Definition  string
	Support     string // of a parameter, such as "real", "[0, Inf)" or "simplex"
	Constrained bool   // it is sampled through a transform

	// CanDraw is false for a prior that has no way to draw, such as Flat.
	CanDraw bool
	// Tied lists the axes along which its prior is not independent, as a simplex's.
	Tied []string
	// ZeroSum marks effects that add up to 0 along Tied, each of which means the same without the others.
	ZeroSum bool
	// Omitted marks the elements where the data fails a ParamIf's condition. It is nil if there are none.
	Omitted []bool
	// Imputed marks a parameter that exists where the data has gaps, and so belongs to these rows alone.
	Imputed bool
	// Unknown marks a deterministic that reads a response which new data left out.
	Unknown bool
}

// An Observation is a likelihood.
type Observation struct {
	Name, Source string
	Response     string // the observed expression, such as "log(earn)"
	Distribution string
	CanDraw      bool
	// Predicted lays its values out in what DrawObserved writes.
	Predicted Variable
	// Pointwise lays it out in what Pointwise writes, without the axes along which it is multivariate.
	Pointwise Variable
	// Values holds what was observed, laid out as Predicted, with NaN where nothing was.
	Values []float64
}

// A Potential is an extra term of the density.
type Potential struct {
	Name, Source string
	Params       []string // those that it reads
}

func names[T any](items []T, name func(T) (string, bool)) []string {
	var list []string
	for _, item := range items {
		if n, keep := name(item); keep {
			list = append(list, n)
		}
	}
	return list
}

// ParamNames lists the free variables.
func (m *Info) ParamNames() []string {
	return names(m.Variables, func(v Declared) (string, bool) { return v.Name, !v.Deterministic })
}

// DeterministicNames lists the deterministics.
func (m *Info) DeterministicNames() []string {
	return names(m.Variables, func(v Declared) (string, bool) { return v.Name, v.Deterministic })
}

// ObservationNames lists the observations.
func (m *Info) ObservationNames() []string {
	return names(m.Observations, func(o Observation) (string, bool) { return o.Name, true })
}

// PotentialNames lists the potentials, External terms among them.
func (m *Info) PotentialNames() []string {
	return names(m.Potentials, func(p Potential) (string, bool) { return p.Name, true })
}

// Variable finds a parameter or a deterministic by name.
func (m *Info) Variable(name string) (v Declared, ok bool) {
	if i := slices.IndexFunc(m.Variables, func(v Declared) bool { return v.Name == name }); i >= 0 {
		return m.Variables[i], true
	}
	return Declared{}, false
}

// Constrained reports whether any parameter is.
func (m *Info) Constrained() bool {
	return slices.ContainsFunc(m.Variables, func(v Declared) bool { return v.Constrained })
}

// BlankUnknown sets the Unknown deterministics of a row to NaN.
func (m *Info) BlankUnknown(row []float64) {
	for _, v := range m.Variables {
		for i := v.Row.Start; v.Unknown && i < v.Row.End; i++ {
			row[i] = math.NaN()
		}
	}
}

// Omits reports whether element i is among the Omitted.
func (v Declared) Omits(i int) bool { return v.Omitted != nil && v.Omitted[i] }

// Shape lists the sizes of the variable's axes.
func (v Variable) Shape() []int {
	shape := make([]int, len(v.Axes))
	for k, axis := range v.Axes {
		shape[k] = axis.Size
	}
	return shape
}

// String has a line for each declaration.
func (m *Info) String() string {
	sized := func(name string, v Variable) string {
		axes := names(v.Axes, func(a Axis) (string, bool) { return fmt.Sprintf("%s=%d", a.Name, a.Size), true })
		if len(axes) == 0 {
			return name
		}
		return name + "[" + strings.Join(axes, ", ") + "]"
	}
	lines := []string{"model " + m.Name}
	for _, v := range m.Variables {
		if v.Deterministic {
			lines = append(lines, fmt.Sprintf("deterministic %s = %s", sized(v.Name, v.Variable), v.Definition))
		} else {
			lines = append(lines, fmt.Sprintf("parameter     %s ~ %s; support %s", sized(v.Name, v.Variable), v.Definition, v.Support))
		}
	}
	for _, o := range m.Observations {
		lines = append(lines, fmt.Sprintf("observed      %s ~ %s", sized(o.Response, o.Predicted), o.Distribution))
	}
	for _, p := range m.Potentials {
		lines = append(lines, fmt.Sprintf("potential     %q, of %s", p.Name, strings.Join(p.Params, ", ")))
	}
	return strings.Join(lines, "\n  ")
}
