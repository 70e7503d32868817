package ode

import "github.com/mcgen-dev/mcgen/runtime/vec"

const stages = 7

// The Dormand-Prince tableau. Its last stage is taken at the next state, and is the next step's first.
var (
	nodes   = [stages]float64{0, 1.0 / 5, 3.0 / 10, 4.0 / 5, 8.0 / 9, 1, 1}
	weights = [stages][stages]float64{
		{},
		{1.0 / 5},
		{3.0 / 40, 9.0 / 40},
		{44.0 / 45, -56.0 / 15, 32.0 / 9},
		{19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
		{9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
		{35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84},
	}
	errorWeights = [stages]float64{71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40}
	bumpWeights  = [stages]float64{
		-12715105075.0 / 11282082432, 0, 87487479700.0 / 32700410799, -10690763975.0 / 1880347072,
		701980252875.0 / 199316789632, -1453857185.0 / 822651844, 69997945.0 / 29380423,
	}
)

// step goes from z at t to next at end, which is t + h. It returns the
// greatest ratio of an error to its tolerance, or NaN if next is not finite.
func (s *Solver) step(rates func(t float64, z, dz []float64), t, h, end float64) float64 {
	for i := 1; i < stages; i++ {
		vec.AddScaledMatVec(s.next, s.z, h, s.k, len(s.z), weights[i][:i])
		at := t + nodes[i]*h
		if at > end { // by rounding
			at = end
		}
		rates(at, s.next[:len(s.Start)], s.stage(i))
	}
	vec.AddScaledMatVec(s.work, s.zero, h, s.k, len(s.z), errorWeights[:])
	return vec.MaxRelativeError(s.work, s.z, s.next, s.absTol, s.relTol)
}

// interpolate returns the state a fraction u of the way through the step, to fourth order: the
// cubic through both ends and their slopes, plus a bump that vanishes with its slope at both.
func (s *Solver) interpolate(u, h float64) []float64 {
	v := 1 - u
	rise, bump := u*u*(3-2*u), u*u*v*v
	var w [stages]float64
	for i := range w {
		w[i] = rise*weights[stages-1][i] + bump*bumpWeights[i]
	}
	w[0] += u * v * v
	w[stages-1] -= u * u * v
	vec.AddScaledMatVec(s.work, s.z, h, s.k, len(s.z), w[:])
	return s.work
}
