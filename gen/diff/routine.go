package diff

import "github.com/mcgen-dev/mcgen/ir"

func (s *sweep) pullTuple(n *ir.Node, results map[int]adjoint) {
	adj := results[0]
	switch n.Op {
	case ir.Scan, ir.ReverseScan:
		s.pullScan(n, results)
	case ir.ODE:
		s.pullODE(n, adj)
	case ir.Cholesky:
		l := n.Select(0)
		s.add(n.Args[0], adj.through(ir.Factor(ir.CholeskyPullback, n.Shapes[0][0], l, adj.node), exposed), l.Dims)
	case ir.SolveLower:
		s.pullSolve(n, adj)
	case ir.External:
		in := n.Call().In
		grads := n.Graph().NewCall(ir.ExternalGradient, n.Slot, n.Args, in, in)
		for i, x := range n.Args {
			s.add(x, adj.through(adj.node.Mul(grads.Select(i)), masked), ir.SetOf(in[i]...))
		}
	default:
		s.fail(n)
	}
}

// pullSolve handles x = L⁻¹·b: b gets L⁻ᵀ·adjoint, and L the lower triangle of minus that times xᵀ.
func (s *sweep) pullSolve(n *ir.Node, adj adjoint) {
	l, b, x, d := n.Args[0], n.Args[1], n.Select(0), n.Shapes[0][0]
	toB := ir.Solve(ir.SolveTransposed, d, l, adj.node)
	s.add(b, adj.through(toB, exposed), x.Dims)

	square := l.Dims.With(d, d.Twin())
	outer := toB.Mul(x.Rename(d, d.Twin())).Sum(x.Dims.Without(square...).Without(s.keep...)...)
	lower := ir.Apply(ir.Le, d.Twin().Position(), d.Position())
	s.add(l, adj.through(ir.Apply(ir.Where, lower, outer.Neg(), n.Num(0)), masked), square)
}
