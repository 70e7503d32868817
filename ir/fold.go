package ir

import (
	"math"
	"slices"
)

// fold returns a simpler node equal to f, or nil. It only evaluates constants
// and drops what does nothing; the algebra is left to the passes.
func (g *Graph) fold(f Form) *Node {
	if rule := f.Op.Rule(); rule != nil {
		if slices.ContainsFunc(f.Args, func(a *Node) bool { return a.Op != Const }) {
			return foldNeutral(f.Op, f.Args)
		}
		values := make([]float64, len(f.Args))
		for i, a := range f.Args {
			values[i] = a.Value
		}
		return g.Const(rule.Eval(values))
	}
	switch f.Op {
	case Length:
		if size, ok := f.Axes[0].Fixed(); ok {
			return g.Const(float64(size))
		}
	case Sum:
		x := f.Args[0]
		if absent := Dims(f.Axes).Without(x.Dims...); len(absent) > 0 {
			return Apply(Weigh, g.count(absent), x.Sum(x.Dims.Shared(f.Axes...)...))
		}
		fallthrough
	case MaxOver, Pivot:
		if len(f.Axes) == 0 && f.Op != Pivot {
			return f.Args[0]
		}
	case Gather:
		return foldGather(f.Args[0], f.Axes[0], f.Args[1])
	case Scatter:
		return g.foldScatter(f.Args[0], f.Axes[0], f.Args[1], f.Axes[1:])
	case Stack:
		if !slices.ContainsFunc(f.Args, func(a *Node) bool { return a != f.Args[0] }) {
			return f.Args[0]
		}
	}
	return nil
}

// count is the number of positions over dims.
func (g *Graph) count(dims Dims) *Node {
	count := g.Const(1)
	for _, d := range dims {
		count = count.Mul(d.Length())
	}
	return count
}

func foldNeutral(op Op, args []*Node) *Node {
	x, y := args[0], args[len(args)-1]
	switch op {
	case Add:
		return either(x, y, 0)
	case Sub:
		if x.Is(0) {
			return y.Neg()
		}
		return unless(y, 0, x)
	case Mul, Weigh:
		return foldProduct(op, x, y)
	case Div, WeighDiv:
		if x.Is(0) {
			return x
		}
		return unless(y, 1, x)
	case Pow:
		if y.Is(0) {
			return y.Num(1)
		}
		return unless(y, 1, x)
	case Neg:
		if x.Op == Neg {
			return x.Args[0]
		}
	case And, Or:
		return foldLogic(op, x, y)
	case Where:
		if x.Is(0) || args[1] == y {
			return y
		}
		if x.Op == Const {
			return args[1]
		}
	}
	return nil
}

func foldProduct(op Op, x, y *Node) *Node {
	if y.Op == Const {
		x, y = y, x
	}
	switch {
	case x.Is(0):
		return x
	case x.Is(1):
		return y
	case x.Is(-1):
		return y.Neg()
	case op == Weigh && x.Op == Const && !math.IsInf(x.Value, 0):
		return x.Mul(y)
	}
	return nil
}

func foldLogic(op Op, x, y *Node) *Node {
	if y.Op == Const {
		x, y = y, x
	}
	switch {
	case x == y && x.Boolean():
		return x
	case x.Op != Const:
		return nil
	case x.Is(0) == (op == And):
		return Apply(Ne, x, x.Num(0))
	case y.Boolean():
		return y
	}
	return Apply(Ne, y, y.Num(0))
}

// Boolean reports whether n is a comparison or a logical op.
func (n *Node) Boolean() bool {
	rule := n.Op.Rule()
	return rule != nil && rule.Result == GivesBoolean
}

// either returns whichever of x and y is left when the other is neutral.
func either(x, y *Node, neutral float64) *Node {
	if x.Is(neutral) {
		return y
	}
	return unless(y, neutral, x)
}

// unless returns result if y is neutral, else nil.
func unless(y *Node, neutral float64, result *Node) *Node {
	if y.Is(neutral) {
		return result
	}
	return nil
}

func foldGather(x *Node, d *Dim, index *Node) *Node {
	switch {
	case !x.Dims.Has(d), index.Op == Position && index.Axes[0] == d:
		return x
	case x.Op == Position:
		return index
	case x.Op == Stack && x.Axes[0] == d && index.Op == Const && index.Value >= 0 && int(index.Value) < len(x.Args):
		return x.Args[int(index.Value)]
	}
	return nil
}

func (g *Graph) foldScatter(x *Node, into *Dim, index *Node, over Dims) *Node {
	if x.Is(0) {
		return x
	}
	if absent := over.Without(x.Dims.With(index.Dims...)...); len(absent) > 0 {
		return Apply(Weigh, g.count(absent), x.Scatter(into, index, over.Without(absent...)...))
	}
	if index.Op == Position && index.Axes[0].Root() == into.Root() && over.Has(index.Axes[0]) {
		return x.Sum(over.Without(index.Axes[0])...).Rename(index.Axes[0], into)
	}
	return nil
}
