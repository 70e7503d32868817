package mc

import "github.com/mcgen-dev/mcgen/ir"

// Scan runs a recurrence along t: out[0] = init and out[t+1] = step(out[t]).
// Inside step, whatever varies over t is read at the current position. The
// state has init's dims, and reducing it never includes t.
func Scan(t Dim, init any, step func(state Expr) Expr) Expr {
	return ScanMany(t, []any{init}, ofOneState(step))[0]
}

// ScanBack is Scan from the last position to the first: out[last] = init and out[t−1] = step(out[t]).
func ScanBack(t Dim, init any, step func(state Expr) Expr) Expr {
	return ScanManyBack(t, []any{init}, ofOneState(step))[0]
}

func ofOneState(step func(Expr) Expr) func([]Expr) []Expr {
	if step == nil {
		return nil
	}
	return func(states []Expr) []Expr { return []Expr{step(states[0])} }
}

// ScanMany is Scan with several states, which step advances together.
func ScanMany(t Dim, inits []any, step func(states []Expr) []Expr) []Expr {
	return scan(ir.Scan, t, inits, step)[:len(inits):len(inits)]
}

// ScanManyBack is ScanBack with several states.
func ScanManyBack(t Dim, inits []any, step func(states []Expr) []Expr) []Expr {
	return scan(ir.ReverseScan, t, inits, step)[:len(inits):len(inits)]
}

// scan returns each state along t, and then each after the last step.
func scan(op ir.Op, t Dim, inits []any, step func(states []Expr) []Expr) []Expr {
	results := make([]Expr, 2*len(inits))
	outcome := with(inits...).over(t).do(func(m *Model, inits []Expr) Expr {
		needFunction("the step of the scan", step != nil)
		if len(inits) == 0 {
			fail("the scan over %s has no state", t).try("give at least one initial value")
		}
		for _, init := range inits {
			if init.dims.Has(t.dim) {
				fail("the start of the scan over %s has that dim: %s", t, init.shape()).try("take one position of it, such as x.Pick(dim, 0)")
			}
		}
		b := m.newBody(inits, t.dim)
		steps := b.run("the scan over "+t.String(), step)
		tuple := b.recurrence(op, t.dim, steps).Node()
		for k := range results {
			state := k % len(inits)
			results[k] = b.result(tuple, k, state).asInteger(inits[state].integer && steps[state].integer)
		}
		return results[0]
	})
	for k := range results {
		if outcome.broken {
			results[k] = outcome
		}
	}
	return results
}

// A body is the step function of a scan or an ODE that is being built.
type body struct {
	model         *Model
	binder        int
	inits, states []Expr
	outer         ir.Dims // the dims of the scans that enclose it
}

// newBody makes the states, which vary over their inits' dims and over the dim that they are carried along, if any.
func (m *Model) newBody(inits []Expr, along ...*ir.Dim) *body {
	b := &body{model: m, binder: m.ir.Graph.NewBinder(), inits: inits, outer: m.scans}
	if again := b.outer.Shared(along...); len(again) > 0 {
		fail("a scan over %s lies inside another over the same dim", again).try("scan over its Twin()")
	}
	scans := b.outer.With(along...)
	for k, init := range inits {
		state := m.expr(m.ir.Graph.NewCarry(b.binder, k, init.dims.With(scans...)))
		state.scans, state.integer = scans, init.integer
		b.states = append(b.states, state)
	}
	return b
}

// run calls the user's step function and checks what it returns.
func (b *body) run(name string, step func(states []Expr) []Expr) []Expr {
	m := b.model
	m.scans = b.states[0].scans
	defer func() { m.scans = b.outer }()
	var steps []Expr
	m.with(appendEach(nil, step(append([]Expr(nil), b.states...)))...).do(func(_ *Model, x []Expr) Expr {
		steps = x
		return Expr{}
	}).sound()
	if len(steps) != len(b.states) {
		fail("%s has %d states, but its step returns %d", name, len(b.states), len(steps)).try("return one value for each state")
	}
	for k, next := range steps {
		if extra := next.dims.Without(b.states[k].dims...); len(extra) > 0 {
			fail("the step of %s varies over %s, but its start does not", name, extra).
				try("give the start that dim with mc.Broadcast, or reduce the step")
		}
	}
	return steps
}

func (b *body) recurrence(op ir.Op, along *ir.Dim, steps []Expr) ir.Recurrence {
	m := b.model
	return ir.Recurrence{Op: op, Binder: b.binder, Along: along, Carries: m.nodes(b.states), Inits: m.nodes(b.inits), Steps: m.nodes(steps)}
}

func (b *body) result(tuple *ir.Node, k, state int) Expr {
	x := b.model.expr(tuple.Select(k), b.inits[state])
	x.scans = b.outer
	return x
}

// runningSum is the sum of x over the positions of d before the current one.
func runningSum(x Expr, d Dim) Expr { return prefixSum(ir.Scan, x, d) }

// remainingSum is the sum of x over the current position of d and those after it.
func remainingSum(x Expr, d Dim) Expr { return prefixSum(ir.ReverseScan, x, d).Add(x) }

func prefixSum(op ir.Op, x Expr, d Dim) Expr {
	zero := Add(0).spread(d.model, x.sound().dims.Without(d.dim)...)
	return scan(op, d, []any{zero}, func(sum []Expr) []Expr { return []Expr{sum[0].Add(x)} })[0]
}

// CumSum is the sum of x over the positions of d up to and including the current one.
func CumSum(x any, d Dim) Expr {
	return with(x).over(d).do(func(_ *Model, x []Expr) Expr {
		x[0].needOwnDims("CumSum", d.dim)
		return runningSum(x[0], d).Add(x[0])
	})
}
