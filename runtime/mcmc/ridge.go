package mcmc

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/target"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// A ridge is a batch of J group effects u ~ Normal(μ, σ) and an intercept that the likelihood
// sees only as a sum: adding δ to every u and sign·δ to the intercept leaves it alone.
type ridge struct {
	batch            target.Span
	intercept, scale int     // places in the position
	sign             float64 // ±1
	slope            float64 // ∂ log σ / ∂ position[scale]
}

// freedom is that of the batch's scatter, given the contrasts, under a flat prior on σ.
func (r ridge) freedom() float64 { return float64(max(r.batch.Len()-2, 1)) }

// logScatterDensity is the log density of log scatter, up to a constant.
func (r ridge) logScatterDensity(scatter float64) float64 {
	return (r.freedom()*math.Log(scatter) - scatter) / 2
}

// findRidges moves each batch by δ. Less the prior's δ·Σσ⁻², the change in the
// batch's summed gradient is then exactly the change in its intercept's.
func (s *sweeper) findRidges(p *dynamics.Point) {
	const tolerance = 1e-7
	tuned := s.system.Centring
	defer func() { s.system.Centring = tuned }()
	s.system.Centring = s.frame.centred

	start, moved, change := dynamics.NewPoint(len(s.own)), s.proposal, vec.Make(len(s.own))
	s.frame.toOwn(start.Position, tuned, p.Position)
	s.system.Evaluate(start)
	for _, batch := range s.frame.tunable {
		copy(s.own, start.Position)
		s.loadPriors()
		pull := math.Sqrt(s.measure(batch).precision)
		copy(moved.Position, start.Position)
		vec.Linear1(batch.Of(moved.Position), 1/pull, 1, batch.Of(start.Position))
		s.system.Evaluate(moved)
		vec.Sub(change, moved.Gradient, start.Gradient)
		want := vec.Sum(batch.Of(change)) + pull
		s.clearTunable(change)
		intercept := slices.IndexFunc(change, func(c float64) bool { return math.Abs(math.Abs(c/want)-1) < tolerance })
		if intercept < 0 || math.Abs(want) < tolerance*pull || batch.Len() < 2 {
			continue
		}
		r := ridge{batch: batch, intercept: intercept, sign: -math.Copysign(1, change[intercept]*want)}
		r.scale, r.slope = s.findScale(batch)
		s.shift(r, 1/pull)
		if s.frame.fromOwn(s.frame.own, s.frame.centred, s.own); r.slope != 0 && s.priorsStayed() {
			s.ridges = append(s.ridges, r)
		}
	}
}

// findScale returns the place that moves the batch's log σ most. Σ log σ is the
// log Jacobian of non-centring the batch, so RecentreGrad gives its gradient.
func (s *sweeper) findScale(batch target.Span) (place int, slope float64) {
	centred, gradient := s.frame.centred, vec.Make(len(s.own))
	scaled := &target.Centring{A: centred.A, B: vec.Make(len(s.own)), LogScale: s.logScale}
	vec.Fill(batch.Of(scaled.B), 1)
	s.frame.recentrer.RecentreGrad(centred, scaled, s.own, centred.B, gradient)
	s.clearTunable(gradient)
	if place = floats.MaxIdx(gradient); -floats.Min(gradient) > gradient[place] {
		place = floats.MinIdx(gradient)
	}
	return place, gradient[place] / float64(batch.Len())
}

// clearTunable rules the batches out, so that one ridge's move never changes another's spread.
func (s *sweeper) clearTunable(x []float64) {
	for _, batch := range s.frame.tunable {
		vec.Fill(batch.Of(x), 0)
	}
}
