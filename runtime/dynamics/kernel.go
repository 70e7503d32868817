package dynamics

import "math"

// DivergentError is the rise in energy beyond which a trajectory has diverged.
// A fall, however large, is a chain coming in from a tail.
const DivergentError = 1000

// A Kernel is a Markov transition that leaves its system's density invariant.
type Kernel interface {
	// Transition moves the evaluated point p to the chain's next state.
	Transition(p *Point, pace Pace) Stats
}

// A Pace is what warm-up tells a Kernel.
type Pace struct {
	StepSize float64
	// RoughDepth, if positive, asks for a cheap transition of fewer than
	// 2^RoughDepth plain steps, because the metric is still a guess.
	RoughDepth int
	Orbit
}

// An Orbit is what warm-up knows of trajectories under the metric. Only NUTS reads it.
type Orbit struct {
	// Whitened says that the metric has been fitted, so that most directions have a period near 2π.
	Whitened bool
	// Turn, if positive, is the angle after which even the slowest coordinate has forgotten its start.
	Turn float64
}

// Valid reports whether warm-up could have learned the orbit.
func (o Orbit) Valid() bool { return o.Turn == 0 || o.Whitened && o.Turn > 0 && o.Turn < 2*math.Pi }

// Stats describes one transition. The comments give the columns of Stan's CSV.
type Stats struct {
	LogProb    float64 // lp__
	AcceptStat float64 // accept_stat__
	StepSize   float64 // stepsize__, before jitter
	Energy     float64 // energy__
	TreeDepth  int     // treedepth__; 0 where no tree was built
	Steps      int     // n_leapfrog__: every evaluation of the density
	Divergent  bool    // divergent__
	Saturated  bool    // the tree reached its greatest depth without turning
	Refined    bool    // NUTS had to cut a step into smaller ones
	Moved      bool    // the chain left its previous position
}

// Jitter returns the step size times a Uniform(0.9, 1.1), which keeps
// trajectories from resonating with the density.
func (s *System) Jitter(step float64) float64 {
	return step * (0.9 + 0.2*s.Rand.Float64())
}

// AcceptProbability is min(1, exp(logRatio)), and 0 for NaN.
func AcceptProbability(logRatio float64) float64 {
	switch {
	case logRatio >= 0:
		return 1
	case logRatio < 0:
		return math.Exp(logRatio)
	}
	return 0
}
