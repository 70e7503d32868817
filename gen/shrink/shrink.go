// Package shrink finds the sums over rows that a shorter table would give
// exactly, and points them at one. Whether the table is in fact shorter is
// decided when data is bound, by runtime/shrink; the loop is the same either way.
package shrink

import (
	"slices"

	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/ir"
)

// A rowSum is Σ weight·body over rows, where the weight is data, and the body
// reads each row only through data.
type rowSum struct {
	node, weight, body *ir.Node // weight may be nil
	op                 ir.Op    // that applies the weight
	rows               *ir.Dim
	term               string
}

// rewrite replaces, in the unconstrained densities, each sum that choose maps to a way of rebuilding it.
func rewrite(p *plan.Plan, choose func(sums []rowSum) map[*ir.Node]func(*ir.Rewriter) *ir.Node) {
	for _, program := range p.Programs {
		if program.Kind != plan.LogProbGrad && program.Kind != plan.LogProbGradIn {
			continue
		}
		chosen := choose(findSums(p, program))
		var r *ir.Rewriter
		r = ir.NewRewriter(func(n *ir.Node) *ir.Node {
			if rebuild := chosen[n]; rebuild != nil {
				return rebuild(r)
			}
			return r.Rebuild(n)
		})
		program.Rewrite(r.All)
	}
}

func findSums(p *plan.Plan, program *plan.Program) []rowSum {
	var sums []rowSum
	seen := map[*ir.Node]bool{}
	for _, t := range program.Terms {
		fresh := ir.Walk([]*ir.Node{t.Node, t.Faults}, func(n *ir.Node) []*ir.Node {
			if seen[n] || n.Static() {
				return nil
			}
			return n.Args
		})
		for _, n := range fresh {
			if sum, ok := asRowSum(p, n); ok && !seen[n] {
				sum.term = t.Name
				sums = append(sums, sum)
			}
			seen[n] = true
		}
	}
	return sums
}

func asRowSum(p *plan.Plan, n *ir.Node) (rowSum, bool) {
	if n.Op != ir.Sum || n.Static() || len(n.Open) > 0 {
		return rowSum{}, false
	}
	x := n.Args[0]
	sum := rowSum{node: n, body: x, op: ir.Mul, rows: p.Order.Lead(x.Dims)}
	if x.Op == ir.Mul || x.Op == ir.Weigh {
		for i, factor := range x.Args {
			if factor.Static() && factor.Dims.Has(sum.rows) {
				sum.weight, sum.body, sum.op = factor, x.Args[1-i], x.Op
			}
		}
	}
	if _, fixed := sum.rows.Fixed(); fixed || sum.rows.Resizes() || sum.rows.Of != nil || !slices.Contains(n.Axes, sum.rows) || p.Shrunk(sum.rows) || !sum.body.Dims.Has(sum.rows) {
		return rowSum{}, false
	}
	read := []*ir.Node{x}
	if solve := squaredSolve(sum); solve != nil {
		read = solve.Args
		if sum.weight != nil {
			read = append(slices.Clip(read), sum.weight)
		}
	}
	return sum, !slices.ContainsFunc(rowNodes(sum.rows, read...), func(part *ir.Node) bool {
		if part.Static() {
			return part.Op == ir.Position || p.Order.Lead(part.Dims) != sum.rows
		}
		return part.Op == ir.Read || part.Op == ir.Select || slices.Contains(part.Axes, sum.rows)
	})
}

// rowNodes returns the nodes under roots that vary over rows, down to the first that are data.
func rowNodes(rows *ir.Dim, roots ...*ir.Node) []*ir.Node {
	nodes := ir.Walk(roots, func(n *ir.Node) []*ir.Node {
		if n.Static() || !n.Dims.Has(rows) {
			return nil
		}
		return n.Args
	})
	return slices.DeleteFunc(nodes, func(n *ir.Node) bool { return !n.Dims.Has(rows) })
}

// keysOf returns the columns of data that roots read.
func keysOf(rows *ir.Dim, roots ...*ir.Node) []*ir.Node {
	keys := slices.DeleteFunc(rowNodes(rows, roots...), func(n *ir.Node) bool { return !n.Static() })
	slices.SortFunc(keys, func(a, b *ir.Node) int { return a.ID - b.ID })
	return keys
}

// A table is the shorter form of some rows.
type table struct {
	node     *ir.Node
	from, to *ir.Dim
}

func newTable(p *plan.Plan, form ir.Form, term string) table {
	g := p.Model.Graph
	node := g.Make(form).Named(term + "_rows")
	return table{node, form.Axes[0], p.Shrink(node, term)}
}

// apply applies one of the ops that read a table.
func (t table) apply(op ir.Op, args ...*ir.Node) *ir.Node {
	return t.node.Graph().Make(ir.Form{Op: op, Args: append([]*ir.Node{t.node}, args...), Axes: []*ir.Dim{t.from, t.to}})
}

// onto returns a rewriter that moves row-wise expressions to the table's rows, and leaves all else to outer.
func (t table) onto(outer *ir.Rewriter) *ir.Rewriter {
	var r *ir.Rewriter
	r = ir.NewRewriter(func(n *ir.Node) *ir.Node {
		switch {
		case !n.Dims.Has(t.from):
			return outer.Rewrite(n)
		case n.Static():
			return t.apply(ir.TakeRows, n).Named(t.nameOf(n))
		}
		return r.Rebuild(n)
	})
	return r
}

func (t table) nameOf(column *ir.Node) string {
	if column.Name == "" {
		return ""
	}
	return column.Name + "_kept"
}

// sum adds x up as the old sum did, but over the table's rows.
func (t table) sum(old rowSum, x *ir.Node) *ir.Node {
	return x.Sum(ir.Dims(old.node.Axes).Without(t.from).With(t.to)...)
}
