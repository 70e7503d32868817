package lower

import (
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// reduce selects the step that folds n's argument into an accumulator.
func (l *lowerer) reduce(n *ir.Node) *Array {
	x, over := n.Args[0], ir.Dims(n.Axes)
	total := l.newArray(n)
	total.Fold = n.Op
	step := l.newStep(Fold, x.Dims.With(over...))
	switch lead := l.lead(step); {
	case lead == nil || !x.Dims.Has(lead):
		step.Node, step.Dest = x, Ref{Array: total}
		l.scalar(step, x)
	case n.Op == ir.Sum && l.matrixProduct(step, total, x, over):
	case over.Has(lead):
		step.Returns = []*Array{total}
		l.reduceBlock(step, n.Op, x)
	case n.Op == ir.Sum:
		l.accumulate(step, blockOf(Ref{Array: total}), x)
	default:
		l.kernel(step, "Max", blockOf(Ref{Array: total}), blockOf(Ref{Array: total}), l.vector(step, x))
	}
	l.add(step, total)
	return total
}

// accumulate adds the current block of x to total.
func (l *lowerer) accumulate(step *Step, total Arg, x *ir.Node) {
	t := scaled{coefficient: x.Num(1), vector: x}
	if x.Op == ir.Mul && l.free(x) {
		for i, factor := range x.Args {
			if !factor.Dims.Has(l.lead(step)) {
				t = scaled{coefficient: factor, vector: x.Args[1-i]}
			}
		}
	}
	l.addTo(step, total, total, t)
}

// reduceBlock makes step a kernel that returns the sum or maximum of x's block.
func (l *lowerer) reduceBlock(step *Step, op ir.Op, x *ir.Node) {
	if op != ir.Sum {
		l.kernel(step, "MaxOf", l.vector(step, x))
		return
	}
	if l.sumOfLogs(step, "Sum", x) {
		return
	}
	a, b, product := l.asProduct(x, l.lead(step))
	if x.Op == ir.Weigh && l.free(x) {
		a, b = x.Args[0], x.Args[1]
	}
	for _, pair := range [][2]*ir.Node{{a, b}, {b, a}} {
		if weight := pair[0]; a != b && weight.Static() && l.absorbs(x, pair[1]) && l.sumOfLogs(step, "Dot", pair[1], weight) {
			return
		}
	}
	switch {
	case product:
		l.kernel(step, "Dot", l.vector(step, a), l.vector(step, b))
	case x.Op == ir.Weigh && a != nil && !l.freeInverse(a, x) && !l.freeInverse(b, x):
		l.kernel(step, "WeighDot", l.vector(step, a), l.vector(step, b))
	default:
		l.kernel(step, "Sum", l.vector(step, x))
	}
}

// sumOfLogs adds up a log or a softplus, perhaps with weights, through a kernel that takes one log of many factors.
func (l *lowerer) sumOfLogs(step *Step, prefix string, x *ir.Node, weights ...*ir.Node) bool {
	if x.Op != ir.Log && x.Op != ir.Softplus || !l.free(x) {
		return false
	}
	var args []Arg
	name := prefix + "Log"
	if x.Op == ir.Softplus {
		logistic := l.anonymous("unused", x.Dims)
		if partner := l.partner(x); partner != nil {
			logistic = l.newArray(partner)
			l.arrays[partner] = logistic
		}
		name, args, step.writes = prefix+"Softplus", []Arg{blockOf(Ref{Array: logistic})}, []*Array{logistic}
	}
	for _, operand := range append(weights, x.Args[0]) {
		args = append(args, l.vector(step, operand))
	}
	l.kernel(step, name, args...)
	return true
}

// matrixProduct handles a sum of matrix·vector in one kernel, which keeps its
// accumulators in registers. The matrix has a dim k that its lead-long vectors run over.
func (l *lowerer) matrixProduct(step *Step, total *Array, x *ir.Node, over ir.Dims) bool {
	if x.Op != ir.Mul && x.Op != ir.Weigh || !l.free(x) || len(over) != 1 {
		return false
	}
	lead := l.lead(step)
	for i, matrix := range x.Args {
		vector, k := x.Args[1-i], over[0]
		if k == lead {
			k = fastest(total)
		}
		if k == nil || k.Resizes() || !matrix.Dims.Has(k) || !matrix.Dims.Has(lead) || l.fastestOf(matrix) != lead {
			continue
		}
		along := []*ir.Dim{k}
		columns := func() Arg { return Arg{Kind: Matrix, Ref: Ref{Array: step.need(l.stored(matrix), k)}, Along: along} }
		switch {
		case over[0] == lead && vector.Dims.Has(lead) && !vector.Dims.Has(k):
			step.loops, total.complete = step.loops.Without(k), total.complete.Without(k)
			l.kernel(step, map[ir.Op]string{ir.Mul: "MatTVec", ir.Weigh: "WeighMatTVec"}[x.Op],
				Arg{Kind: Whole, Ref: Ref{Array: total}, Along: along}, columns(), l.vector(step, vector))
			return true
		case over[0] != lead && x.Op == ir.Mul && !vector.Dims.Has(lead) && l.fastestOf(vector) == k:
			step.loops = step.loops.Without(k)
			l.kernel(step, "MatVec", blockOf(Ref{Array: total}), columns(),
				Arg{Kind: Whole, Ref: Ref{Array: step.need(l.stored(vector), k)}, Along: along})
			return true
		}
	}
	return false
}

func (l *lowerer) scatter(n *ir.Node) *Array {
	x, into, index := n.Args[0], n.Axes[0], n.Args[1]
	total := l.newArray(n)
	total.Fold, total.complete = ir.Sum, n.Dims.Without(into)
	step := l.newStep(Fold, x.Dims.With(index.Dims...))
	lead, dest := l.lead(step), Ref{total, map[*ir.Dim]*ir.Node{into: index}}
	summed := slices.Contains(n.Axes[1:], lead)
	if summed {
		step.Index = l.tableIndex(n, lead, n.Dims, fastest(total))
	}
	switch {
	case step.Index != nil:
		l.kernel(step, "ScatterAdd", Arg{Kind: Whole, Ref: Ref{Array: total}, Along: n.Axes[:1]}, l.vector(step, x))
	case lead != nil && !summed && lead != into && lead == fastest(total) && !index.Dims.Has(lead): // the whole block lands in one place
		l.scalarArg(step, index)
		l.accumulate(step, blockOf(dest), x)
	default:
		step.Node, step.Dest = x, dest
		l.scalar(step, index)
		l.scalar(step, x)
	}
	l.add(step, total)
	return total
}

// maxDots is the most dot products that one kernel takes.
const maxDots = 4

// shareDots joins the dot products in one loop body that have a vector in common, so that it is read once.
// A joined step stands where the last of them stood.
func shareDots(body []*Item) []*Item {
	same := func(a, b Arg) bool { return a.Array == b.Array && len(a.At)+len(b.At) == 0 }
	var open []*Step
	var kept []*Item
	for _, item := range slices.Backward(body) {
		step := item.Step
		if step == nil || step.Name != "Dot" {
			kept = append(kept, item)
			continue
		}
		joined := slices.ContainsFunc(open, func(later *Step) bool {
			if len(later.Returns) == 1 && !same(later.Args[0], step.Args[0]) && !same(later.Args[0], step.Args[1]) {
				later.Args[0], later.Args[1] = later.Args[1], later.Args[0]
			}
			mine := slices.IndexFunc(step.Args, func(a Arg) bool { return same(a, later.Args[0]) })
			if mine < 0 || len(later.Returns) == maxDots {
				return false
			}
			later.join(step, step.Args[1-mine])
			return true
		})
		if !joined {
			open, kept = append(open, step), append(kept, item)
		}
	}
	slices.Reverse(kept)
	return kept
}

// join takes over an earlier dot product, whose other vector is given.
func (s *Step) join(earlier *Step, other Arg) {
	s.Args, s.Returns = slices.Insert(s.Args, 1, other), slices.Insert(s.Returns, 0, earlier.Returns[0])
	s.Name = []string{2: "Dot2", "Dot3", "Dot4"}[len(s.Returns)]
	s.writes, s.needs = append(s.writes, earlier.writes...), append(s.needs, earlier.needs...)
	for n, a := range earlier.Reads {
		s.Reads[n] = a
	}
}
