package unroll

import "github.com/mcgen-dev/mcgen/ir"

// A cell is one element of one state of a recurrence.
type cell struct {
	state int
	at    point
}

// recurrence returns the elements of each result of a scan or an ODE.
func (s *scope) recurrence(n *ir.Node) []map[int]*ir.Node {
	if s.results[n] != nil {
		return s.results[n]
	}
	r, results := n.Recurrence(), make([]map[int]*ir.Node, n.Results())
	for k := range results {
		results[k] = map[int]*ir.Node{}
	}
	var cells []cell
	var inits []*ir.Node
	for k, init := range r.Inits {
		free := r.StateDims(k)
		for d := range s.fixed {
			free = free.Without(d)
		}
		for p := range s.points(s.fixed, free) {
			cells, inits = append(cells, cell{k, p}), append(inits, s.at(init, p))
		}
	}
	record := func(k int, p point, value *ir.Node) {
		if k < len(results) {
			results[k][s.offset(n.ResultDims(k), p)] = value
		}
	}
	if s.size(r.Along) > 0 {
		s.stepByStep(r, cells, inits, record)
	} else {
		s.cellByCell(r, cells, inits, record)
	}
	s.results[n] = results
	return results
}

// steps returns the next value of each cell, given its current one.
func (s *scope) steps(r ir.Recurrence, cells []cell, states []*ir.Node, fixed point) []*ir.Node {
	body := newScope(s, r.Binder, fixed)
	here := func(c cell) point { return c.at.with(r.Along, fixed[r.Along]) }
	for i, c := range cells {
		carry := r.Carries[c.state]
		body.done[element{carry, s.offset(carry.Dims, here(c))}] = states[i]
	}
	next := make([]*ir.Node, len(cells))
	for i, c := range cells {
		next[i] = body.at(r.Steps[c.state], here(c))
	}
	return next
}

// stepByStep writes out a scan along an unrolled dim.
func (s *scope) stepByStep(r ir.Recurrence, cells []cell, states []*ir.Node, record func(int, point, *ir.Node)) {
	for t := range s.size(r.Along) {
		if r.Op == ir.ReverseScan {
			t = s.size(r.Along) - 1 - t
		}
		for i, c := range cells {
			record(c.state, c.at.with(r.Along, t), states[i])
		}
		states = s.steps(r, cells, states, s.fixed.with(r.Along, t))
	}
	for i, c := range cells {
		record(len(r.Carries)+c.state, c.at, states[i])
	}
}

// cellByCell makes each cell a state of its own.
func (s *scope) cellByCell(r ir.Recurrence, cells []cell, inits []*ir.Node, record func(int, point, *ir.Node)) {
	split := r
	split.Carries, split.Inits = nil, inits
	for i, c := range cells {
		carry := r.Carries[c.state].Form
		carry.Slot, carry.Axes = i, s.long(carry.Axes)
		split.Carries = append(split.Carries, inits[i].Graph().Make(carry))
	}
	split.Steps = s.steps(r, cells, split.Carries, s.fixed)
	if r.Op == ir.ODE {
		split.Start, split.Times = s.at(r.Start, s.fixed), s.at(r.Times, s.fixed)
	}
	tuple := split.Node()
	for i, c := range cells {
		record(c.state, c.at, tuple.Select(i))
		if r.Op != ir.ODE {
			record(len(r.Carries)+c.state, c.at, tuple.Select(len(cells)+i))
		}
	}
}
