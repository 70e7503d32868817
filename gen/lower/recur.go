package lower

import (
	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/ir"
)

// linearScan runs s ← a·s + b[t] through a kernel, if that is what the scan n is, and returns its results.
func (l *lowerer) linearScan(n *ir.Node) []*Array {
	r := n.Recurrence()
	if !l.blocked || l.parent != nil || len(r.Carries) > 1 || len(r.StateDims(0)) > 0 || plan.Short(r.Along) {
		return nil
	}
	a, b, ok := affine(r.Steps[0], r.Carries[0], maxInlined)
	if !ok || len(a.Dims) > 0 {
		return nil
	}
	step, along := l.newStep(Kernel, nil), []*ir.Dim{r.Along}
	history, last := l.result(n, 0, r.Along), l.newArray(n.Select(1))
	l.kernel(step, map[ir.Op]string{ir.Scan: "Recur", ir.ReverseScan: "RecurBack"}[n.Op],
		Arg{Kind: Whole, Ref: Ref{Array: history}, Along: along}, l.scalarArg(step, r.Inits[0]), l.scalarArg(step, a),
		Arg{Kind: Whole, Ref: l.packed(step, b, r.Along), Along: along})
	if l.uses[n.Select(1)] > 0 {
		last.Fold, step.Returns = ir.Sum, []*Array{last}
	}
	l.add(step, append(step.Returns, history)...)
	return []*Array{history, last}
}

// affine writes n as a·state + b, where neither depends on the state.
func affine(n, state *ir.Node, depth int) (a, b *ir.Node, ok bool) {
	switch {
	case n == state:
		return n.Num(1), n.Num(0), true
	case !n.Inside(state.Binder):
		return n.Num(0), n, true
	case depth == 0 || n.Op != ir.Add && n.Op != ir.Sub && n.Op != ir.Neg && n.Op != ir.Mul:
		return nil, nil, false
	}
	xa, xb, xOK := affine(n.Args[0], state, depth-1)
	ya, yb, yOK := affine(n.Args[len(n.Args)-1], state, depth-1)
	switch {
	case !xOK || !yOK:
		return nil, nil, false
	case n.Op == ir.Neg:
		return xa.Neg(), xb.Neg(), true
	case n.Op == ir.Mul:
		return xa.Mul(yb).Add(xb.Mul(ya)), xb.Mul(yb), xa.Is(0) || ya.Is(0)
	}
	return ir.Apply(n.Op, xa, ya), ir.Apply(n.Op, xb, yb), true
}
