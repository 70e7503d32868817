// Package density makes a model, for any sampler, out of a log density written
// by hand in Go.
package density

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/bind"
	"github.com/mcgen-dev/mcgen/runtime/internal/central"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// Func describes a log density over vectors of real numbers, up to a constant.
// It needs LogProb, LogProbGrad or both. Chains call them concurrently; they must
// neither modify x nor keep it, and return -Inf outside the support.
type Func struct {
	// Dim is the length of x. It may be left out if Names is given.
	Dim int
	// Names, if given, has a name for each entry of x. Otherwise they are x[0], x[1], ….
	Names []string
	// LogProb returns the log density. If LogProbGrad is nil, gradients are
	// taken from it by central differences, at 2·Dim calls each.
	LogProb func(x []float64) float64
	// LogProbGrad returns the log density and writes its gradient to grad, which arrives zeroed.
	LogProbGrad func(x, grad []float64) float64
}

// A Model is a target.Model whose draws are copies of x.
type Model struct {
	f         Func
	variables []target.Variable
}

// New checks f and returns its model.
func New(f Func) (*Model, error) {
	if f.Dim == 0 {
		f.Dim = len(f.Names)
	}
	switch {
	case f.LogProb == nil && f.LogProbGrad == nil:
		return nil, errors.New("a density needs LogProb or LogProbGrad")
	case f.Dim < 1:
		return nil, fmt.Errorf("a density needs Names or a positive Dim, and Dim is %d", f.Dim)
	case f.Dim > bind.MaxElements:
		return nil, fmt.Errorf("the density's Dim is %d, and the limit is %d", f.Dim, bind.MaxElements)
	case f.Names == nil:
		all := target.Span{End: f.Dim}
		return &Model{f, []target.Variable{{Name: "x", Axes: []target.Axis{{Name: "dim", Size: f.Dim}}, Row: all, Free: all}}}, nil
	case len(f.Names) != f.Dim:
		return nil, fmt.Errorf("the density has %d names, but Dim is %d", len(f.Names), f.Dim)
	}
	model, taken := &Model{f: f}, map[string]bool{}
	for i, name := range f.Names {
		if name == "" || taken[name] {
			return nil, fmt.Errorf("the density's name %d, %q, is empty or repeated", i, name)
		}
		taken[name] = true
		entry := target.Span{Start: i, End: i + 1}
		model.variables = append(model.variables, target.Variable{Name: name, Row: entry, Free: entry})
	}
	return model, nil
}

// Name is "density".
func (m *Model) Name() string { return "density" }

// Dim is the length of x.
func (m *Model) Dim() int { return m.f.Dim }

// Variables lists a scalar for each name, or else the one vector x.
func (m *Model) Variables() []target.Variable { return m.variables }

// Draw returns a copy of row.
func (m *Model) Draw(row []float64) []float64 { return slices.Clone(row) }

// Evaluator returns a new evaluator, for use by one goroutine.
func (m *Model) Evaluator() target.Evaluator {
	return &evaluator{f: m.f, scratch: make([]float64, m.f.Dim)}
}

type evaluator struct {
	f       Func
	scratch []float64
}

func (e *evaluator) LogProb(x []float64) float64 {
	if e.f.LogProb == nil {
		return e.LogProbGrad(x, e.scratch)
	}
	return e.f.LogProb(x)
}

func (e *evaluator) LogProbGrad(x, grad []float64) float64 {
	if e.f.LogProbGrad == nil {
		e.Grad(x, grad)
		return e.f.LogProb(x)
	}
	clear(grad)
	return e.f.LogProbGrad(x, grad)
}

func (e *evaluator) Grad(x, grad []float64) {
	if e.f.LogProbGrad != nil {
		e.LogProbGrad(x, grad)
		return
	}
	copy(e.scratch, x)
	central.Gradient(grad, e.scratch, func() float64 { return e.f.LogProb(e.scratch) })
}
