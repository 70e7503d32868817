// Package interp evaluates IR one element at a time, by the definitions. It is
// slow and plain so that it can be the reference for generated code.
package interp

import (
	"fmt"
	"iter"
	"maps"
	"math"

	"github.com/mcgen-dev/mcgen/ir"
)

// An Env gives values to a graph's inputs. It remembers what it has computed,
// so changed inputs, or fresh random draws, need a new Env.
type Env struct {
	Sizes     map[*ir.Dim]int         // of the dims that the data sizes
	Inputs    map[*ir.Input][]float64 // over each input's Axes, last fastest
	Externals []External
	Draw      func(op ir.Op, args []float64) float64

	top *scope
}

// An External stands in for a user's Go function. It fills in its gradient.
type External func(args, grads [][]float64) float64

// A Point is a position along each of some dims.
type Point map[*ir.Dim]int

// Scalar returns the value of a node that has no dims.
func (e *Env) Scalar(n *ir.Node) float64 { return e.At(n, nil) }

// At returns the value of n at p.
func (e *Env) At(n *ir.Node, p Point) float64 {
	if e.top == nil {
		e.top = e.newScope(nil, 0)
	}
	return e.top.at(n, p)
}

// Array returns the values of n over axes, last fastest.
func (e *Env) Array(n *ir.Node, axes ...*ir.Dim) []float64 {
	values := []float64{}
	for p := range e.Points(nil, axes) {
		values = append(values, e.At(n, p))
	}
	return values
}

// Size returns the current size of d.
func (e *Env) Size(d *ir.Dim) int {
	if d.Resizes() {
		return int(e.Scalar(d.Root().Live))
	}
	return e.Room(d)
}

// Room returns the largest size of d, at which inputs are laid out.
func (e *Env) Room(d *ir.Dim) int {
	if size := d.Root().Size; size != nil {
		return int(e.Scalar(size))
	}
	return e.Sizes[d.Root()]
}

// Points extends base by every position over axes, last fastest.
func (e *Env) Points(base Point, axes []*ir.Dim) iter.Seq[Point] {
	return func(yield func(Point) bool) {
		if len(axes) == 0 {
			yield(base)
			return
		}
		for i := range e.Size(axes[0]) {
			for p := range e.Points(base.with(axes[0], i), axes[1:]) {
				if !yield(p) {
					return
				}
			}
		}
	}
}

func (p Point) with(d *ir.Dim, i int) Point {
	q := Point{d: i}
	maps.Copy(q, p)
	q[d] = i
	return q
}

func (e *Env) offset(p Point, axes []*ir.Dim) int {
	offset := 0
	for _, d := range axes {
		offset = offset*e.Room(d) + p[d]
	}
	return offset
}

// A scope holds the values of nodes for one step of a recurrence, or at the top.
type scope struct {
	*Env
	parent *scope
	binder int
	fixed  Point // the positions that hold throughout it
	values map[element]float64
	filled map[*ir.Node]bool
}

// An element is one number of a node, or of one result of a tuple.
type element struct {
	node           *ir.Node
	result, offset int
}

func (e *Env) newScope(parent *scope, binder int) *scope {
	return &scope{Env: e, parent: parent, binder: binder, values: map[element]float64{}, filled: map[*ir.Node]bool{}}
}

func (s *scope) at(n *ir.Node, p Point) float64 {
	if s.parent != nil && !n.Inside(s.binder) {
		return s.parent.at(n, p)
	}
	key := element{node: n, offset: s.offset(p, n.Dims)}
	v, ok := s.values[key]
	if !ok {
		v = s.compute(n, p)
		s.values[key] = v
	}
	return v
}

// each runs over the dims that the scope leaves free.
func (s *scope) each(dims ir.Dims) iter.Seq[Point] {
	for d := range s.fixed {
		dims = dims.Without(d)
	}
	return s.Points(s.fixed, dims)
}

func (s *scope) args(n *ir.Node, p Point) []float64 {
	args := make([]float64, len(n.Args))
	for i, a := range n.Args {
		args[i] = s.at(a, p)
	}
	return args
}

func (s *scope) compute(n *ir.Node, p Point) float64 {
	if rule := n.Op.Rule(); rule != nil {
		return rule.Eval(s.args(n, p))
	}
	switch n.Op {
	case ir.Const:
		return n.Value
	case ir.Read:
		return s.Inputs[n.Input][s.offset(p, n.Input.Axes)]
	case ir.Position:
		return float64(p[n.Axes[0]])
	case ir.Length:
		return float64(s.Size(n.Axes[0]))
	case ir.Sum, ir.MaxOver, ir.Pivot:
		return s.reduce(n, p)
	case ir.Gather:
		return s.at(n.Args[0], p.with(n.Axes[0], s.index(n, p)))
	case ir.Stack:
		return s.at(n.Args[p[n.Axes[0]]], p)
	case ir.Scatter:
		return s.result(n, 0, n.Dims, p, s.scatter)
	case ir.Select:
		return s.result(n.Args[0], n.Slot, n.Dims, p, s.tuple)
	}
	return s.Draw(n.Op, s.args(n, p))
}

// index evaluates the index of a gather or scatter, which the builder has promised is in range.
func (s *scope) index(n *ir.Node, p Point) int {
	i := s.at(n.Args[1], p)
	if !(i >= 0 && i < float64(s.Room(n.Axes[0]))) {
		panic(fmt.Sprintf("interp: position %v is outside %s", i, n.Axes[0].Name))
	}
	return int(i)
}

func (s *scope) reduce(n *ir.Node, p Point) float64 {
	total := map[ir.Op]float64{ir.MaxOver: math.Inf(-1), ir.Pivot: -math.MaxFloat64}[n.Op]
	for q := range s.Points(p, n.Axes) {
		if x := s.at(n.Args[0], q); n.Op == ir.Sum {
			total += x
		} else {
			total = max(total, x)
		}
	}
	return total
}

// result reads an element of something that fill computes all at once.
func (s *scope) result(n *ir.Node, k int, dims ir.Dims, p Point, fill func(*ir.Node)) float64 {
	if !s.filled[n] {
		s.filled[n] = true
		fill(n)
	}
	return s.values[element{n, k + 1, s.offset(p, dims)}]
}

func (s *scope) store(tuple *ir.Node, k int, p Point, v float64) {
	s.values[element{tuple, k + 1, s.offset(p, tuple.ResultDims(k))}] = v
}

func (s *scope) scatter(n *ir.Node) {
	for p := range s.each(n.Args[0].Dims.With(n.Args[1].Dims...)) {
		s.values[element{n, 1, s.offset(p.with(n.Axes[0], s.index(n, p)), n.Dims)}] += s.at(n.Args[0], p)
	}
}

func (s *scope) tuple(n *ir.Node) {
	switch {
	case n.Op == ir.ODE:
		s.integrate(n)
	case n.Op.Binds():
		s.scan(n)
	default:
		s.call(n)
	}
}
