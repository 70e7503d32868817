// Package unroll writes out, element by element, whatever runs over a dim of
// two or three positions. Loops over such a dim cost more than their bodies, the
// states of a recurrence can then live in registers, and the zeros of a small
// Jacobian fold away.
package unroll

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

const (
	maxSize     = 4    // of a dim that is unrolled
	maxElements = 36   // that one node may become
	maxGrowth   = 2000 // nodes that unrolling may add to a program
)

// Run returns the roots with their short dims unrolled.
func Run(roots []*ir.Node) []*ir.Node {
	top := newScope(nil, 0, nil)
	top.unrolled = choose(roots)
	results := slices.Clone(roots)
	if len(top.unrolled) > 0 {
		for i, root := range roots {
			results[i] = top.whole(root, nil, top.short(root.Dims))
		}
	}
	return results
}

// choose returns the sizes of the dims to unroll, by their roots.
func choose(roots []*ir.Node) map[*ir.Dim]int {
	nodes := slices.DeleteFunc(ir.Reach(roots...), (*ir.Node).Static)
	sizes := map[*ir.Dim]int{}
	var dims ir.Dims
	for _, n := range nodes {
		for _, d := range n.Dims {
			if size, fixed := d.Fixed(); fixed && size >= 1 && size <= maxSize {
				sizes[d.Root()], dims = size, dims.With(d.Root())
			}
		}
	}
	// A routine takes its arrays whole, and a solver its times and its separate systems.
	for _, n := range nodes {
		if n.Op.IsRoutine() || n.Op == ir.ODE {
			for _, d := range slices.Concat(n.Axes, slices.Concat(n.Shapes...)) {
				delete(sizes, d.Root())
			}
		}
	}
	slices.SortStableFunc(dims, func(a, b *ir.Dim) int { return sizes[b] - sizes[a] })
	for _, largest := range dims {
		if affordable(nodes, sizes) {
			break
		}
		delete(sizes, largest)
	}
	return sizes
}

func affordable(nodes []*ir.Node, sizes map[*ir.Dim]int) bool {
	growth := 0
	for _, n := range nodes {
		elements := 1
		for _, d := range n.Dims {
			elements *= max(1, sizes[d.Root()])
		}
		if growth += elements - 1; elements > maxElements || growth > maxGrowth {
			return false
		}
	}
	return true
}

// A point is a position along some of the unrolled dims.
type point map[*ir.Dim]int

func (p point) with(d *ir.Dim, i int) point {
	q := point{}
	maps.Copy(q, p)
	q[d] = i
	return q
}

type element struct {
	node   *ir.Node
	offset int
}

// A scope unrolls the nodes inside one recurrence, or one step of it, or those outside all.
type scope struct {
	parent   *scope
	binder   int
	fixed    point // along the scans that are being written out step by step
	unrolled map[*ir.Dim]int
	done     map[element]*ir.Node
	results  map[*ir.Node][]map[int]*ir.Node // of recurrences, by result and offset
}

func newScope(parent *scope, binder int, fixed point) *scope {
	s := &scope{parent: parent, binder: binder, fixed: fixed, done: map[element]*ir.Node{}, results: map[*ir.Node][]map[int]*ir.Node{}}
	if parent != nil {
		s.unrolled = parent.unrolled
	}
	return s
}

func (s *scope) size(d *ir.Dim) int { return s.unrolled[d.Root()] }

// short returns those of dims that are unrolled.
func (s *scope) short(dims ir.Dims) ir.Dims {
	return slices.DeleteFunc(slices.Clone(dims), func(d *ir.Dim) bool { return s.size(d) == 0 })
}

func (s *scope) long(dims ir.Dims) ir.Dims { return dims.Without(s.short(dims)...) }

func (s *scope) offset(dims ir.Dims, p point) (offset int) {
	for _, d := range s.short(dims) {
		offset = offset*s.size(d) + p[d]
	}
	return offset
}

// points extends base by every position along the unrolled ones of dims.
func (s *scope) points(base point, dims ir.Dims) iter.Seq[point] {
	all := []point{base}
	for _, d := range s.short(dims) {
		var longer []point
		for _, p := range all {
			for i := range s.size(d) {
				longer = append(longer, p.with(d, i))
			}
		}
		all = longer
	}
	return slices.Values(all)
}

