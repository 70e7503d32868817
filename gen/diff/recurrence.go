package diff

import (
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// bodySweep prepares to carry adjoints from r's steps to its carries and to what it captures.
func (s *sweep) bodySweep(r ir.Recurrence, captures []*ir.Node) *sweep {
	active := setOf(r.Carries)
	for _, c := range captures {
		active[c] = s.active[c]
	}
	body := newSweep(s.shared, r.Steps, setOf(slices.Concat(r.Carries, captures)), active)
	body.keep = s.keep.With(r.Batch...)
	return body
}

// pullScan builds the adjoint of a scan, which is a scan the other way. Its
// state μ at position t is the adjoint of what the step at t returns, so
//
//	next μ = (adjoint of the state at t) + (∂step/∂state)ᵀ·μ.
//
// Only that linear recurrence stays in a loop: the derivatives in it, and those
// in what the step captures, are computed from the stored states all at once.
func (s *sweep) pullScan(n *ir.Node, results map[int]adjoint) {
	forward, g := n.Recurrence(), n.Graph()
	captures, count := forward.Captures(), len(forward.Carries)
	body := s.bodySweep(forward, captures)
	back := ir.Recurrence{Op: ir.ReverseScan, Binder: g.NewBinder(), Along: forward.Along}
	if n.Op == ir.ReverseScan {
		back.Op = ir.Scan
	}

	// The step at the last position is never used, so it is seen through a mask.
	seed := adjoint{sight: masked}
	extra := s.keep
	for k := range 2 * count {
		if adj, ok := results[k]; ok {
			seed.steep, extra = seed.steep || adj.steep, extra.With(adj.node.Dims.Without(n.ResultDims(k)...)...)
		} else {
			results[k] = adjoint{node: n.Num(0)}
		}
	}
	for k, carry := range forward.Carries {
		back.Carries = append(back.Carries, g.NewCarry(back.Binder, k, carry.Dims.With(extra...)))
		back.Inits = append(back.Inits, results[count+k].node)
		body.add(forward.Steps[k], seed.through(back.Carries[k], masked), carry.Dims)
	}
	body.run()

	states := selects(n, count)
	stored := ir.Substitution(forward.Carries, states)
	for k, carry := range forward.Carries {
		back.Steps = append(back.Steps, results[k].node.Add(stored.Rewrite(body.total(carry).node)))
	}
	reverse := back.Node()

	solved := ir.Substitution(slices.Concat(forward.Carries, back.Carries), slices.Concat(states, selects(reverse, count)))
	for _, c := range captures {
		adj := body.total(c)
		s.add(c, adj.through(solved.Rewrite(adj.node), masked), nil)
	}
	for k, init := range forward.Inits {
		s.add(init, seed.through(reverse.Select(count+k), masked), forward.StateDims(k))
	}
}

func selects(tuple *ir.Node, count int) []*ir.Node {
	results := make([]*ir.Node, count)
	for k := range results {
		results[k] = tuple.Select(k)
	}
	return results
}

// pullODE solves for the sensitivity S = ∂z/∂p of the state z to each thing p
// that its start or its rates f read, along with z itself:
//
//	dS/dt = (∂f/∂z)·S + ∂f/∂p.
//
// The Jacobians come from one reverse sweep whose seed is the identity matrix.
func (s *sweep) pullODE(n *ir.Node, adj adjoint) {
	r := n.Recurrence()
	if len(r.Carries) != 1 {
		s.fail(n)
		return
	}
	z, init, rates, captures := r.Carries[0], r.Inits[0], r.Steps[0], r.Captures()
	components := z.Dims.Without(r.Batch...)
	rows, inner := freshTwins(components), freshTwins(components)
	unit := identity(n, components, rows)
	body := s.bodySweep(r, captures)
	body.add(rates, adjoint{node: unit, sight: exposed}, z.Dims)
	body.run()
	jacobian := renamed(body.total(z).node, components, inner)

	// A sensitivity has the dims rows for z, and the dims of its source for p.
	type source struct {
		node *ir.Node
		dims ir.Dims
	}
	var sources []source
	follow := func(p source, start, forcing *ir.Node) {
		carry := n.Graph().NewCarry(r.Binder, len(r.Carries), p.dims.With(rows...).With(r.Batch...))
		step := jacobian.Mul(renamed(carry, rows, inner)).Sum(inner...).Add(forcing)
		r.Carries, r.Inits, r.Steps = append(r.Carries, carry), append(r.Inits, start), append(r.Steps, step)
		sources = append(sources, p)
	}
	if s.active[init] || s.active[r.Start] {
		follow(source{dims: z.Dims}, unit, n.Num(0))
	}
	for _, c := range captures {
		if body.active[c] {
			follow(source{c, c.Dims}, n.Num(0), body.total(c).node)
		}
	}
	solution := r.Node()
	s.better[n.Select(0)] = solution.Select(0)

	ratesAt := func(t, state *ir.Node) *ir.Node {
		return ir.Substitution([]*ir.Node{r.Clock, z}, []*ir.Node{t, state}).Rewrite(rates)
	}
	for i, p := range sources {
		toSource := renamed(adj.node, components, rows).Mul(solution.Select(i + 1)).Sum(append(rows, r.Along)...)
		if p.node != nil {
			s.add(p.node, adj.through(toSource, masked), r.Batch)
			continue
		}
		s.add(init, adj.through(toSource, masked), z.Dims)
		s.add(r.Start, adj.through(toSource.Mul(ratesAt(r.Start, init)).Neg(), masked), z.Dims)
	}
	s.add(r.Times, adj.through(adj.node.Mul(ratesAt(r.Times, solution.Select(0))), masked), z.Dims.With(r.Along))
}

func freshTwins(dims ir.Dims) []*ir.Dim {
	twins := make([]*ir.Dim, len(dims))
	for i, d := range dims {
		twins[i] = d.FreshTwin()
	}
	return twins
}

func renamed(x *ir.Node, from, to []*ir.Dim) *ir.Node {
	for i := range from {
		x = x.Rename(from[i], to[i])
	}
	return x
}
