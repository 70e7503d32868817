package simplify

import (
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

func nonNegative(n *ir.Node) bool { return n.Range.Lo >= 0 }

// identity returns a cheaper or more accurate form of op(args…), or nil.
func (s *simplifier) identity(op ir.Op, args []*ir.Node) *ir.Node {
	x, last := args[0], args[len(args)-1]
	switch {
	case op == ir.Log:
		return s.log(x)
	case op == ir.Square:
		return s.square(x)
	case op == ir.Pow:
		return s.pow(x, last)
	case op == ir.Exp && x.Op == ir.Log && nonNegative(x.Args[0]):
		return x.Args[0]
	case op == ir.Log1p && x.Op == ir.Neg && x.Args[0].Op == ir.Logistic:
		return s.logLogistic(s.apply(ir.Neg, x.Args[0].Args[0]))
	case op == ir.Abs && nonNegative(x):
		return x
	case op == ir.Abs:
		if factors := s.factors(nil, x); len(factors) > 1 {
			return s.product(x, s.mapped(factors, func(f *ir.Node) *ir.Node { return s.apply(ir.Abs, f) }))
		}
	case op == ir.Lt && x.Is(0) && last.Op == ir.Sqrt:
		return s.apply(ir.Lt, x, last.Args[0])
	case op == ir.Where && x.Static() && x.Stage == ir.Data && !x.Boolean() && (last.Is(0) || args[1].Is(0)):
		return s.apply(op, ir.Apply(ir.Ne, x, x.Num(0)), args[1], last)
	case op == ir.Where && x.Boolean() && last.Is(0):
		return s.weigh(x, args[1])
	case op == ir.Where && x.Boolean() && args[1].Is(0):
		return s.weigh(s.apply(ir.Eq, x, x.Num(0)), last)
	}
	return nil
}

func (s *simplifier) logLogistic(x *ir.Node) *ir.Node {
	return s.apply(ir.Neg, s.apply(ir.Softplus, s.apply(ir.Neg, x)))
}

func (s *simplifier) log(x *ir.Node) *ir.Node {
	log := func(n *ir.Node) *ir.Node { return s.apply(ir.Log, n) }
	switch {
	case x.Op == ir.Exp:
		return x.Args[0]
	case x.Op == ir.Logistic:
		return s.logLogistic(x.Args[0])
	case x.Op == ir.Sub && x.Args[0].Is(1) && x.Args[1].Op == ir.Logistic:
		return s.logLogistic(s.apply(ir.Neg, x.Args[1].Args[0]))
	case x.Op == ir.Sqrt:
		return s.mul(x.Num(0.5), log(x.Args[0]))
	case x.Op == ir.Square && nonNegative(x.Args[0]):
		return s.mul(x.Num(2), log(x.Args[0]))
	case isInverse(x) && nonNegative(x.Args[1]):
		return s.apply(ir.Neg, log(x.Args[1]))
	case x.Op == ir.Mul && nonNegative(x.Args[0]) && nonNegative(x.Args[1]):
		cheap := func(f *ir.Node) bool { return f.Static() || rarer(f, x) || f.Op == ir.Exp }
		if slices.ContainsFunc(x.Args, cheap) {
			return s.apply(ir.Add, log(x.Args[0]), log(x.Args[1]))
		}
	}
	return nil
}

func (s *simplifier) square(x *ir.Node) *ir.Node {
	square := func(n *ir.Node) *ir.Node { return s.apply(ir.Square, n) }
	isRoot := func(n *ir.Node) bool { return n.Op == ir.Sqrt && nonNegative(n.Args[0]) }
	overRoot := func(n *ir.Node) bool { return isInverse(n) && isRoot(n.Args[1]) }
	switch factors := s.factors(nil, x); {
	case isRoot(x):
		return x.Args[0]
	case overRoot(x):
		return s.inverse(x.Args[1].Args[0])
	case x.Op == ir.Mul && slices.ContainsFunc(x.Args, overRoot):
		return s.mul(square(x.Args[0]), square(x.Args[1]))
	case len(factors) > 1:
		return s.product(x, s.mapped(factors, func(f *ir.Node) *ir.Node {
			if f.Op == ir.Const {
				return tidy(f, f)
			}
			return square(f)
		}))
	}
	return nil
}

func (s *simplifier) pow(x, y *ir.Node) *ir.Node {
	switch {
	case y.Is(2):
		return s.apply(ir.Square, x)
	case y.Is(3):
		return s.mul(x, s.apply(ir.Square, x))
	case y.Is(4):
		return s.apply(ir.Square, s.apply(ir.Square, x))
	case y.Is(0.5):
		return s.apply(ir.Sqrt, x)
	case y.Is(-0.5), y.Is(-1), y.Is(-2):
		return s.inverse(s.apply(ir.Pow, x, y.Neg()))
	case x.Range.Above(0), x.Static() && nonNegative(x):
		return s.apply(ir.Exp, s.weigh(y, s.apply(ir.Log, x)))
	}
	return nil
}
