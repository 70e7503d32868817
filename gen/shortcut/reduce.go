package shortcut

import (
	"github.com/mcgen-dev/mcgen/gen/pin"
	"github.com/mcgen-dev/mcgen/ir"
)

// reduce returns the normal form of n. It has the same value wherever the facts
// hold, but it may read out of range in a branch that is not taken: see guarded.
func (f *facts) reduce(n *ir.Node) *ir.Node { return f.reducer.Rewrite(n) }

// condition reduces "n is not 0".
func (f *facts) condition(n *ir.Node) *ir.Node {
	if !n.Boolean() {
		n = ir.Apply(ir.Ne, n, n.Num(0))
	}
	return f.reduce(n)
}

func not(c *ir.Node) *ir.Node { return ir.Apply(ir.Eq, c, c.Num(0)) }

// within is the condition 0 ≤ i < end.
func within(i, end *ir.Node) *ir.Node {
	return ir.Apply(ir.And, ir.Apply(ir.Le, i.Num(0), i), ir.Apply(ir.Lt, i, end))
}

// lengthOf is the length of a dim as an expression of the parameters, at a state that their priors allow.
func lengthOf(d *ir.Dim) *ir.Node {
	if !d.Resizes() {
		return d.Length()
	}
	size := d.Root().Live
	if size.Op == ir.Where && size.Args[2].Is(0) {
		size = size.Args[1]
	}
	var r *ir.Rewriter
	r = ir.NewRewriter(func(n *ir.Node) *ir.Node {
		if n.Op == ir.Length {
			return lengthOf(n.Axes[0])
		}
		return r.Rebuild(n)
	})
	return r.Rewrite(size)
}

func (f *facts) rewrite(n *ir.Node) *ir.Node {
	switch {
	case n.Static():
		return n
	case n.Op == ir.Length:
		return f.reduce(lengthOf(n.Axes[0]))
	case n.Op == ir.Where && single(n.Args[0]):
		return f.where(f.condition(n.Args[0]), n.Args[1], n.Args[2])
	case (n.Op == ir.Gather || n.Op == ir.Scatter) && !single(n.Args[1]): // its indexes keep their own guards
		return n.WithArgs(f.reduce(n.Args[0]), n.Args[1])
	}
	switch n = f.reducer.Rebuild(n); {
	case !whole(n):
		return n
	case n.Boolean():
		n = f.test(n)
		if holds, known := f.truth[n]; known {
			return truthOf(f.graph, holds)
		}
		return n
	case n.Op == ir.Floor && n.Args[0].Type == ir.Int:
		return n.Args[0]
	case n.Op == ir.Read:
		for _, flag := range []float64{0, 1} {
			if sign, ok := f.sign(linearOf(n).shifted(-flag)); ok && sign == 0 {
				return n.Num(flag)
			}
		}
	}
	return linearOf(n).node(f.graph)
}

func truthOf(g *ir.Graph, holds bool) *ir.Node {
	if holds {
		return g.Const(1)
	}
	return g.Const(0)
}

func (f *facts) where(c, then, otherwise *ir.Node) *ir.Node {
	cases := [2]*facts{f, f}
	switch {
	case c.Is(0):
		return f.reduce(otherwise)
	case c.Op == ir.Const:
		return f.reduce(then)
	case f.worthSplitting(c):
		cases = f.split(c)
	}
	return ir.Apply(ir.Where, c, cases[1].reduce(then), cases[0].reduce(otherwise))
}

func (f *facts) worthSplitting(c *ir.Node) bool {
	_, known := f.truth[c]
	return *f.budget > 0 && !known && c.Boolean() && whole(c.Args[0]) && whole(c.Args[1])
}

// test simplifies a comparison or a logical op whose arguments are reduced.
func (f *facts) test(c *ir.Node) *ir.Node {
	x, y := c.Args[0], c.Args[1]
	if c.Op == ir.And || c.Op == ir.Or || !whole(x) || !whole(y) {
		return c
	}
	if x.Boolean() && y.Is(0) && (c.Op == ir.Eq || c.Op == ir.Ne) {
		return map[ir.Op]*ir.Node{ir.Eq: c, ir.Ne: x}[c.Op]
	}
	// A position that falls back on a spare one is in range just where it does not fall back.
	for _, part := range gap(x, y).parts {
		if choice := part.node; choice.Op == ir.Where && f.worthSplitting(choice.Args[0]) {
			cases := f.split(choice.Args[0])
			if no, yes := cases[0].reduce(c), cases[1].reduce(c); no.Op == ir.Const && yes.Op == ir.Const {
				return [2][2]*ir.Node{{no, choice.Args[0]}, {not(choice.Args[0]), no}}[int(no.Value)][int(yes.Value)]
			}
			break
		}
	}
	return f.compare(c)
}

// compare decides a comparison of integers, or else writes it in the one way that is normal.
func (f *facts) compare(c *ir.Node) *ir.Node {
	if c.Op == ir.Lt || c.Op == ir.Le {
		a := margin(c)
		if holds := f.proves(a); holds || f.proves(a.negated().shifted(-1)) {
			return truthOf(f.graph, holds)
		}
		more, less := a.sides(f.graph)
		return ir.Apply(ir.Le, less, more)
	}
	a := gap(c.Args[0], c.Args[1])
	if sign, ok := f.sign(a); ok {
		return truthOf(f.graph, (sign == 0) == (c.Op == ir.Eq))
	}
	x, y := a.sides(f.graph)
	return ir.Apply(c.Op, x, y)
}

// guarded keeps every read at a single position in range, wherever the facts hold. It
// reports false if one is along a dim that may have no position to fall back on.
func (f *facts) guarded(roots []*ir.Node, safe func(*ir.Node) bool, filled ir.Dims) (_ []*ir.Node, ok bool) {
	ok = true
	var r *ir.Rewriter
	r = ir.NewRewriter(func(n *ir.Node) *ir.Node {
		if safe(n) {
			return n
		}
		if n.Op != ir.Gather && n.Op != ir.Scatter || !single(n.Args[1]) {
			return r.Rebuild(n)
		}
		d, index := n.Axes[0].Root(), n.Args[1]
		length := f.reduce(d.Length())
		proves := func(a linear) bool { return whole(index) && f.proves(a) }
		fits, at := n.Num(1), r.Rewrite(index)
		if !proves(linearOf(index)) {
			fits = ir.Apply(ir.Le, n.Num(0), at)
		}
		if !proves(gap(length, index).shifted(-1)) {
			fits = ir.Apply(ir.And, fits, ir.Apply(ir.Lt, at, pin.Room(d)))
		}
		ok = ok && (fits.Is(1) || d.Resizes() || filled.Has(d) || f.proves(linearOf(length).shifted(-1)))
		return n.WithArgs(r.Rewrite(n.Args[0]), ir.Apply(ir.Where, fits, at, n.Num(0)))
	})
	roots = r.All(roots)
	return roots, ok
}
