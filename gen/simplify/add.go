package simplify

import (
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// A term is one part of a sum.
type term struct {
	node  *ir.Node
	minus bool
}

func isSum(n *ir.Node) bool { return (n.Op == ir.Add || n.Op == ir.Sub) && !n.Static() }

// oldTerms appends the rewritten terms of the old sum n, going through sums that only it uses.
func (s *simplifier) oldTerms(list []term, n *ir.Node, minus bool) []term {
	for i, a := range n.Args {
		sign := minus != (i == 1 && n.Op == ir.Sub)
		if isSum(a) && s.uses[a] == 1 && sameRate(a, n) {
			list = s.oldTerms(list, a, sign)
		} else {
			list = append(list, term{s.Rewrite(a), sign})
		}
	}
	return list
}

// terms appends the terms of the new node n, going through the sums that open allows.
func terms(list []term, t term, open func(*ir.Node) bool) []term {
	switch n := t.node; {
	case n.Op == ir.Neg && !n.Static():
		return terms(list, term{n.Args[0], !t.minus}, open)
	case isSum(n) && open(n):
		list = terms(list, term{n.Args[0], t.minus}, open)
		return terms(list, term{n.Args[1], t.minus != (n.Op == ir.Sub)}, open)
	case n.Is(0):
		return list
	}
	return append(list, t)
}

func (s *simplifier) unshared(n *ir.Node) bool { return !s.shared[n] }

// add sums terms: the rarest first, so that they are added once, outside the loops of the rest.
func (s *simplifier) add(parts []term) *ir.Node {
	zero := parts[0].node.Num(0)
	var flat []term
	for _, t := range parts {
		flat = terms(flat, t, s.unshared)
	}
	flat = s.mergeStacks(s.mergeLookups(s.mergeLike(flat)))
	sum := term{node: zero}
	for _, group := range byRate(flat, func(t term) *ir.Node { return t.node }) {
		// A group with no dim in common with the sum so far is added up apart from it.
		if partial := (term{node: zero}); !group[0].node.Dims.Equal(group[0].node.Dims.With(sum.node.Dims...)) {
			for _, t := range group {
				partial = partial.plus(t)
			}
			group = []term{partial}
		}
		for _, t := range group {
			sum = sum.plus(t)
		}
	}
	if sum.minus {
		return s.mul(zero.Num(-1), sum.node)
	}
	return sum.node
}

func (t term) plus(u term) term {
	if u.node.Op == ir.Const && u.node.Value < 0 {
		u = term{u.node.Neg(), !u.minus}
	}
	switch {
	case t.node.Is(0):
		return u
	case t.minus == u.minus:
		return term{t.node.Add(u.node), t.minus}
	case t.minus:
		return term{node: u.node.Sub(t.node)}
	}
	return term{node: t.node.Sub(u.node)}
}

// mergeLike turns a·x + b·x into (a + b)·x, for factors a and b that are rarer than x.
func (s *simplifier) mergeLike(parts []term) []term {
	type like struct {
		first int
		coefs []term
	}
	likes := map[*ir.Node]*like{}
	var cores []*ir.Node
	var merged []term
	for _, t := range parts {
		outer, core := s.split(t.node)
		if t.node.Static() || len(core) != 1 || core[0].Range.Wild {
			merged = append(merged, t)
			continue
		}
		if likes[core[0]] == nil {
			likes[core[0]], cores = &like{first: len(merged)}, append(cores, core[0])
			merged = append(merged, t)
		}
		likes[core[0]].coefs = append(likes[core[0]].coefs, term{s.product(t.node, outer), t.minus})
	}
	for _, core := range cores {
		if l := likes[core]; len(l.coefs) > 1 {
			merged[l.first] = term{node: s.mul(s.add(l.coefs), core)}
		}
	}
	return slices.DeleteFunc(merged, func(t term) bool { return t.node.Is(0) })
}

// mergeLookups adds up on the groups' table those terms that look rows up through the same index, or do not vary over rows.
func (s *simplifier) mergeLookups(parts []term) []term {
	for i := 0; i < len(parts); i++ {
		lookup, _ := commonLookup([]*ir.Node{parts[i].node})
		if lookup == nil {
			continue
		}
		var tables, rest []term
		for j, t := range parts {
			if _, pair := commonLookup([]*ir.Node{lookup, t.node}); pair != nil && pair[1].Dims.Within(pair[0].Dims) {
				tables = append(tables, term{pair[1], t.minus})
			} else {
				rest = append(rest, t)
				continue
			}
			if j < i {
				i--
			}
		}
		if len(tables) > 1 {
			i = min(i, len(rest))
			parts = slices.Insert(rest, i, term{node: s.add(tables).Gather(lookup.Axes[0], lookup.Args[1])})
		}
	}
	return parts
}

// mergeStacks adds stacks over the same dim part by part.
func (s *simplifier) mergeStacks(parts []term) []term {
	var merged []term
	stacks := map[*ir.Dim][]term{}
	var dims []*ir.Dim
	for _, t := range parts {
		if t.node.Op != ir.Stack || t.node.Static() {
			merged = append(merged, t)
			continue
		}
		d := t.node.Axes[0]
		if stacks[d] == nil {
			dims = append(dims, d)
		}
		stacks[d] = append(stacks[d], t)
	}
	for _, d := range dims {
		sums := make([]*ir.Node, len(stacks[d][0].node.Args))
		for k := range sums {
			var column []term
			for _, t := range stacks[d] {
				column = append(column, term{t.node.Args[k], t.minus})
			}
			sums[k] = s.add(column)
		}
		merged = append(merged, term{node: ir.StackOn(d, sums...)})
	}
	return merged
}
