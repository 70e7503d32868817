// Package simplify rewrites expressions so that each piece of work is done over
// as few dims, and as rarely, as it can be: Σ (r/σ)² becomes σ⁻²·Σ r², and
// exp(a[i]) becomes exp(a)[i]. Results change only by rounding.
//
// What depends on data alone is left as the user wrote it, and is computed once.
package simplify

import (
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// Run returns a simpler form of each root.
func Run(roots []*ir.Node) []*ir.Node {
	s := &simplifier{uses: ir.Uses(roots...), shared: map[*ir.Node]bool{}}
	s.Rewriter = ir.NewRewriter(s.rewrite)
	return s.All(roots)
}

// A simplifier's methods build a node from arguments that are already simple.
type simplifier struct {
	*ir.Rewriter
	uses   map[*ir.Node]int  // of the old nodes
	shared map[*ir.Node]bool // new nodes with several users, which it would not pay to take apart
}

func (s *simplifier) rewrite(n *ir.Node) *ir.Node {
	if n.Static() {
		return n
	}
	var result *ir.Node
	switch {
	case n.Op == ir.Add || n.Op == ir.Sub:
		result = s.add(s.oldTerms(nil, n, false))
	case n.Op.Rule() != nil:
		result = s.apply(n.Op, s.All(n.Args)...)
	case n.Op == ir.Sum:
		result = s.sum(s.Rewrite(n.Args[0]), n.Axes)
	case n.Op == ir.Scatter:
		result = s.scatter(s.Rewrite(n.Args[0]), n.Axes[0], s.Rewrite(n.Args[1]), n.Axes[1:])
	case n.Op == ir.Gather:
		result = s.gather(s.Rewrite(n.Args[0]), n.Axes[0], s.Rewrite(n.Args[1]))
	default:
		result = s.Rebuild(n)
	}
	if s.uses[n] > 1 {
		s.share(result)
	}
	return result
}

// share marks n, and what is left of it once its outer factors are taken off.
func (s *simplifier) share(n *ir.Node) {
	s.shared[n] = true
	for _, f := range s.factors(nil, n) {
		s.shared[f] = true
	}
}

// apply builds an elementwise op.
func (s *simplifier) apply(op ir.Op, args ...*ir.Node) *ir.Node {
	if !slices.ContainsFunc(args, func(a *ir.Node) bool { return !a.Static() }) {
		return ir.Apply(op, args...)
	}
	x, y := args[0], args[len(args)-1]
	switch op {
	case ir.Add, ir.Sub:
		return s.add([]term{{node: x}, {node: y, minus: op == ir.Sub}})
	case ir.Mul:
		return s.mul(x, y)
	case ir.Neg:
		return s.mul(x.Num(-1), x)
	case ir.Div:
		if x.Type != ir.Int || y.Type != ir.Int { // a ratio of counts must stay exact
			return s.mul(x, s.inverse(y))
		}
	case ir.WeighDiv:
		return s.weigh(x, s.inverse(y))
	case ir.Weigh:
		return s.weigh(x, y)
	}
	if simpler := s.identity(op, args); simpler != nil {
		return simpler
	}
	return s.plain(op, args...)
}

// plain builds an op as it is, but on the groups' table if its arguments only look rows up in one.
func (s *simplifier) plain(op ir.Op, args ...*ir.Node) *ir.Node {
	if lookup, tables := commonLookup(args); lookup != nil {
		return s.apply(op, tables...).Gather(lookup.Axes[0], lookup.Args[1])
	}
	n := ir.Apply(op, args...)
	if n.Boolean() && n.Range.Lo == 1 && !n.Static() {
		return n.Num(1)
	}
	return n
}

// rarer reports whether x is computed less often than n, of which it is a part.
func rarer(x, n *ir.Node) bool {
	return x.Op == ir.Const || len(x.Dims) < len(n.Dims) || len(x.Open) < len(n.Open)
}

// sameRate reports whether x and y are computed in the same loops.
func sameRate(x, y *ir.Node) bool { return x.Dims.Equal(y.Dims) && len(x.Open) == len(y.Open) }

// byRate sorts nodes into groups that are computed in the same loops, the
// rarest first. Within a group, numbers come first and then data.
func byRate[T any](items []T, node func(T) *ir.Node) [][]T {
	rank := func(item T) []int {
		n := node(item)
		switch {
		case n.Op == ir.Const:
			return []int{0, 0, 0}
		case n.Static():
			return []int{0, len(n.Dims), 1}
		}
		return []int{len(n.Open), len(n.Dims), 2}
	}
	items = slices.Clone(items)
	slices.SortStableFunc(items, func(a, b T) int { return slices.Compare(rank(a), rank(b)) })
	var groups [][]T
	for _, item := range items {
		if i := slices.IndexFunc(groups, func(group []T) bool { return sameRate(node(group[0]), node(item)) }); i >= 0 {
			groups[i] = append(groups[i], item)
		} else {
			groups = append(groups, []T{item})
		}
	}
	return groups
}

func itself(n *ir.Node) *ir.Node { return n }

func varies(n *ir.Node, over ir.Dims) bool { return len(n.Dims.Shared(over...)) > 0 }

// partition splits nodes by a test.
func partition(nodes []*ir.Node, test func(*ir.Node) bool) (yes, no []*ir.Node) {
	for _, n := range nodes {
		if test(n) {
			yes = append(yes, n)
		} else {
			no = append(no, n)
		}
	}
	return yes, no
}
