package shrink

import (
	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/ir"
)

// Merge rewrites Σ w(row)·f(θ, key(row)) as a sum over the distinct keys, with their weights added up.
func Merge(p *plan.Plan) {
	rewrite(p, func(sums []rowSum) map[*ir.Node]func(*ir.Rewriter) *ir.Node {
		chosen := map[*ir.Node]func(*ir.Rewriter) *ir.Node{}
		for _, cluster := range clusters(sums) {
			var bodies []*ir.Node
			for _, sum := range cluster {
				bodies = append(bodies, sum.body)
			}
			first := cluster[0]
			if !worthMerging(first.rows, bodies) {
				continue
			}
			t := newTable(p, ir.Form{Op: ir.MergeRows, Args: keysOf(first.rows, bodies...), Axes: []*ir.Dim{first.rows}}, first.term)
			for _, sum := range cluster {
				chosen[sum.node] = func(outer *ir.Rewriter) *ir.Node {
					weight := t.apply(ir.CountRows).Named(sum.term + "_repeats")
					if sum.weight != nil {
						weight = t.apply(ir.AddRows, sum.weight)
					}
					return t.sum(sum, ir.Apply(sum.op, weight, t.onto(outer).Rewrite(sum.body)))
				}
			}
		}
		return chosen
	})
}

// worthMerging reports whether the bodies call a function on each row. Where they
// only add and multiply, the weights would cost too much on data without repeats.
func worthMerging(rows *ir.Dim, bodies []*ir.Node) bool {
	for _, n := range rowNodes(rows, bodies...) {
		if _, operator := n.Op.Precedence(); !n.Static() && n.Op.Rule() != nil && !operator && n.Op != ir.Square {
			return true
		}
	}
	return false
}

// clusters groups the sums that share work on each row, so that they still do afterwards.
func clusters(sums []rowSum) [][]rowSum {
	leader := make([]int, len(sums))
	find := func(i int) int {
		for leader[i] != i {
			i = leader[i]
		}
		return i
	}
	type work struct {
		node *ir.Node
		rows *ir.Dim
	}
	owner := map[work]int{}
	for i, sum := range sums {
		leader[i] = i
		for _, n := range rowNodes(sum.rows, sum.body) {
			if first, ok := owner[work{n, sum.rows}]; ok && !n.Static() {
				a, b := find(first), find(i)
				leader[max(a, b)] = min(a, b)
			} else {
				owner[work{n, sum.rows}] = i
			}
		}
	}
	var groups [][]rowSum
	place := map[int]int{}
	for i, sum := range sums {
		if find(i) == i {
			place[i], groups = len(groups), append(groups, nil)
		}
		groups[place[find(i)]] = append(groups[place[find(i)]], sum)
	}
	return groups
}
