// Package pin takes one position of an expression without computing the others,
// by pushing the position down to the arrays that it reads. It is what makes
// the rescoring of one row cost the same however many rows there are.
package pin

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// A Point gives a single position, as an expression, along some dims.
type Point map[*ir.Dim]*ir.Node

func (p Point) with(d *ir.Dim, position *ir.Node) Point {
	q := maps.Clone(p)
	if q == nil {
		q = Point{}
	}
	if q[d] = position; position == nil {
		delete(q, d)
	}
	return q
}

// A Pinner remembers its work, so that what its results have in common stays shared.
type Pinner struct{ done map[key]*ir.Node }

type key struct {
	node      *ir.Node
	positions string
}

// New returns a Pinner.
func New() *Pinner { return &Pinner{map[key]*ir.Node{}} }

// At returns n at the point p. It also pushes down every gather of a single position that it meets.
func (r *Pinner) At(n *ir.Node, p Point) *ir.Node {
	own, k := Point{}, key{node: n}
	for _, d := range n.Dims {
		if position := p[d]; position != nil {
			own[d], k.positions = position, k.positions+fmt.Sprint(d.ID, ":", position.ID, " ")
		}
	}
	if r.done[k] == nil {
		if r.done[k] = r.pin(n, own); n.Op != ir.Read {
			r.done[k].Named(n.Name)
		}
	}
	return r.done[k]
}

// gathered reads the whole of n at p.
func gathered(n *ir.Node, p Point) *ir.Node {
	for _, d := range n.Dims {
		if p[d] != nil {
			n = n.Gather(d, p[d])
		}
	}
	return n
}

func (r *Pinner) pin(n *ir.Node, p Point) *ir.Node {
	switch {
	case n.Static() && !ofPositions(n) || n.Op == ir.Read || n.Op == ir.Select:
		return gathered(n, p)
	case n.Op == ir.Gather:
		d, index := n.Axes[0], r.At(n.Args[1], p)
		if len(index.Dims) == 0 {
			return r.At(n.Args[0], p.with(d, index))
		}
		return r.At(n.Args[0], p.with(d, nil)).Gather(d, index)
	case n.Op == ir.Scatter && p[n.Axes[0]] != nil && len(n.Axes) == 2 && n.Args[1] == n.Axes[1].Position():
		// A copy into a longer dim, which is 0 past the end.
		from, i, zero := n.Axes[1], p[n.Axes[0]], n.Num(0)
		inside := ir.Apply(ir.Lt, i, from.Length())
		return ir.Apply(ir.Where, inside, r.At(n.Args[0], p.with(n.Axes[0], nil).with(from, ir.Apply(ir.Where, inside, i, zero))), zero)
	case n.Op == ir.Scatter, n.Op == ir.Stack:
		return gathered(n.WithArgs(r.all(n.Args, p.with(n.Axes[0], nil))...), p)
	case n.Op.Draws():
		form := n.Form
		form.Args, form.Axes = r.all(n.Args, p), slices.DeleteFunc(slices.Clone(n.Axes), func(d *ir.Dim) bool { return p[d] != nil })
		return n.Graph().Make(form)
	}
	return n.WithArgs(r.all(n.Args, p)...)
}

// ofPositions reports whether n is integer arithmetic that varies only through positions, which costs less than to look it up.
func ofPositions(n *ir.Node) bool {
	if len(n.Dims) == 0 || n.Op.Rule() == nil || n.Type != ir.Int {
		return false
	}
	under := ir.Walk([]*ir.Node{n}, func(n *ir.Node) []*ir.Node {
		if len(n.Dims) == 0 {
			return nil
		}
		return n.Args
	})
	return !slices.ContainsFunc(under, func(a *ir.Node) bool {
		return len(a.Dims) > 0 && a.Op != ir.Position && (a.Op.Rule() == nil || a.Type != ir.Int)
	})
}

func (r *Pinner) all(nodes []*ir.Node, p Point) []*ir.Node {
	pinned := make([]*ir.Node, len(nodes))
	for i, n := range nodes {
		pinned[i] = r.At(n, p)
	}
	return pinned
}

// A Read is a use of an input that varies: of one element, or of them all.
type Read struct {
	Node    *ir.Node
	Input   *ir.Input
	Element *ir.Node // its flat position, or nil
}

// Reads lists the uses of such inputs under roots.
func Reads(roots ...*ir.Node) []Read {
	var reads []Read
	ir.Walk(roots, func(n *ir.Node) []*ir.Node {
		base, positions := n, Point{}
		for base.Op == ir.Gather && len(base.Args[1].Dims) == 0 {
			positions[base.Axes[0]], base = base.Args[1], base.Args[0]
		}
		if base.Op != ir.Read || !base.Input.Kind.Varies() || base != n && len(n.Dims) > 0 {
			return n.Args
		}
		read := Read{Node: n, Input: base.Input}
		var indexes []*ir.Node
		if base != n {
			read.Element = n.Num(0)
			for _, d := range base.Input.Axes {
				read.Element, indexes = read.Element.Mul(Room(d)).Add(positions[d]), append(indexes, positions[d])
			}
		}
		reads = append(reads, read)
		return indexes
	})
	return reads
}

// Room is the largest size of d.
func Room(d *ir.Dim) *ir.Node {
	if d.Resizes() {
		return d.Root().Size
	}
	return d.Length()
}
