package ir

import (
	"math"
	"slices"
)

// infer works out a new node's dims, type, stage and range from its form.
func (n *Node) infer() {
	for _, a := range n.Args {
		n.Dims = n.Dims.With(a.Dims...)
		n.Stage, n.Grows = max(n.Stage, a.Stage), n.Grows || a.Grows
		for _, binder := range a.Open {
			if !n.Inside(binder) {
				n.Open = append(n.Open, binder)
			}
		}
	}
	n.Range = Anything
	if rule := n.Op.Rule(); rule != nil {
		n.inferElementwise(rule)
	} else {
		n.inferStructure()
	}
	for _, d := range slices.Concat(slices.Concat(n.Shapes...), n.Axes, n.Dims) {
		n.Stage = max(n.Stage, d.stage())
	}
	// Elementwise work can be done once, at the largest size; what runs along a dim has to follow its current one.
	along := n.Axes
	switch n.Op {
	case Scatter:
		along = along[1:]
	case Position, Gather, Carry:
		along = nil
	}
	if slices.ContainsFunc(along, (*Dim).Resizes) && !n.Op.Shrinks() {
		n.Stage = max(n.Stage, Discrete)
	}
}

func (n *Node) inferElementwise(rule *Rule) {
	if rule.GivesInteger(func(i int) bool { return n.Args[i].Type == Int }) {
		n.Type = Int
	}
	// The exponential of a lone parameter is the transform of a scale, and stays moderate.
	x := n.Args[0]
	n.Grows = n.Grows || n.Op == Pow || (n.Op == Exp || n.Op == Expm1) && (x.Op != Read || len(x.Dims) > 0)
	if rule.Range == nil {
		return
	}
	ranges := make([]Interval, len(n.Args))
	wild := false
	for i, a := range n.Args {
		ranges[i] = a.Range
		wild = wild || a.Range.Wild
	}
	n.Range = rule.Range(ranges)
	if n.Op == Sub && n.Args[1].Op == Pivot && n.Args[1].Args[0] == x {
		n.Range.Hi, n.Range.Strict = 0, false
	}
	n.Range.Wild = rule.Result != GivesBoolean && (n.Range.Wild || wild)
	n.Grows = n.Grows && (math.IsInf(n.Range.Lo, 0) || math.IsInf(n.Range.Hi, 0))
}

func (n *Node) inferStructure() {
	switch n.Op {
	case Const:
		n.Range = Exactly(n.Value)
		if n.Value == math.Trunc(n.Value) && math.Abs(n.Value) <= 1<<53 {
			n.Type = Int
		}
	case Read:
		n.inferRead()
	case Position:
		n.Dims, n.Type, n.Range = n.Axes, Int, NonNegative
	case Length:
		n.Type, n.Range = Int, NonNegative
	case Sum, MaxOver, Pivot:
		x := n.Args[0]
		n.Dims, n.Type, n.Range = x.Dims.Without(n.Axes...), x.Type, x.Range.ofSum()
		if n.Op != Sum {
			n.Range = Interval{Lo: math.Inf(-1), Hi: x.Range.Hi, Wild: x.Range.Wild}
		}
	case Gather:
		x, index := n.Args[0], n.Args[1]
		n.Dims, n.Type, n.Range = x.Dims.Without(n.Axes[0]).With(index.Dims...), x.Type, x.Range
	case Scatter:
		x := n.Args[0]
		n.Dims, n.Type, n.Range = n.Dims.Without(n.Axes[1:]...).With(n.Axes[0]), x.Type, x.Range.ofSum()
	case Stack:
		n.Dims, n.Type, n.Range = n.Dims.With(n.Axes[0]), Int, n.Args[0].Range
		for _, part := range n.Args {
			n.Type, n.Range = min(n.Type, part.Type), n.Range.hull(part.Range)
		}
	case Select:
		n.Dims, n.Range = n.Args[0].ResultDims(n.Slot), n.Args[0].Range
		if tuple := n.Args[0]; tuple.Op.Binds() && tuple.Args[n.Slot%tuple.Slot].Value == 1 {
			n.Range.Lo, n.Range.Strict = 0, false
		}
	case Below, UpTo:
		n.Type, n.Range = Int, NonNegative
		if columns := n.Args[0].Args; len(columns) > 1 {
			n.Type, n.Range = columns[1].Type, columns[1].Range.ofSum()
		}
	case Carry:
		n.Dims, n.Open, n.Range = SetOf(n.Axes...), []int{n.Binder}, Finite
		if n.Value == 1 {
			n.Range = NonNegative
		}
	default:
		switch {
		case n.Op.Draws():
			n.inferDraw()
		case n.Op.Shrinks():
			n.inferShrink()
		default:
			n.inferTuple()
		}
	}
}

func (n *Node) inferRead() {
	in := n.Input
	n.Dims, n.Range, n.Stage = SetOf(in.Axes...), in.Range, Data
	switch in.Kind {
	case Variable:
		n.Stage = Continuous
	case IntVariable:
		n.Stage, n.Type = Discrete, Int
	case RealData, GappyData:
	default:
		n.Type = Int
	}
}

func (n *Node) inferDraw() {
	n.Dims, n.Stage = n.Dims.With(n.Axes...), Random
	if n.Op == DrawPoisson || n.Op == DrawBinomial {
		n.Type = Int
	}
}

// inferTuple gives a tuple the range of its results. A routine or a solver that
// fails gives NaN, but the density is then −Inf, so that does not make it wild.
func (n *Node) inferTuple() {
	n.Dims, n.Type, n.Range = nil, Tuple, Finite
	n.Range.Wild = slices.ContainsFunc(n.Args, func(a *Node) bool { return a.Range.Wild })
	if n.Op.Binds() {
		n.Open = slices.DeleteFunc(n.Open, func(binder int) bool { return binder == n.Binder })
	}
}

// ResultDims returns the dims of the k-th result of the tuple n.
func (n *Node) ResultDims(k int) Dims {
	if n.Op.Binds() {
		return n.Recurrence().resultDims(k)
	}
	call := n.Call()
	return SetOf(call.Out[k]...).With(call.Batch...)
}
