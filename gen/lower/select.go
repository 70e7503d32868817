package lower

import (
	"slices"

	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/ir"
)

// A lowerer selects the steps of one program, or of one recurrence's body.
type lowerer struct {
	*common
	uses    map[*ir.Node]int
	inputs  map[*ir.Input]plan.Input
	blocked bool              // long dims go through kernels
	known   map[*ir.Node]bool // while binding, the fields that are filled in; otherwise nil
	label   string

	steps   []*Step
	arrays  map[*ir.Node]*Array
	offered map[*ir.Node]*Array // outputs that can be computed straight into their places
	tuples  map[*ir.Node][]*Array
	copies  map[*ir.Node]*Array // contiguous copies of inputs

	// For the body of a recurrence:
	parent *lowerer
	owner  *Step
	bound  ir.Dims // the dims that enclosing recurrences fix
}

func (c *common) newLowerer(roots []*ir.Node) *lowerer {
	l := &lowerer{common: c, uses: ir.Uses(roots...)}
	l.reset()
	return l
}

func (l *lowerer) reset() {
	l.steps = nil
	l.arrays, l.offered, l.copies = map[*ir.Node]*Array{}, map[*ir.Node]*Array{}, map[*ir.Node]*Array{}
	l.tuples = map[*ir.Node][]*Array{}
}

func (l *lowerer) newStep(kind Kind, loops ir.Dims) *Step {
	return &Step{Kind: kind, Label: l.label, Reads: map[*ir.Node]*Array{}, loops: loops.Without(l.bound...)}
}

// add appends a step whose operands have been selected, so steps stand in the order in which they are needed.
func (l *lowerer) add(step *Step, writes ...*Array) {
	step.writes = append(step.writes, writes...)
	for _, a := range step.writes {
		a.writers = append(a.writers, step)
	}
	l.steps = append(l.steps, step)
}

func (s *Step) need(a *Array, moved ...*ir.Dim) *Array {
	s.needs = append(s.needs, need{a, moved})
	return a
}

// newArray is the array for n's value: the place that it was offered, or one to be settled later.
func (l *lowerer) newArray(n *ir.Node) *Array {
	a := l.offered[n]
	if a == nil {
		a = l.anonymous(n.Name, n.Dims)
		a.Node = n
	}
	a.complete = n.Dims
	return a
}

func (l *lowerer) anonymous(name string, dims ir.Dims) *Array {
	dims = dims.Without(l.bound...)
	return &Array{Name: name, Subject: l.subject, Axes: l.order.Layout(dims), dims: dims, complete: dims}
}

// offer lets n be computed straight into dest, if they are laid out alike.
func (l *lowerer) offer(n *ir.Node, dest *Array) {
	if l.offered[n] == nil && (len(n.Dims) > 0 || dest.Place == Field) && slices.Equal(l.order.Layout(n.Dims), dest.Axes) {
		l.offered[n] = dest
	}
}

// deliver makes dest hold n.
func (l *lowerer) deliver(n *ir.Node, dest *Array) {
	if l.offered[n] == dest && !spelled(n) && l.stored(n) == dest {
		return
	}
	dest.complete = dest.dims
	l.write(Ref{Array: dest}, dest.dims, n)
}

// given reports whether n is ready before the program starts.
func (l *lowerer) given(n *ir.Node) bool {
	if l.known != nil {
		return l.known[n] || n.Op == ir.Read
	}
	// A column of a table of data is read where it lies.
	column := n.Op == ir.Gather && n.Args[1].Op == ir.Const && len(n.Dims) > 0 && l.order.Lead(n.Args[0].Dims) != n.Axes[0]
	return n.Static() && !column || n.Op == ir.Read
}

// outside reports whether n is computed before the recurrence whose body is being lowered.
func (l *lowerer) outside(n *ir.Node) bool { return l.parent != nil && !n.Inside(l.owner.Node.Binder) }

// spelled reports whether n is cheaper to write out than to store.
func spelled(n *ir.Node) bool { return n.Op == ir.Position || onlySizes(n, 2) }

// onlySizes reports whether n is a number, a size, or a little arithmetic on those.
func onlySizes(n *ir.Node, depth int) bool {
	if n.Op != ir.Add && n.Op != ir.Sub && n.Op != ir.Mul && n.Op != ir.Neg {
		return n.Op == ir.Const || n.Op == ir.Length
	}
	return depth > 0 && onlySizes(n.Args[0], depth-1) && onlySizes(n.Args[len(n.Args)-1], depth-1)
}

// stored returns the array that holds n, having selected the steps that fill it.
func (l *lowerer) stored(n *ir.Node) *Array {
	a := l.arrays[n]
	switch {
	case a != nil:
		return a
	case l.outside(n):
		a = l.owner.need(l.parent.stored(n), n.Dims...)
	case n.Op == ir.Read && n.Input.Kind.Varies():
		in := l.inputs[n.Input]
		a = slotArray(in.Name, in.Slot)
	case l.given(n):
		a = l.field(n)
	default:
		a = l.compute(n)
	}
	l.arrays[n] = a
	return a
}

