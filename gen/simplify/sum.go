package simplify

import (
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// sum adds x up over some dims, having taken out whatever does not vary over them.
func (s *simplifier) sum(x *ir.Node, over ir.Dims) *ir.Node {
	if len(over) == 0 || x.Static() {
		return x.Sum(over...)
	}
	if absent := over.Without(x.Dims...); len(absent) > 0 {
		return s.weigh(x.Num(1).Sum(absent...), s.sum(x, over.Without(absent...)))
	}
	if parts := s.expand(x); len(parts) > 1 {
		for i := range parts {
			parts[i].node = s.sum(parts[i].node, over)
		}
		return s.add(parts)
	}
	factors := s.factors(nil, x)
	if inside, outside := partition(factors, func(f *ir.Node) bool { return varies(f, over) }); len(outside) > 0 {
		return s.product(x, s.factors(outside, s.sum(s.product(x, inside), over)))
	}
	if d := firstToSum(factors, over); d != nil {
		return s.sum(s.sum(x, ir.Dims{d}), over.Without(d))
	}
	if x.Op == ir.Weigh {
		if inside, outside := partition(x.Args, func(f *ir.Node) bool { return varies(f, over) }); len(outside) > 0 {
			return s.weigh(outside[0], s.sum(inside[0], over))
		}
	}
	if byGroup := s.sumByGroup(x, over); byGroup != nil {
		return byGroup
	}
	return x.Sum(over...)
}

// expand lists the terms of x, multiplying out a sum that only x uses if its other factor is data or rarer.
func (s *simplifier) expand(x *ir.Node) []term {
	if (x.Op == ir.Mul || x.Op == ir.Weigh) && !s.shared[x] {
		for i, inner := range x.Args {
			weight := x.Args[1-i]
			if !weight.Static() || inner.Static() || rarer(inner, x) {
				continue
			}
			parts := terms(nil, term{node: inner}, s.unshared)
			for k := range parts {
				parts[k].node = s.apply(x.Op, weight, parts[k].node)
			}
			return parts
		}
	}
	return terms(nil, term{node: x}, s.unshared)
}

// firstToSum picks, among several dims, one that some factor lacks, and best one that only data varies over.
func firstToSum(factors []*ir.Node, over ir.Dims) *ir.Dim {
	if len(over) < 2 {
		return nil
	}
	var pick *ir.Dim
	for _, d := range over {
		with, without := partition(factors, func(f *ir.Node) bool { return f.Dims.Has(d) })
		if len(without) > 0 && (pick == nil || !slices.ContainsFunc(with, func(f *ir.Node) bool { return !f.Static() })) {
			pick = d
		}
	}
	return pick
}

// sumByGroup turns Σᵢ w[i]·a[g[i]], for data w, into Σⱼ W[j]·a[j], where W adds w up by group.
func (s *simplifier) sumByGroup(x *ir.Node, over ir.Dims) *ir.Node {
	weight, lookup := x.Num(1), x
	if x.Op == ir.Mul || x.Op == ir.Weigh {
		data, rest := partition(x.Args, (*ir.Node).Static)
		if len(data) != 1 {
			return nil
		}
		weight, lookup = data[0], rest[0]
	}
	if !isLookup(lookup) {
		return nil
	}
	table, groups, index := lookup.Args[0], lookup.Axes[0], lookup.Args[1]
	// Weights of both signs could cancel, and hide an entry that is not finite.
	if !index.Dims.Within(over) || index.Dims.Has(groups) || weight.Dims.Has(groups) || table.Range.Wild && weight.Range.Lo < 0 && weight.Type != ir.Int {
		return nil
	}
	return s.sum(s.weigh(weight.Scatter(groups, index, index.Dims...), table), over.Without(index.Dims...).With(groups))
}

// scatter takes out the factors of x that are the same for all the rows that land together.
func (s *simplifier) scatter(x *ir.Node, into *ir.Dim, index *ir.Node, over ir.Dims) *ir.Node {
	if x.Static() {
		return x.Scatter(into, index, over...)
	}
	if size, fixed := into.Fixed(); fixed && size <= maxStack && index.Op == ir.Const && index.Value >= 0 && index.Value < float64(size) {
		parts := slices.Repeat([]*ir.Node{x.Num(0)}, size)
		parts[int(index.Value)] = s.sum(x, over)
		return ir.StackOn(into, parts...)
	}
	inside, outside := partition(s.factors(nil, x), func(f *ir.Node) bool { return varies(f, over) || f.MayBlowUp() })
	if len(outside) > 0 {
		return s.product(x, s.factors(outside, s.scatter(s.product(x, inside), into, index, over)))
	}
	if x.Op == ir.Mul && !s.shared[x] {
		for i, f := range x.Args {
			if isLookup(f) && f.Axes[0] == into && f.Args[1] == index && !varies(f.Args[0], over) {
				return s.weigh(f.Args[0], s.scatter(x.Args[1-i], into, index, over))
			}
		}
	}
	return x.Scatter(into, index, over...)
}

// maxStack is the largest dim whose elements are worth handling one by one.
const maxStack = 16

// gather leaves outside the factors that are plain numbers along d.
func (s *simplifier) gather(x *ir.Node, d *ir.Dim, index *ir.Node) *ir.Node {
	inside, outside := partition(s.factors(nil, x), func(f *ir.Node) bool { return f.Dims.Has(d) })
	if len(outside) == 0 || len(inside) == 0 || rowsIntoGroups(index) {
		return x.Gather(d, index)
	}
	return s.product(x, s.factors(outside, s.product(x, inside).Gather(d, index)))
}

// rowsIntoGroups reports whether index is data that sends many rows to each of a few groups, as an index is meant to.
func rowsIntoGroups(index *ir.Node) bool {
	if index.Stage == ir.Discrete { // latent labels
		return len(index.Dims) > 0 && !slices.ContainsFunc(index.Dims, (*ir.Dim).Resizes) &&
			slices.ContainsFunc(ir.Reach(index), func(n *ir.Node) bool { return n.Op == ir.Read && !n.Static() && n.Dims.Equal(index.Dims) })
	}
	if index.Op == ir.TakeRows {
		return rowsIntoGroups(index.Args[1])
	}
	if index.Op == ir.Gather && len(index.Dims) > 0 {
		return rowsIntoGroups(index.Args[0])
	}
	return index.Op == ir.Read && index.Input.Into != nil && len(index.Dims) > 0 && !index.Dims.Has(index.Input.Into)
}

// isLookup reports whether n reads, for each row, its group's entry of a table that has no rows.
func isLookup(n *ir.Node) bool {
	return n.Op == ir.Gather && !n.Static() && len(n.Open) == 0 && n.Args[1].Stage <= ir.Discrete &&
		rowsIntoGroups(n.Args[1]) && !varies(n.Args[0], n.Args[1].Dims)
}

// commonLookup finds a lookup among nodes such that each of the others goes
// through the same index or has neither rows nor groups. It returns their tables.
func commonLookup(nodes []*ir.Node) (lookup *ir.Node, tables []*ir.Node) {
	i := slices.IndexFunc(nodes, isLookup)
	if i < 0 {
		return nil, nil
	}
	lookup = nodes[i]
	groups, index := lookup.Axes[0], lookup.Args[1]
	for _, n := range nodes {
		switch {
		case n.Op == ir.Gather && n.Axes[0] == groups && n.Args[1] == index && !varies(n.Args[0], index.Dims):
			n = n.Args[0]
		case varies(n, index.Dims.With(groups)):
			return nil, nil
		}
		if len(n.Open) > 0 {
			return nil, nil
		}
		tables = append(tables, n)
	}
	return lookup, tables
}