// whole stacks n's elements back along dims.
func (s *scope) whole(n *ir.Node, p point, dims ir.Dims) *ir.Node {
	if len(dims) == 0 {
		return s.at(n, p)
	}
	parts := make([]*ir.Node, s.size(dims[0]))
	for i := range parts {
		parts[i] = s.whole(n, p.with(dims[0], i), dims[1:])
	}
	return ir.StackOn(dims[0], parts...)
}

// at returns n's element at p, which has none of the unrolled dims.
func (s *scope) at(n *ir.Node, p point) *ir.Node {
	if s.parent != nil && !n.Inside(s.binder) {
		return s.parent.at(n, p)
	}
	key := element{n, s.offset(n.Dims, p)}
	if s.done[key] == nil {
		s.done[key] = s.unroll(n, p)
		if name := n.Name; name != "" {
			for _, d := range s.short(n.Dims) {
				name += fmt.Sprint("_", p[d])
			}
			s.done[key].Named(name)
		}
	}
	return s.done[key]
}

func (s *scope) all(nodes []*ir.Node, p point) []*ir.Node {
	elements := make([]*ir.Node, len(nodes))
	for i, n := range nodes {
		elements[i] = s.at(n, p)
	}
	return elements
}

// opaque reports whether n is best read where it is stored, rather than computed again in pieces.
func opaque(n *ir.Node) bool {
	return n.Op == ir.Read || n.Static() && n.Op != ir.Stack && (n.Stage == ir.Data || n.Op == ir.Select)
}

func (s *scope) unroll(n *ir.Node, p point) *ir.Node {
	switch {
	case opaque(n):
		for _, d := range s.short(n.Dims) {
			n = n.Gather(d, n.Num(float64(p[d])))
		}
		return n
	case n.Op == ir.Position && s.size(n.Axes[0]) > 0:
		return n.Num(float64(p[n.Axes[0]]))
	case n.Op == ir.Stack && s.size(n.Axes[0]) > 0:
		return s.at(n.Args[p[n.Axes[0]]], p)
	case n.Op.Reduces():
		return s.reduce(n, p)
	case n.Op == ir.Gather && s.size(n.Axes[0]) > 0:
		d, index := n.Axes[0], s.at(n.Args[1], p)
		if index.Op == ir.Const {
			return s.at(n.Args[0], p.with(d, int(index.Value)))
		}
		return s.whole(n.Args[0], p, ir.Dims{d}).Gather(d, index)
	case n.Op == ir.Scatter:
		return s.scatter(n, p)
	case n.Op == ir.Select && n.Args[0].Op.Binds():
		return s.recurrence(n.Args[0])[n.Slot][s.offset(n.Dims, p)]
	}
	return n.WithArgs(s.all(n.Args, p)...)
}

func (s *scope) reduce(n *ir.Node, p point) *ir.Node {
	combine, total := ir.Add, n.Num(0)
	if n.Op != ir.Sum {
		combine, total = ir.Max, nil
	}
	for q := range s.points(p, n.Axes) {
		x := s.at(n.Args[0], q)
		if rest := s.long(n.Axes); len(rest) > 0 {
			x = x.Reduce(n.Op, rest...)
		}
		if total != nil {
			x = ir.Apply(combine, total, x)
		}
		total = x
	}
	if n.Op == ir.Pivot && total.Range.Wild {
		return ir.Apply(ir.Max, total, n.Num(-math.MaxFloat64))
	}
	return total
}

func (s *scope) scatter(n *ir.Node, p point) *ir.Node {
	into, over, total := n.Axes[0], ir.Dims(n.Axes[1:]), n.Num(0)
	for q := range s.points(p, over) {
		x, index := s.at(n.Args[0], q), s.at(n.Args[1], q)
		switch {
		case s.size(into) == 0:
			total = total.Add(x.Scatter(into, index, s.long(over)...))
		case index.Op != ir.Const:
			total = total.Add(x.Scatter(into, index, s.long(over)...).Gather(into, n.Num(float64(p[into]))))
		case int(index.Value) == p[into]:
			total = total.Add(x.Sum(s.long(over)...))
		}
	}
	return total
}
