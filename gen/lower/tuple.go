package lower

import (
	"cmp"
	"slices"

	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/ir"
)

// tuple returns the arrays of a recurrence's or a routine's results. Such a step
// stands outside every loop of its program, and runs over its batch dims itself.
func (l *lowerer) tuple(n *ir.Node) []*Array {
	if l.tuples[n] == nil {
		switch {
		case n.Op == ir.ODE:
			l.tuples[n] = l.ode(n)
		case n.Op.Binds():
			if l.tuples[n] = l.linearScan(n); l.tuples[n] == nil {
				l.tuples[n] = l.scan(n)
			}
		default:
			l.tuples[n] = l.call(n)
		}
	}
	return l.tuples[n]
}

// dense is a slice over the given axes, less those that are fixed.
func (l *lowerer) dense(name string, axes ...*ir.Dim) *Array {
	axes = ir.Dims(axes).Without(l.bound...)
	return &Array{Name: name, Subject: l.subject, Place: Scratch, Axes: axes, dims: ir.SetOf(axes...), pinned: true}
}

// result is the dense array for result k of a tuple.
func (l *lowerer) result(tuple *ir.Node, k int, axes ...*ir.Dim) *Array {
	a := l.dense(tuple.Select(k).Name, axes...)
	a.Node = tuple.Select(k)
	return a
}

// packed returns n as a slice over exactly the given axes, which step needs whole.
func (l *lowerer) packed(step *Step, n *ir.Node, axes ...*ir.Dim) Ref {
	a := l.dense(n.Name, axes...)
	if len(a.Axes) > 0 && n.Dims.Without(l.bound...).Equal(a.dims) && n.Op != ir.Carry && slices.Equal(l.layoutOf(n), a.Axes) {
		a = l.stored(n)
	} else {
		a.Node, a.complete = n, a.dims
		l.write(Ref{Array: a}, a.dims, n)
	}
	return Ref{Array: step.need(a, axes...)}
}

func (l *lowerer) call(n *ir.Node) []*Array {
	call, step := n.Call(), l.newStep(Call, nil)
	step.Node, step.Body = n, &Body{Batch: call.Batch.Without(l.bound...)}
	var results []*Array
	for k, shape := range call.Out {
		results = append(results, l.result(n, k, slices.Concat(call.Batch, shape)...))
		step.Args = append(step.Args, Arg{Kind: Whole, Ref: Ref{Array: results[k]}, Along: shape})
	}
	for i, shape := range call.In {
		step.Args = append(step.Args, Arg{Kind: Whole, Ref: l.packed(step, n.Args[i], slices.Concat(call.Batch, shape)...), Along: shape})
	}
	l.add(step, results...)
	return results
}

// inner returns a lowerer for part of the recurrence that step runs, with further dims fixed.
func (l *lowerer) inner(step *Step, fixed ...*ir.Dim) *lowerer {
	inner := &lowerer{common: l.common, uses: l.uses, known: l.known, parent: l, owner: step, bound: l.bound.With(fixed...)}
	inner.reset()
	return inner
}

// fill lowers the steps that store each of nodes in its array.
func (l *lowerer) fill(arrays []*Array, nodes []*ir.Node) []*Item {
	for k, a := range arrays {
		if a != nil {
			a.complete = nil
			l.write(Ref{Array: a}, a.dims, nodes[k])
		}
	}
	return l.finish()
}

func (l *lowerer) scan(n *ir.Node) []*Array {
	r, step := n.Recurrence(), l.newStep(Recurrence, nil)
	body, count := &Body{}, len(r.Carries)
	step.Node, step.Body = n, body
	inside := l.inner(step, r.Along)
	inside.blocked = l.blocked && l.parent == nil && l.isWide(r)
	history := make([]*Array, count)
	for k, carry := range r.Carries {
		layout := l.order.Layout(r.StateDims(k))
		name := cmp.Or(n.Select(k).Name, "state")
		state, next := l.dense(name+"_now", layout...), l.dense(name+"_next", layout...)
		if len(state.Axes) == 0 {
			state.Place, next.Place = Local, Local
		}
		if l.uses[n.Select(k)] > 0 {
			history[k] = l.result(n, k, l.order.Layout(carry.Dims)...)
		}
		body.States, body.Next, inside.arrays[carry] = append(body.States, state), append(body.Next, next), state
	}
	before := l.inner(step)
	before.blocked = inside.blocked
	body.Init = before.fill(body.States, r.Inits)
	body.Step = inside.fill(slices.Concat(history, body.Next), slices.Concat(r.Carries, r.Steps))
	body.Results = slices.Concat(history, body.States)
	l.own(step, body.Results)
	return body.Results
}

// isWide reports whether a scan has states at least as long as it is, so that each step is worth kernels.
func (l *lowerer) isWide(r ir.Recurrence) bool {
	return !slices.ContainsFunc(r.Carries, func(carry *ir.Node) bool {
		lead := l.order.Lead(carry.Dims)
		return lead == r.Along || plan.Short(lead)
	})
}

// own adds a recurrence's step as the one writer of its results, which steps inside it fill.
func (l *lowerer) own(step *Step, results []*Array) {
	for _, a := range results {
		if a != nil {
			a.writers, step.writes = nil, append(step.writes, a)
		}
	}
	l.add(step)
}

func (l *lowerer) ode(n *ir.Node) []*Array {
	r, step := n.Recurrence(), l.newStep(Recurrence, nil)
	body := &Body{Batch: r.Batch.Without(l.bound...)}
	step.Node, step.Body = n, body
	inside := l.inner(step, r.Batch...)
	body.Clock = &Array{Place: Local, pinned: true}
	inside.arrays[r.Clock] = body.Clock
	for k, carry := range r.Carries {
		layout := l.order.Layout(carry.Dims.Without(r.Batch...))
		part := func(vector string, before []*Array) *Array {
			a := inside.dense(vector, layout...)
			a.Place, a.Before = Packed, before
			return a
		}
		body.States, body.Next = append(body.States, part("z", body.States)), append(body.Next, part("dz", body.Next))
		body.Starts = append(body.Starts, part("start", body.Starts))
		body.Results = append(body.Results, l.result(n, k, slices.Concat(r.Batch, layout, []*ir.Dim{r.Along})...))
		inside.arrays[carry] = body.States[k]
	}
	body.Init, body.Step = l.inner(step, r.Batch...).fill(body.Starts, r.Inits), inside.fill(body.Next, r.Steps)
	body.Times = l.packed(step, r.Times, append(r.Times.Dims.Without(r.Along), r.Along)...)
	if !spelled(r.Start) {
		step.Reads[r.Start] = step.need(l.stored(r.Start), r.Start.Dims...)
	}
	l.own(step, body.Results)
	return body.Results
}

// shrink selects a step of shrinking the data, which takes and gives whole columns.
func (l *lowerer) shrink(n *ir.Node) *Array {
	step := l.newStep(Shrink, nil)
	step.Node, step.Dest = n, Ref{Array: l.newArray(n)}
	step.Dest.Array.complete = nil
	for _, a := range n.Args {
		step.Args = append(step.Args, Arg{Kind: Whole, Ref: Ref{Array: step.need(l.stored(a), a.Dims...)}})
	}
	l.add(step, step.Dest.Array)
	return step.Dest.Array
}
