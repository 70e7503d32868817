package mc

import (
	"cmp"
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// ODEOptions control the solver. A zero field takes its default.
type ODEOptions struct {
	RelTol, AbsTol float64 // on each step's error; both default to 1e-6
	MaxSteps       int     // between one time and the next; 10,000 by default
}

const (
	defaultTolerance = 1e-6
	defaultMaxSteps  = 10_000
)

// ODE solves dz/dt = rates(t, z) from z(t0) = init by the adaptive Dormand-Prince
// method, and returns z at the times, over their dims and those of init. The
// times must not decrease or precede t0. A solve that fails makes the density zero.
//
// Dims of init along which rates works element by element, such as subjects, are
// solved one at a time, and t0 and times may vary over them.
func ODE(init, t0, times any, rates func(t, z Expr) Expr, options ...ODEOptions) Expr {
	return with(init, t0, times).do(func(m *Model, x []Expr) Expr {
		init, t0, times := x[0], x[1], x[2]
		needFunction("the rates function of the ODE", rates != nil)
		along := times.ownDims().Without(init.dims...)
		if len(along) != 1 {
			fail("the times of an ODE need one dim that its start lacks, but %s and %s", times.shape(), init.shape()).
				try("give the times a dim of their own; repeat the start along other dims with mc.Broadcast")
		}
		steps := Dim{m, along[0]}
		b := m.newBody([]Expr{init.asInteger(false)})
		clock := m.expr(m.ir.Graph.NewCarry(b.binder, ir.ClockSlot, b.outer.With(t0.dims...).With(times.dims.Without(steps.dim)...)))
		clock.scans = b.outer
		r := b.recurrence(ir.ODE, steps.dim, b.run("the ODE", func(z []Expr) []Expr { return []Expr{rates(clock, z[0])} }))
		r.Clock, r.Start, r.Times, r.Batch = clock.node, t0.in(m), times.in(m), separateSystems(r)
		if coupled := clock.dims.Without(r.Batch...); len(coupled) > 0 {
			fail("the times of an ODE vary over %s, which its start lacks or its rates mix", coupled).
				try("use the same times for all the components of one system")
		}
		before := previous(times, steps, t0)
		if times.static() && t0.static() {
			m.require(requirement{holds: Ge(times, before), value: times, bounds: []Expr{before},
				want: "each time of an ODE must be at least the one before it, or the start, {}"})
		}
		m.setOptions(&r, options)
		return b.result(r.Node(), 0, 0)
	})
}

// separateSystems returns the state's dims that its rates never mix.
func separateSystems(r ir.Recurrence) ir.Dims {
	batch := r.Carries[0].Dims
	for _, n := range ir.Reach(r.Steps...) {
		if n.Inside(r.Binder) && n.Op != ir.Carry {
			mixed := slices.Concat(n.Shapes...)
			if !n.Op.IsRoutine() && (n.Op != ir.Stack || slices.ContainsFunc(n.Args, func(a *ir.Node) bool { return a.Inside(r.Binder) })) {
				mixed = n.Axes
			}
			batch = batch.Without(mixed...)
		}
	}
	return batch
}

func (m *Model) setOptions(r *ir.Recurrence, options []ODEOptions) {
	var o ODEOptions
	if len(options) > 0 {
		o = options[len(options)-1]
	}
	if !(o.RelTol >= 0 && o.RelTol < 1 && o.AbsTol >= 0 && o.AbsTol < inf && o.MaxSteps >= 0) {
		fail("the ODE options %+v are out of range", o).try("give a RelTol below 1 and nothing negative; 0 takes the default")
	}
	g := m.ir.Graph
	r.RelTol, r.AbsTol = g.Const(cmp.Or(o.RelTol, defaultTolerance)), g.Const(cmp.Or(o.AbsTol, defaultTolerance))
	r.MaxSteps = g.Const(float64(min(cmp.Or(o.MaxSteps, defaultMaxSteps), ir.MaxSize)))
}
