package shrink

import (
	"slices"

	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/ir"
)

// Collapse rewrites Σ w·(Σⱼ cⱼ(θ, key(row))·xⱼ(row))². For each key, the columns x
// give way to the R factor of their QR decomposition, which has the same sums of squares.
func Collapse(p *plan.Plan) {
	rewrite(p, func(sums []rowSum) map[*ir.Node]func(*ir.Rewriter) *ir.Node {
		chosen := map[*ir.Node]func(*ir.Rewriter) *ir.Node{}
		for _, sum := range sums {
			if rebuild := collapse(p, sum); rebuild != nil {
				chosen[sum.node] = rebuild
			}
		}
		return chosen
	})
}

// A part is Σ coefficient·column over some inner dims. The column is data, or nil for a column of ones.
type part struct {
	coefficient, column *ir.Node
	inner               ir.Dims
}

// maxParts bounds the work of multiplying a residual out.
const maxParts = 1000

func collapse(p *plan.Plan, sum rowSum) func(*ir.Rewriter) *ir.Node {
	residual, scale := splitSquare(sum.body, sum.rows)
	solve := squaredSolve(sum)
	if solve != nil {
		residual, scale = solve.Args[1], solve.Num(1)
	}
	if residual == nil || sum.weight != nil && (sum.weight.Range.Lo < 0 || len(sum.weight.Dims) > 1) {
		return nil
	}
	budget := maxParts
	parts := linear(residual, sum.rows, &budget)
	var columns []*ir.Node
	coefficients := []*ir.Node{scale}
	for _, part := range parts {
		if coefficients = append(coefficients, part.coefficient); part.column != nil && !slices.Contains(columns, part.column) {
			columns = append(columns, part.column)
		}
	}
	if len(columns) == 0 || slices.ContainsFunc(columns, func(c *ir.Node) bool { return p.Order.Lead(c.Dims) != sum.rows }) {
		return nil
	}
	form := ir.Form{Op: ir.CollapseRows, Args: keysOf(sum.rows, coefficients...), Axes: []*ir.Dim{sum.rows}}
	if form.Slot = len(form.Args); sum.weight != nil {
		form.Args, form.Binder = append(form.Args, sum.weight), 1
	}
	form.Args = append(form.Args, columns...)
	t := newTable(p, form, sum.term)

	return func(outer *ir.Rewriter) *ir.Node {
		moved, collapsed := t.onto(outer), residual.Num(0)
		for _, part := range parts {
			column := t.apply(ir.CollapsedOnes).Named(sum.term + "_ones")
			if part.column != nil {
				column = t.column(slices.Index(columns, part.column), part.column)
			}
			collapsed = collapsed.Add(moved.Rewrite(part.coefficient).Mul(column).Sum(part.inner...))
		}
		if solve != nil {
			white := ir.Solve(ir.SolveLower, solve.Shapes[0][0], outer.Rewrite(solve.Args[0]), collapsed)
			return t.sum(sum, ir.Apply(ir.Square, white).Sum(sum.body.Axes...))
		}
		return t.sum(sum, moved.Rewrite(scale).Mul(ir.Apply(ir.Square, collapsed.Named(sum.term+"_residual"))))
	}
}

func (t table) column(j int, old *ir.Node) *ir.Node {
	axes := append([]*ir.Dim{t.from, t.to}, old.Dims.Without(t.from)...)
	return old.Graph().Make(ir.Form{Op: ir.CollapsedColumn, Args: []*ir.Node{t.node}, Axes: axes, Slot: j}).Named(t.nameOf(old))
}

// squaredSolve returns the call if the sum's body is Σ (L⁻¹·b)² with one L for all rows, as under
// a multivariate normal. That is linear in b, so it is b whose columns are collapsed.
func squaredSolve(sum rowSum) *ir.Node {
	x := sum.body
	for _, op := range []ir.Op{ir.Sum, ir.Square, ir.Select} {
		if x.Op != op {
			return nil
		}
		x = x.Args[0]
	}
	if x.Op != ir.SolveLower || x.Args[0].Dims.Has(sum.rows) || x.Shapes[0][0] == sum.rows {
		return nil
	}
	return x
}

// splitSquare reads x as scale·residual², or returns nil.
func splitSquare(x *ir.Node, rows *ir.Dim) (residual, scale *ir.Node) {
	if x.Op == ir.Square {
		return x.Args[0], x.Num(1)
	}
	if x.Op == ir.Mul {
		for i, factor := range x.Args {
			if factor.Op == ir.Square && factor.Dims.Has(rows) && !factor.Static() {
				return factor.Args[0], x.Args[1-i]
			}
		}
	}
	return nil, nil
}

// linear writes x as a sum of parts. What it cannot take apart is a coefficient, whose data become keys.
func linear(x *ir.Node, rows *ir.Dim, budget *int) []part {
	whole := []part{{coefficient: x}}
	if *budget--; !x.Dims.Has(rows) {
		return whole
	}
	switch {
	case x.Static():
		return []part{{coefficient: x.Num(1), column: x}}
	case *budget < 0:
	case x.Op == ir.Add:
		return slices.Concat(linear(x.Args[0], rows, budget), linear(x.Args[1], rows, budget))
	case x.Op == ir.Sub:
		return slices.Concat(linear(x.Args[0], rows, budget), scaled(linear(x.Args[1], rows, budget), part{coefficient: x.Num(-1)}))
	case x.Op == ir.Neg:
		return scaled(linear(x.Args[0], rows, budget), part{coefficient: x.Num(-1)})
	case x.Op == ir.Sum:
		parts := linear(x.Args[0], rows, budget)
		for i := range parts {
			if len(parts[i].inner.Shared(x.Axes...)) > 0 {
				return whole
			}
			parts[i].inner = parts[i].inner.With(x.Axes...)
		}
		return parts
	case x.Op == ir.Mul:
		if parts := product(linear(x.Args[0], rows, budget), linear(x.Args[1], rows, budget), x); parts != nil {
			return parts
		}
	}
	return whole
}

// product multiplies out two sums, if one has a single part and no sum would capture a dim of x.
func product(a, b []part, x *ir.Node) []part {
	if slices.ContainsFunc(slices.Concat(a, b), func(p part) bool { return len(p.inner.Shared(x.Dims...)) > 0 }) {
		return nil
	}
	switch {
	case len(b) == 1 && len(b[0].inner) == 0:
		return scaled(a, b[0])
	case len(a) == 1 && len(a[0].inner) == 0:
		return scaled(b, a[0])
	}
	return nil
}

func scaled(parts []part, by part) []part {
	for i, p := range parts {
		parts[i].coefficient = p.coefficient.Mul(by.coefficient)
		switch {
		case p.column == nil:
			parts[i].column = by.column
		case by.column != nil:
			parts[i].column = p.column.Mul(by.column)
		}
	}
	return parts
}
