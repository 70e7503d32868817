package ode

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

const (
	safety    = 0.9
	maxGrowth = 10.0
	maxShrink = 0.2
	stretch   = 1.05 // a step grows by this much if it then reaches the last time
)

// leastStep is the step at which the stages' times could no longer be told apart.
func leastStep(t float64) float64 { return 0x1p-50 * math.Abs(t) }

// stepFactor scales a step whose error was excess times the tolerance.
func stepFactor(excess, growth float64) float64 {
	switch factor := safety * inverseFifthRoot(excess); {
	case factor < maxShrink:
		return maxShrink
	case factor > growth:
		return growth
	default:
		return factor
	}
}

// inverseFifthRoot is x^(−1/5) to within 4%, for the bits of a float64 are nearly linear in its logarithm.
// It ignores the sign, and takes NaN for a huge number.
func inverseFifthRoot(x float64) float64 {
	const one, centring = 1023 << 52, 1 << 52 / 20
	return math.Float64frombits(one + one/5 - centring - math.Float64bits(math.Abs(x))/5)
}

// firstStep guesses a step from the sizes of the state and its first two derivatives (Hairer et al., II.4).
func (s *Solver) firstStep(rates func(t float64, z, dz []float64), t, span float64) float64 {
	z, slope, work := s.Start, s.stage(0), s.work[:len(s.Start)]
	size, speed := s.inTolerances(z), s.inTolerances(slope)
	probe := 1e-6 * span
	if size > 1e-5 && speed > 1e-5 {
		probe = min(span, 0.01*size/speed)
	}
	vec.AddScaled(work, z, probe, slope)
	rates(t+probe, work, s.stage(1))
	vec.Sub(work, s.stage(1), slope)
	h := min(100*probe, inverseFifthRoot(100*max(speed, s.inTolerances(work)/probe)))
	if least := max(1e-12*span, 16*leastStep(t)); !(h > least) {
		return least
	}
	return h
}

// inTolerances returns the greatest ratio of an entry of x to the tolerance at the start.
func (s *Solver) inTolerances(x []float64) float64 {
	return vec.MaxRelativeError(x, s.Start, s.Start, s.absTol, s.relTol)
}
