package dynamics

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// From this length on, a vector kernel per operation beats one fused Go loop.
const longVector = 24

// Leapfrog sets to one step after from, or before it if step is negative.
// The two may be the same point.
func (s *System) Leapfrog(to, from *Point, step float64) { s.shear(to, from, step/2, step) }

// Rotate is Leapfrog with a shorter drift, which makes its three shears an exact rotation
// by Angle(step) where the metric whitens a normal (Paeth 1986). It is as reversible and
// keeps volume as well, but errs by the spread of the curvatures rather than by their size.
func (s *System) Rotate(to, from *Point, step float64) {
	s.shear(to, from, step/2, step/(1+step*step/4))
}

// Angle is the share of an orbit, in radians, that Rotate covers in one step.
func Angle(step float64) float64 { return 2 * math.Atan(step/2) }

// StepFor is the inverse of Angle.
func StepFor(angle float64) float64 { return 2 * math.Tan(angle/2) }

func (s *System) shear(to, from *Point, kickTime, driftTime float64) {
	kickAndDrift(to, from, kickTime, driftTime)
	s.Evaluate(to)
	s.mass.times(to.Acceleration, to.Gradient)
	to.setEnergy(kick(to, kickTime))
}

func kickAndDrift(to, from *Point, half, step float64) {
	n := len(from.Position)
	if n >= longVector {
		vec.AddScaled(to.Momentum, from.Momentum, half, from.Gradient)
		vec.AddScaled(to.Velocity, from.Velocity, half, from.Acceleration)
		vec.AddScaled(to.Position, from.Position, step, to.Velocity)
		return
	}
	p, v, g, a := from.Momentum[:n], from.Velocity[:n], from.Gradient[:n], from.Acceleration[:n]
	newQ, newP, newV := to.Position[:n], to.Momentum[:n], to.Velocity[:n]
	for i, q := range from.Position {
		velocity := v[i] + half*a[i]
		newP[i], newV[i], newQ[i] = p[i]+half*g[i], velocity, q+step*velocity
	}
}

// kick pushes the point for the given time and returns twice its kinetic energy.
func kick(point *Point, time float64) float64 {
	n := len(point.Gradient)
	p, v, a := point.Momentum[:n], point.Velocity[:n], point.Acceleration[:n]
	if n >= longVector {
		vec.AddScaled(p, p, time, point.Gradient)
		vec.AddScaled(v, v, time, a)
		return vec.Dot(p, v)
	}
	sum := 0.0
	for i, g := range point.Gradient {
		momentum, velocity := p[i]+time*g, v[i]+time*a[i]
		p[i], v[i] = momentum, velocity
		sum += momentum * velocity
	}
	return sum
}

// Turned reports whether either end of a stretch of trajectory is heading back
// towards the other. It is the same in every whitened frame. direction is +1
// if last is later than first and -1 if it is earlier; gap is scratch.
func Turned(first, last *Point, direction float64, gap []float64) bool {
	var atFirst, atLast float64
	if n := len(gap); n >= longVector {
		vec.Sub(gap, last.Position, first.Position)
		atFirst, atLast = vec.Dot2(gap, first.Momentum, last.Momentum)
	} else {
		from, p, lastP := first.Position[:n], first.Momentum[:n], last.Momentum[:n]
		for i, to := range last.Position[:n] {
			d := to - from[i]
			atFirst += d * p[i]
			atLast += d * lastP[i]
		}
	}
	return direction*atFirst <= 0 || direction*atLast <= 0
}
