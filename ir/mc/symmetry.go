package mc

import (
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// A parity says what transposing a matrix does to it: multiplies it by 1, by −1, or, if 0, who knows what.
type parity int

// symmetric reports whether x is symmetric by construction, as a kernel of distances is.
// That spares a check which would transpose the matrix in every gradient.
func symmetric(x Expr, d Dim) bool {
	root, rows, columns := x.in(d.model), d.dim, d.Twin().dim
	parities := map[*ir.Node]parity{}
	diagonal := map[*ir.Node]bool{Identity(d).in(d.model): true}
	mirrors := func(a, b *ir.Node) bool {
		return a.Dims.Has(rows) && !a.Dims.Has(columns) && d.model.expr(a).rename(d, d.Twin()).in(d.model) == b
	}
	for _, n := range ir.Reach(root) {
		rule := n.Op.Rule()
		switch {
		case !n.Dims.Has(rows) && !n.Dims.Has(columns):
			parities[n] = 1
		case n.Op == ir.Sum && !ir.Dims(n.Axes).Has(rows) && !ir.Dims(n.Axes).Has(columns):
			parities[n] = parities[n.Args[0]]
		case rule == nil:
		case n.Op == ir.Mul && slices.ContainsFunc(n.Args, func(a *ir.Node) bool { return diagonal[a] }):
			parities[n], diagonal[n] = 1, true
		case len(n.Args) == 2 && (mirrors(n.Args[0], n.Args[1]) || mirrors(n.Args[1], n.Args[0])):
			if n.Op == ir.Sub {
				parities[n] = -1
			} else if rule.Commutes || n.Op == ir.Eq || n.Op == ir.Min || n.Op == ir.Max {
				parities[n] = 1
			}
		default:
			parities[n] = elementwiseParity(n, parities)
		}
	}
	return parities[root] == 1
}

func elementwiseParity(n *ir.Node, parities map[*ir.Node]parity) parity {
	product, even := parity(1), true
	for _, a := range n.Args {
		product, even = product*parities[a], even && parities[a] == 1
	}
	switch {
	case even:
		return 1
	case n.Op == ir.Square, n.Op == ir.Abs:
		return product * product
	case n.Op == ir.Mul, n.Op == ir.Div, n.Op == ir.Neg:
		return product
	}
	return 0
}