func (l *lowerer) compute(n *ir.Node) *Array {
	switch {
	case n.Op == ir.Select:
		return l.tuple(n.Args[0])[n.Slot]
	case n.Op.Reduces():
		return l.reduce(n)
	case n.Op == ir.Scatter:
		return l.scatter(n)
	case n.Op.Shrinks():
		return l.shrink(n)
	case n.Op == ir.Stack:
		a, d := l.newArray(n), n.Axes[0]
		a.complete = n.Dims.Without(d)
		for k, part := range n.Args {
			l.write(Ref{a, map[*ir.Dim]*ir.Node{d: n.Num(float64(k))}}, a.complete, part)
		}
		return a
	}
	if a := l.softplusPair(n); a != nil {
		return a
	}
	a := l.newArray(n)
	l.evaluate(Ref{Array: a}, n.Dims, n)
	return a
}

// free reports whether n is an elementwise op or a gather that one step alone needs, and so can become part of it.
func (l *lowerer) free(n *ir.Node) bool {
	return (n.Op.Rule() != nil || n.Op == ir.Gather) && l.uses[n] <= 1 &&
		!l.given(n) && !l.outside(n) && l.arrays[n] == nil && l.offered[n] == nil
}

// write stores n at dest, over loops.
func (l *lowerer) write(dest Ref, loops ir.Dims, n *ir.Node) {
	if l.free(n) && l.partner(n) == nil && n.Dims.Without(l.bound...).Equal(loops.Without(l.bound...)) {
		l.evaluate(dest, loops, n)
		return
	}
	step := l.newStep(Assign, loops)
	if lead := l.lead(step); lead != nil && fastest(dest.Array) == lead && !n.Dims.Has(lead) {
		l.kernel(step, "Fill", blockOf(dest), l.scalarArg(step, n))
	} else if source, ok := l.contiguous(step, n); ok && fastest(dest.Array) == lead {
		l.kernel(step, "Copy", blockOf(dest), source())
	} else {
		step.Node, step.Dest = n, dest
		l.scalar(step, n)
	}
	l.add(step, dest.Array)
}

// evaluate stores n at dest by applying n's own op.
func (l *lowerer) evaluate(dest Ref, loops ir.Dims, n *ir.Node) {
	step := l.newStep(Assign, loops)
	if lead := l.lead(step); lead == nil || fastest(dest.Array) != lead || !l.vectorise(step, dest, n) {
		step.Node, step.Dest = n, dest
		l.spell(step, n, &place{space: step.loops, budget: maxInlined})
	}
	l.add(step, dest.Array)
}

// maxInlined is the most operations that one Go expression takes in.
const maxInlined = 10

// A place is where in a step an expression stands.
type place struct {
	space  ir.Dims // what it is evaluated over
	moved  ir.Dims // the dims that gathers around it have moved
	budget int
}

// scalar prepares for n to be part of a Go expression in step.
func (l *lowerer) scalar(step *Step, n *ir.Node) {
	l.operand(step, n, &place{space: step.loops, budget: maxInlined})
}

func (l *lowerer) operand(step *Step, n *ir.Node, at *place) {
	switch {
	case spelled(n):
	case l.inlines(step, n, at):
		at.budget--
		l.spell(step, n, at)
	default:
		step.Reads[n] = step.need(l.stored(n), at.moved...)
	}
}

func (l *lowerer) inlines(step *Step, n *ir.Node, at *place) bool {
	if l.given(n) || l.outside(n) {
		return false
	}
	if n.Op == ir.Gather && spelled(n.Args[1]) {
		return true
	}
	if len(at.moved) > 0 || n.Op.Rule() == nil && n.Op != ir.Gather {
		return false
	}
	if l.uses[n] == 0 || n.Op == ir.Neg && n.Name == "" { // made up by selection, or free of cost
		return true
	}
	// In a blocked loop, a function that has a kernel is far faster through it.
	_, operator := n.Op.Precedence()
	slow := l.lead(step) != nil && !operator && (n.Op == ir.Gather || n.Op.Rule().Kernel != "") && n.Op != ir.Where && n.Op != ir.Weigh
	return l.free(n) && l.partner(n) == nil && n.Name == "" && !slow && at.budget > 0 && n.Dims.Without(l.bound...).Equal(at.space)
}

// spell prepares the operands of n, which is written out in step.
func (l *lowerer) spell(step *Step, n *ir.Node, at *place) {
	if n.Op != ir.Gather {
		for _, a := range n.Args {
			l.operand(step, a, at)
		}
		return
	}
	l.operand(step, n.Args[1], at)
	l.operand(step, n.Args[0], &place{space: at.space, moved: at.moved.With(n.Axes[0])})
}
