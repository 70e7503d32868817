package lower

import (
	"cmp"

	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/ir"
)

// lead returns the dim that step's kernel would run along, or nil if it is to be plain Go.
func (l *lowerer) lead(step *Step) *ir.Dim {
	if d := l.order.Lead(step.loops); l.blocked && d != nil && !plan.Short(d) {
		return d
	}
	return nil
}

func fastest(a *Array) *ir.Dim {
	if len(a.Axes) == 0 {
		return nil
	}
	return a.Axes[len(a.Axes)-1]
}

// layoutOf returns the axes that n's array has or would have.
func (l *lowerer) layoutOf(n *ir.Node) []*ir.Dim {
	switch {
	case n.Op == ir.Read && n.Input.Kind.Varies(), n.Op == ir.Carry, n.Op == ir.Select && !l.given(n), l.outside(n):
		return l.stored(n).Axes
	case l.given(n):
		return l.order.Layout(n.Dims)
	}
	return l.order.Layout(n.Dims.Without(l.bound...))
}

func (l *lowerer) fastestOf(n *ir.Node) *ir.Dim { return fastest(&Array{Axes: l.layoutOf(n)}) }

func (l *lowerer) kernel(step *Step, name string, args ...Arg) {
	step.Kind, step.Name, step.Args = Kernel, name, args
}

func blockOf(ref Ref) Arg { return Arg{Kind: Block, Ref: ref} }

func (l *lowerer) scalarArg(step *Step, n *ir.Node) Arg {
	l.operand(step, n, &place{space: step.loops.Without(l.lead(step)), budget: maxInlined})
	return Arg{Kind: Scalar, Node: n}
}

// contiguous reports whether the current block of n is one run of memory, and returns a way to pass it.
func (l *lowerer) contiguous(step *Step, n *ir.Node) (pass func() Arg, ok bool) {
	lead := l.lead(step)
	if lead == nil || !n.Dims.Has(lead) {
		return nil, false
	}
	if l.isView(n, lead) {
		return func() Arg {
			d, index := n.Axes[0], n.Args[1]
			l.scalarArg(step, index)
			return blockOf(Ref{step.need(l.stored(n.Args[0]), d), map[*ir.Dim]*ir.Node{d: index}})
		}, true
	}
	return func() Arg { return blockOf(Ref{Array: step.need(l.stored(n))}) }, l.fastestOf(n) == lead
}

// isView reports whether the gather n is a stretch of its table that runs along lead.
func (l *lowerer) isView(n *ir.Node, lead *ir.Dim) bool {
	if n.Op != ir.Gather || l.given(n) {
		return false
	}
	table, d, index := n.Args[0], n.Axes[0], n.Args[1]
	if index == lead.Position() {
		return !table.Dims.Has(lead) && l.fastestOf(table) == d
	}
	return !index.Dims.Has(lead) && d != lead && l.fastestOf(table) == lead
}

// vector passes the current block of n, first spreading or copying n if it has none in memory.
func (l *lowerer) vector(step *Step, n *ir.Node) Arg {
	if pass, ok := l.contiguous(step, n); ok {
		return pass()
	}
	dims := n.Dims.With(l.lead(step))
	a := l.copies[n]
	if a == nil {
		a = l.anonymous(cmp.Or(n.Name, "spread"), dims)
		l.write(Ref{Array: a}, dims, n)
	}
	if n.Dims.Equal(dims) {
		l.copies[n] = a
	}
	return blockOf(Ref{Array: step.need(a)})
}

// vectorise makes step a kernel that stores the elementwise op or gather n at dest, if there is one.
func (l *lowerer) vectorise(step *Step, dest Ref, n *ir.Node) bool {
	lead, out := l.lead(step), blockOf(dest)
	if n.Op == ir.Gather {
		return l.gather(step, out, n)
	}
	if n.Op.Rule() == nil {
		return false
	}
	x, y := n.Args[0], n.Args[len(n.Args)-1]
	binary := func(name string, x, y *ir.Node) { l.kernel(step, name, out, l.vector(step, x), l.vector(step, y)) }
	switch {
	case n.Op == ir.Add, n.Op == ir.Sub, n.Op == ir.Neg, n.Op == ir.Mul && (!x.Dims.Has(lead) || !y.Dims.Has(lead)):
		l.linear(step, out, l.combination(n, lead))
	case (n.Op == ir.Mul || n.Op == ir.Weigh) && (l.freeInverse(x, n) || l.freeInverse(y, n)):
		if !l.freeInverse(y, n) {
			x, y = y, x
		}
		binary(map[ir.Op]string{ir.Mul: "Div", ir.Weigh: "WeighDiv"}[n.Op], x, y.Args[1])
	case n.Op == ir.Square, n.Op == ir.And && x.Boolean() && y.Boolean():
		binary("Mul", x, y)
	case n.Op == ir.Or && x.Boolean() && y.Boolean():
		binary("Max", x, y)
	case n.Op == ir.Div && !x.Dims.Has(lead):
		l.kernel(step, "Reciprocal", out, l.scalarArg(step, x), l.vector(step, y))
	case n.Op.Rule().Kernel != "":
		args := []Arg{out}
		for _, a := range n.Args {
			args = append(args, l.vector(step, a))
		}
		l.kernel(step, n.Op.Rule().Kernel, args...)
	default:
		return false
	}
	return true
}

