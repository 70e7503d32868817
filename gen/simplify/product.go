package simplify

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/mcgen-dev/mcgen/ir"
)

// factors appends the factors of n that are computed at different rates. A
// product of two things at n's own rate stays whole, as others may share it.
func (s *simplifier) factors(list []*ir.Node, n *ir.Node) []*ir.Node {
	switch {
	case n.Static() && (n.Op != ir.Neg || n.Args[0].Op != ir.CountRows):
	case n.Op == ir.Neg:
		return s.factors(append(list, n.Num(-1)), n.Args[0])
	case n.Op == ir.Mul && (rarer(n.Args[0], n) || rarer(n.Args[1], n)):
		return s.factors(s.factors(list, n.Args[0]), n.Args[1])
	}
	return append(list, n)
}

// split separates n into the factors at its own rate, and the rest.
func (s *simplifier) split(n *ir.Node) (outer, core []*ir.Node) {
	return partition(s.factors(nil, n), func(f *ir.Node) bool { return rarer(f, n) })
}

func (s *simplifier) mul(x, y *ir.Node) *ir.Node {
	return s.product(x, s.factors(s.factors(nil, x), y))
}

// product multiplies factors, those at the same rate first, in the graph of like.
// A constant factor ends up outermost, where the next product can take it.
func (s *simplifier) product(like *ir.Node, factors []*ir.Node) *ir.Node {
	constant, all := like.Num(1), ir.Dims{}
	var rest []*ir.Node
	for _, f := range factors {
		if all = all.With(f.Dims...); f.Op == ir.Const {
			constant = tidy(constant, f)
		} else {
			rest = append(rest, f)
		}
	}
	// Groups join an outer factor for as long as that stays smaller than the whole.
	outer, core := like.Num(1), like.Num(1)
	groups := byRate(rest, itself)
	for i, group := range groups {
		p := s.productAtOneRate(like, group)
		if i < len(groups)-1 && (len(outer.Dims.With(p.Dims...)) < len(all) || outsideLoopOf(p, groups[len(groups)-1][0])) {
			outer = s.times(outer, p)
		} else {
			core = s.times(core, p)
		}
	}
	if outer.Is(1) {
		return s.times(constant, core)
	}
	return s.times(s.times(constant, outer), core)
}

// tidy multiplies two constants. If the product is a rounding error away from a
// short decimal, it is that decimal, so that generated code shows 0.005 for 0.5·0.1².
func tidy(a, b *ir.Node) *ir.Node {
	product := a.Mul(b)
	if math.Abs(a.Value) == 1 || math.Abs(b.Value) == 1 {
		return product
	}
	short, err := strconv.ParseFloat(strconv.FormatFloat(product.Value, 'g', 6, 64), 64)
	if err == nil && math.Abs(short-product.Value) <= 0x1p-51*math.Abs(short) {
		return a.Num(short)
	}
	return product
}

func outsideLoopOf(x, y *ir.Node) bool { return len(x.Open) < len(y.Open) }

// overRepeats writes a column of integers times its rows' repeats as its sum over them, or returns nil.
// Where no rows merge, that is the column itself, so a gradient has one less to read.
func overRepeats(count, column *ir.Node) *ir.Node {
	if count.Op != ir.CountRows || column.Op != ir.TakeRows || column.Args[0] != count.Args[0] || column.Type != ir.Int {
		return nil
	}
	return column.Graph().Make(ir.Form{Op: ir.AddRows, Args: column.Args, Axes: column.Axes})
}

// times is x·y, moved onto the groups' table if both only look rows up in one.
func (s *simplifier) times(x, y *ir.Node) *ir.Node {
	if total := cmp.Or(overRepeats(x, y), overRepeats(y, x)); total != nil {
		return total
	}
	if x.Op == ir.Const || y.Op == ir.Const || x.Static() && y.Static() {
		return x.Mul(y)
	}
	return s.plain(ir.Mul, x, y)
}

func (s *simplifier) productAtOneRate(like *ir.Node, factors []*ir.Node) *ir.Node {
	// Two columns of data, one of them inside a product that nothing else needs, are multiplied once.
	if len(factors) == 2 && factors[0].Static() && !s.shared[factors[1]] {
		if inner := factors[1]; !inner.Static() && inner.Op == ir.Mul {
			data, rest := partition(inner.Args, (*ir.Node).Static)
			factors = slices.Concat(factors[:1], data, rest)
		}
	}
	p := like.Num(1)
	for _, f := range factors {
		switch {
		case p == f && !f.Static():
			p = s.apply(ir.Square, f)
		case cancels(p, f), cancels(f, p):
			p = like.Num(1)
		default:
			p = s.times(p, f)
		}
	}
	return p
}

func isInverse(n *ir.Node) bool { return n.Op == ir.Div && n.Args[0].Is(1) }

func cancels(x, y *ir.Node) bool { return isInverse(y) && y.Args[1] == x && !y.Range.Wild }

// inverse is 1/x. Every division goes through it, so that each divisor is divided by once.
func (s *simplifier) inverse(x *ir.Node) *ir.Node {
	if x.Static() {
		return x.Inverse()
	}
	if isInverse(x) {
		return x.Args[1]
	}
	if factors := s.factors(nil, x); len(factors) > 1 {
		return s.product(x, s.mapped(factors, s.inverse))
	}
	if lookup, tables := commonLookup([]*ir.Node{x}); lookup != nil {
		return s.inverse(tables[0]).Gather(lookup.Axes[0], lookup.Args[1])
	}
	return x.Inverse()
}

// mapped applies f to each factor, and returns the factors of the results.
func (s *simplifier) mapped(factors []*ir.Node, f func(*ir.Node) *ir.Node) []*ir.Node {
	var results []*ir.Node
	for _, factor := range factors {
		results = s.factors(results, f(factor))
	}
	return results
}

// weigh is a product in which 0 annihilates anything. It is an ordinary one if
// neither factor can be 0 while the other blows up.
func (s *simplifier) weigh(x, y *ir.Node) *ir.Node {
	safe := func(zero, other *ir.Node) bool {
		// An index that is guarded by a test must be 0, not NaN, even at a point that is NaN itself.
		guarded := zero.Boolean() && other.Type == ir.Int && !other.Static() && !other.Boolean()
		return zero.Range.NonZero() && !zero.Grows || !other.MayBlowUp() && !guarded
	}
	if safe(x, y) && safe(y, x) || x.Op == ir.Const && !math.IsInf(x.Value, 0) {
		return s.mul(x, y)
	}
	whole := ir.Apply(ir.Weigh, x, y)
	if whole.Op != ir.Weigh || whole.Static() {
		return whole
	}
	var outer []*ir.Node
	cores := make([]*ir.Node, 2)
	for i, side := range []*ir.Node{x, y} {
		tame, rest := partition(s.factors(nil, side), func(f *ir.Node) bool {
			return rarer(f, whole) && !f.MayBlowUp() && (f.Range.NonZero() || !whole.MayBlowUp())
		})
		outer, cores[i] = append(outer, tame...), s.product(x, rest)
	}
	if len(outer) == 0 {
		return s.plain(ir.Weigh, x, y)
	}
	return s.product(x, s.factors(outer, s.weigh(cores[0], cores[1])))
}
