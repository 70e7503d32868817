// Package count rewrites a sum over the rows of the data that lie on one side of a
// threshold, Σ w·[t < s], as a search among rows that are sorted when the data is bound.
package count

import "github.com/mcgen-dev/mcgen/ir"

// Run returns the roots with such sums rewritten.
func Run(roots []*ir.Node) []*ir.Node {
	var r *ir.Rewriter
	r = ir.NewRewriter(func(n *ir.Node) *ir.Node {
		if n.Static() {
			return n
		}
		if n = r.Rebuild(n); n.Op != ir.Sum {
			return n
		}
		for _, rows := range n.Axes {
			if found := search(n.Args[0], rows); found != nil {
				return found.Sum(ir.Dims(n.Axes).Without(rows)...)
			}
		}
		return n
	})
	return r.All(roots)
}

// search returns the sum of x over rows as a search, or nil if it is not one.
func search(x *ir.Node, rows *ir.Dim) *ir.Node {
	column := func(n *ir.Node) bool { return n.Static() && n.Dims.Equal(ir.SetOf(rows)) }
	var weights []*ir.Node
	for i := 0; (x.Op == ir.Mul || x.Op == ir.Weigh) && i < 2 && weights == nil; i++ {
		if w := x.Args[i]; column(w) && !w.MayBlowUp() {
			weights, x = []*ir.Node{w}, x.Args[1-i]
		}
	}
	if _, fixed := rows.Fixed(); fixed || rows.Resizes() || x.Op != ir.Lt && x.Op != ir.Le {
		return nil
	}
	keys, threshold := x.Args[0], x.Args[1]
	if column(threshold) { // s < t is −t < −s
		keys, threshold = threshold.Neg(), keys.Neg()
	}
	if !column(keys) || threshold.Dims.Has(rows) {
		return nil
	}
	g, op := x.Graph(), map[ir.Op]ir.Op{ir.Lt: ir.Below, ir.Le: ir.UpTo}[x.Op]
	table := g.Make(ir.Form{Op: ir.SortRows, Args: append([]*ir.Node{keys}, weights...), Axes: []*ir.Dim{rows}})
	if keys.Name != "" {
		table.Named("sorted_" + keys.Name)
	}
	return g.Make(ir.Form{Op: op, Args: []*ir.Node{table, threshold}})
}
