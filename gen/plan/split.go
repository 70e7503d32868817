package plan

import (
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// FindSplit looks for the longest dim whose rows threads can share: one that
// the density reads only through sums, and in which sums it is affine. The
// density over all rows is then that over none, plus what each share adds to it.
func (p *Plan) FindSplit() {
	var roots []*ir.Node
	for _, program := range p.Programs {
		if program.Kind.Hot() {
			roots = append(roots, program.Roots()...)
		}
	}
	nodes := slices.DeleteFunc(ir.Reach(roots...), (*ir.Node).Static)
	var summed ir.Dims
	for _, n := range nodes {
		if n.Op == ir.Sum {
			summed = summed.With(n.Axes...)
		}
	}
	d := p.Order.Lead(summed)
	if d == nil || p.Jumps != nil || d.Of != nil {
		return
	}
	if _, fixed := d.Fixed(); !fixed && affineInSums(nodes, d) {
		p.Split = d
	}
}

func affineInSums(nodes []*ir.Node, rows *ir.Dim) bool {
	hasSum := map[*ir.Node]bool{}
	for _, n := range nodes {
		sums := 0
		for _, a := range n.Args {
			if hasSum[a] {
				sums++
			}
		}
		along := slices.ContainsFunc(slices.Concat(n.Axes, slices.Concat(n.Shapes...)), func(d *ir.Dim) bool { return d.Root() == rows })
		adds := n.Op == ir.Add || n.Op == ir.Sub || n.Op == ir.Neg || n.Op == ir.Sum
		scales := (n.Op == ir.Mul || n.Op == ir.Weigh) && sums == 1
		switch {
		case along && n.Op != ir.Sum, n.Dims.Has(rows) && (sums > 0 || n.Op == ir.Read), sums > 0 && !adds && !scales:
			return false
		}
		hasSum[n] = sums > 0 || along
	}
	return true
}
