// Package ode solves ordinary differential equations for generated models, by the adaptive
// Dormand-Prince 5(4) method. See Hairer, Nørsett and Wanner, Solving Ordinary Differential
// Equations I (1993), II.4 to II.6.
package ode

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// A Solver holds the scratch for systems of one size. It serves one goroutine.
type Solver struct {
	// Start is the state at t0. The caller fills it, and Solve leaves it alone.
	Start []float64

	relTol, absTol float64
	maxSteps       int

	// These are padded with zeros to whole vectors.
	z, next    []float64 // the state at either end of the step
	k          []float64 // the rates at each of its stages, end to end
	work, zero []float64
}

// New returns a solver for states of size entries. Each step keeps the estimated error of every
// entry z under absTol + relTol·(|z| + |Δz|). At most maxSteps steps are tried between two outputs.
func New(size int, relTol, absTol float64, maxSteps int) *Solver {
	const leastNormal = 0x1p-1022 // an entry that stays 0 must not give 0/0
	padded := vec.Padded(size)
	if size <= 4 {
		padded = 4
	}
	return &Solver{
		Start: make([]float64, size), relTol: relTol, absTol: max(absTol, leastNormal), maxSteps: maxSteps,
		z: vec.Make(padded), next: vec.Make(padded), k: vec.Make(stages * padded), work: vec.Make(padded), zero: vec.Make(padded),
	}
}

// stage returns the rates at a stage of the step.
func (s *Solver) stage(i int) []float64 { return s.k[i*len(s.z):][:len(s.Start)] }

// Solve follows z′ = rates(t, z) from Start at t0. The function rates overwrites all of dz and leaves z alone.
// The outs, end to end, receive a size × len(times) matrix with time fastest; each holds whole rows.
//
// All of it is NaN if the times decrease or precede t0, the steps run out or underflow, or the
// solution is not finite. A solve does not depend on earlier ones, and does not allocate.
func (s *Solver) Solve(rates func(t float64, z, dz []float64), t0 float64, times []float64, out ...[]float64) {
	if len(times) == 0 || len(s.Start) == 0 {
		return
	}
	if !ordered(t0, times) || !allFinite(s.Start) || !s.integrate(rates, t0, times, out) {
		for _, rows := range out {
			vec.Fill(rows, math.NaN())
		}
	}
}

func (s *Solver) integrate(rates func(t float64, z, dz []float64), t float64, times []float64, out [][]float64) bool {
	done, last := 0, times[len(times)-1]
	for ; done < len(times) && times[done] == t; done++ {
		record(out, done, len(times), s.Start)
	}
	if done == len(times) {
		return true
	}
	copy(s.z, s.Start)
	rates(t, s.z[:len(s.Start)], s.stage(0))
	if !allFinite(s.stage(0)) {
		return false
	}
	h, growth := s.firstStep(rates, t, last-t), maxGrowth
	for steps := 0; steps < s.maxSteps && h > leastStep(t); {
		end := t + h
		if t+stretch*h >= last {
			end = last
		}
		h = end - t
		steps++
		excess := s.step(rates, t, h, end)
		if !(excess <= 1) {
			h, growth = h*stepFactor(excess, 1), 1
			continue
		}
		for ; times[done] <= end; steps = 0 {
			record(out, done, len(times), s.interpolate((times[done]-t)/h, h))
			if done++; done == len(times) {
				return true
			}
		}
		s.z, s.next = s.next, s.z
		copy(s.stage(0), s.stage(stages-1))
		t, h, growth = end, h*stepFactor(excess, growth), maxGrowth
	}
	return false
}

// record writes z to one of the columns of out.
func record(out [][]float64, column, columns int, z []float64) {
	i := 0
	for _, rows := range out {
		for at := column; at < len(rows); at += columns {
			rows[at] = z[i]
			i++
		}
	}
}

// ordered reports whether t and then the times are finite and never decrease.
func ordered(t float64, times []float64) bool {
	span := times[len(times)-1] - t
	for _, next := range times {
		if !(next >= t) {
			return false
		}
		t = next
	}
	return span <= math.MaxFloat64
}

func allFinite(x []float64) bool {
	for _, v := range x {
		if v-v != 0 {
			return false
		}
	}
	return true
}
