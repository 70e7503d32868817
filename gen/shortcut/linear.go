package shortcut

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// A linear is a constant plus multiples of some nodes, which stand in the order of their IDs.
type linear struct {
	parts    []multiple
	constant float64
}

type multiple struct {
	times float64
	node  *ir.Node
}

// linearOf takes n apart, as far as it is made of sums and of products with a number.
func linearOf(n *ir.Node) linear {
	return expand(n, map[*ir.Node]linear{})
}

func expand(n *ir.Node, done map[*ir.Node]linear) linear {
	if a, ok := done[n]; ok {
		return a
	}
	a := linear{parts: []multiple{{1, n}}}
	switch n.Op {
	case ir.Const:
		a = linear{constant: n.Value}
	case ir.Add:
		a = expand(n.Args[0], done).plus(1, expand(n.Args[1], done))
	case ir.Sub:
		a = expand(n.Args[0], done).plus(-1, expand(n.Args[1], done))
	case ir.Neg:
		a = linear{}.plus(-1, expand(n.Args[0], done))
	case ir.Mul:
		if i := slices.IndexFunc(n.Args, func(a *ir.Node) bool { return a.Op == ir.Const && !a.Range.Wild }); i >= 0 {
			a = linear{}.plus(n.Args[i].Value, expand(n.Args[1-i], done))
		}
	}
	done[n] = a
	return a
}

// plus is a + times·b.
func (a linear) plus(times float64, b linear) linear {
	sum := linear{slices.Clone(a.parts), a.constant + times*b.constant}
	for _, part := range b.parts {
		i, found := slices.BinarySearchFunc(sum.parts, part.node, func(m multiple, n *ir.Node) int { return m.node.ID - n.ID })
		if !found {
			sum.parts = slices.Insert(sum.parts, i, multiple{0, part.node})
		}
		sum.parts[i].times += times * part.times
	}
	sum.parts = slices.DeleteFunc(sum.parts, func(m multiple) bool { return m.times == 0 })
	return sum
}

func (a linear) shifted(by float64) linear { return linear{a.parts, a.constant + by} }

func (a linear) negated() linear { return linear{}.plus(-1, a) }

// unsigned has the parts of a once each, so that none cancels in a sum.
func (a linear) unsigned() (b linear) {
	for _, part := range a.parts {
		b.parts = append(b.parts, multiple{1, part.node})
	}
	return b
}

func (a linear) has(n *ir.Node) bool {
	return slices.ContainsFunc(a.parts, func(m multiple) bool { return m.node == n })
}

// gap is x − y.
func gap(x, y *ir.Node) linear { return linearOf(x).plus(-1, linearOf(y)) }

// sides returns the nodes, with no minus sign in them, of which a is the difference. Equal linears give the same nodes.
func (a linear) sides(g *ir.Graph) (added, taken *ir.Node) {
	added, taken = g.Const(0), g.Const(0)
	for _, part := range append(slices.Clip(a.parts), multiple{a.constant, g.Const(1)}) {
		if n := part.node.Times(math.Abs(part.times)); part.times < 0 {
			taken = taken.Add(n)
		} else {
			added = added.Add(n)
		}
	}
	return added, taken
}

func (a linear) node(g *ir.Graph) *ir.Node {
	added, taken := a.sides(g)
	return added.Sub(taken)
}

// single reports whether n is one number, outside any scan.
func single(n *ir.Node) bool { return len(n.Dims) == 0 && len(n.Open) == 0 }

// whole reports whether n is a single integer that cannot be NaN, so that it obeys the rules of arithmetic.
func whole(n *ir.Node) bool { return single(n) && n.Type == ir.Int && !n.MayBlowUp() }
