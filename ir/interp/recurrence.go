package interp

import (
	"maps"
	"math"

	"github.com/mcgen-dev/mcgen/ir"
)

// flatten evaluates one node for each state of r, over that state's dims.
func (s *scope) flatten(r ir.Recurrence, nodes []*ir.Node) []float64 {
	var state []float64
	for k, n := range nodes {
		for p := range s.each(r.StateDims(k)) {
			state = append(state, s.at(n, p))
		}
	}
	return state
}

// spread is the inverse of flatten.
func (s *scope) spread(r ir.Recurrence, state []float64, put func(k int, p Point, v float64)) {
	for k := range r.Carries {
		for p := range s.each(r.StateDims(k)) {
			put(k, p, state[0])
			state = state[1:]
		}
	}
}

// body returns a scope in which r's carries hold state.
func (s *scope) body(r ir.Recurrence, state []float64, fixed Point) *scope {
	body := s.newScope(s, r.Binder)
	body.fixed = fixed
	body.spread(r, state, func(k int, p Point, v float64) {
		body.values[element{node: r.Carries[k], offset: s.offset(p, r.Carries[k].Dims)}] = v
	})
	return body
}

func (s *scope) scan(n *ir.Node) {
	r := n.Recurrence()
	state, size := s.flatten(r, r.Inits), s.Size(r.Along)
	for t := range size {
		if n.Op == ir.ReverseScan {
			t = size - 1 - t
		}
		body := s.body(r, state, s.fixed.with(r.Along, t))
		body.spread(r, state, func(k int, p Point, v float64) { s.store(n, k, p, v) })
		state = body.flatten(r, r.Steps)
	}
	s.spread(r, state, func(k int, p Point, v float64) { s.store(n, len(r.Carries)+k, p, v) })
}

// rungeKuttaStep is the longest step of the reference solver, which does not adapt.
const rungeKuttaStep = 1.0 / 128

func (s *scope) integrate(n *ir.Node) {
	r := n.Recurrence()
	for batch := range s.each(r.Batch) {
		system := s.newScope(s, -1)
		system.fixed = maps.Clone(batch)
		rates := func(t float64, z []float64) []float64 {
			body := s.body(r, z, batch)
			body.values[element{node: r.Clock, offset: s.offset(batch, r.Clock.Dims)}] = t
			return body.flatten(r, r.Steps)
		}
		now, state := s.at(r.Start, batch), system.flatten(r, r.Inits)
		for i := range s.Size(r.Along) {
			next := s.at(r.Times, batch.with(r.Along, i))
			state, now = rungeKutta(rates, state, now, next), next
			system.spread(r, state, func(k int, p Point, v float64) { s.store(n, k, p.with(r.Along, i), v) })
		}
	}
}

// rungeKutta takes z from one time to another by the classical fourth-order method.
func rungeKutta(rates func(float64, []float64) []float64, z []float64, from, to float64) []float64 {
	along := func(z []float64, h float64, k []float64) []float64 {
		moved := make([]float64, len(z))
		for i := range z {
			moved[i] = z[i] + h*k[i]
		}
		return moved
	}
	steps := math.Ceil((to - from) / rungeKuttaStep)
	h := (to - from) / steps
	for i := range int(steps) {
		t := from + float64(i)*h
		k1 := rates(t, z)
		k2 := rates(t+h/2, along(z, h/2, k1))
		k3 := rates(t+h/2, along(z, h/2, k2))
		k4 := rates(t+h, along(z, h, k3))
		z = along(along(along(along(z, h/6, k1), h/3, k2), h/3, k3), h/6, k4)
	}
	return z
}