// absorbs reports whether part can be computed within the step for whole, at no extra cost.
func (l *lowerer) absorbs(whole, part *ir.Node) bool {
	return l.free(part) && part.Dims.Equal(whole.Dims)
}

func (l *lowerer) freeInverse(n, user *ir.Node) bool {
	return n.Op == ir.Div && n.Args[0].Is(1) && l.absorbs(user, n)
}

// asProduct returns the two vectors that n multiplies, if a kernel may take them in n's place.
func (l *lowerer) asProduct(n *ir.Node, lead *ir.Dim) (x, y *ir.Node, ok bool) {
	if n.Op != ir.Mul && n.Op != ir.Square || !l.free(n) {
		return nil, nil, false
	}
	x, y = n.Args[0], n.Args[len(n.Args)-1]
	return x, y, x.Dims.Has(lead) && y.Dims.Has(lead)
}

// tableIndex returns the vec.Index for a gather or scatter n, if its positions
// are one column of data along lead and its table runs along the indexed dim.
func (l *lowerer) tableIndex(n *ir.Node, lead *ir.Dim, tableDims ir.Dims, tableFastest *ir.Dim) *Index {
	d, positions := n.Axes[0], n.Args[1]
	if !positions.Static() || !positions.Dims.Equal(ir.Dims{lead}) || tableDims.Without(d).Has(lead) || tableFastest != d {
		return nil
	}
	return l.index(positions, d)
}

func (l *lowerer) gather(step *Step, out Arg, n *ir.Node) bool {
	lead, table := l.lead(step), n.Args[0]
	if pass, _ := l.contiguous(step, n); l.isView(n, lead) {
		l.kernel(step, "Copy", out, pass())
		return true
	}
	if step.Index = l.tableIndex(n, lead, table.Dims, l.fastestOf(table)); step.Index == nil {
		return false
	}
	l.kernel(step, "Gather", out, Arg{Kind: Whole, Ref: Ref{Array: step.need(l.stored(table), n.Axes[0])}, Along: n.Axes})
	return true
}

// partner returns the logistic for a softplus, and the other way round, if the program needs both.
func (l *lowerer) partner(n *ir.Node) *ir.Node {
	other, ok := map[ir.Op]ir.Op{ir.Softplus: ir.Logistic, ir.Logistic: ir.Softplus}[n.Op]
	if !ok || l.parent != nil || l.known != nil {
		return nil
	}
	if partner := ir.Apply(other, n.Args[0]); l.uses[partner] > 0 && l.arrays[partner] == nil {
		return partner
	}
	return nil
}

// softplusPair computes a softplus and a logistic from one exponential, and returns n's array.
func (l *lowerer) softplusPair(n *ir.Node) *Array {
	step, partner := l.newStep(Kernel, n.Dims), l.partner(n)
	if partner == nil || l.lead(step) == nil && len(n.Dims) > 0 {
		return nil
	}
	mine, other := l.newArray(n), l.newArray(partner)
	softplus, logistic := mine, other
	if n.Op == ir.Logistic {
		softplus, logistic = other, mine
	}
	if len(n.Dims) > 0 {
		l.kernel(step, "SoftplusLogistic", blockOf(Ref{Array: softplus}), blockOf(Ref{Array: logistic}), l.vector(step, n.Args[0]))
	} else {
		step.Kind, step.Node, step.Returns = Pair, n.Args[0], []*Array{softplus, logistic}
		l.scalar(step, step.Node)
	}
	l.arrays[partner] = other
	l.add(step, softplus, logistic)
	return mine
}
