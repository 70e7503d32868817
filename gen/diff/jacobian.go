package diff

import (
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// A Block is the derivative of an array in one leaf, over Axes: the array's and
// then the leaf's, or only the array's if the block is Diagonal.
type Block struct {
	Node     *ir.Node
	Axes     []*ir.Dim
	Diagonal bool
}

// Jacobian returns the derivative of y, an array over axes, in each of the leaves, which have the given axes.
func Jacobian(y *ir.Node, axes []*ir.Dim, leaves []*ir.Node, leafAxes [][]*ir.Dim) ([]Block, error) {
	s := newSweep(&shared{better: map[*ir.Node]*ir.Node{}}, []*ir.Node{y}, setOf(leaves), setOf(leaves))
	rows, seed := axes, y.Num(1)
	// Where each element depends only on its own position of the leaves, one sweep gives every row at once.
	separate := !slices.ContainsFunc(s.order, func(n *ir.Node) bool {
		if i := slices.Index(leaves, n); i >= 0 {
			return len(n.Dims.Shared(axes...)) > 0 && !slices.Equal(leafAxes[i], axes)
		}
		return s.active[n] && len(ir.SetOf(slices.Concat(n.Axes, slices.Concat(n.Shapes...))...).Shared(axes...)) > 0
	})
	if separate {
		s.keep = ir.SetOf(axes...)
	} else {
		rows = freshTwins(axes)
		seed = identity(y, axes, rows)
	}
	s.add(y, adjoint{node: seed, sight: squashed}, ir.SetOf(axes...))
	s.run()
	blocks := make([]Block, len(leaves))
	for i, leaf := range leaves {
		blocks[i] = Block{Node: s.total(leaf).node, Axes: slices.Concat(rows, leafAxes[i])}
		if separate && len(axes) > 0 && slices.Equal(leafAxes[i], axes) {
			blocks[i].Axes, blocks[i].Diagonal = axes, true
		}
	}
	return blocks, s.err
}

// identity is 1 where each of dims is at the same position as its twin, in the graph of like.
func identity(like *ir.Node, dims, twins []*ir.Dim) *ir.Node {
	one := like.Num(1)
	for i, d := range dims {
		one = one.Mul(ir.Apply(ir.Eq, d.Position(), twins[i].Position()))
	}
	return one
}
