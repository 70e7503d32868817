package mcmc

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/random"
	"github.com/mcgen-dev/mcgen/runtime/target"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// A sweeper draws the scale and the level of each ridge afresh before each transition of its
// kernel, and leaves the contrasts, which are all that the likelihood sees (Liu and Sabatti 2000,
// "Generalised Gibbs sampler and multigrid Monte Carlo"). The level has sd σ/√J, so a
// ridge is also a funnel, which no metric and no centring of single elements straightens.
type sweeper struct {
	dynamics.Kernel
	system *dynamics.System
	frame  *frame
	ridges []ridge

	proposal      *dynamics.Point
	own, weights  []float64
	residuals     []float64
	loc, logScale []float64 // as they were before the levels moved
	stretches     []float64 // the change in each ridge's log σ
}

// withSweeps adds sweeps to the kernel, if the density has ridges. It looks for them at the point p.
func withSweeps(kernel dynamics.Kernel, system *dynamics.System, f *frame, p *dynamics.Point) dynamics.Kernel {
	if system.Centring == nil {
		return kernel
	}
	s := newSweeper(kernel, system, f)
	if s.findRidges(p); len(s.ridges) == 0 {
		return kernel
	}
	s.stretches = make([]float64, len(s.ridges))
	return s
}

func newSweeper(kernel dynamics.Kernel, system *dynamics.System, f *frame) *sweeper {
	dim := system.Dim()
	return &sweeper{Kernel: kernel, system: system, frame: f, proposal: dynamics.NewPoint(dim),
		own: vec.Make(dim), weights: vec.Make(dim), residuals: vec.Make(dim), loc: vec.Make(dim), logScale: vec.Make(dim)}
}

// Transition implements dynamics.Kernel.
func (s *sweeper) Transition(p *dynamics.Point, pace dynamics.Pace) dynamics.Stats {
	s.sweep(p)
	stats := s.Kernel.Transition(p, pace)
	stats.Steps++
	return stats
}

// sweep is a Metropolis-Hastings step, so it is right whatever findRidges found. It proposes
// each σ as if its prior were flat, which makes the scatter χ², and then each level from its prior.
func (s *sweeper) sweep(p *dynamics.Point) {
	f, centring, r := s.frame, s.system.Centring, s.system.Rand
	logRatio := f.toOwn(s.own, centring, p.Position) - p.LogProb
	for k, ridge := range s.ridges {
		now, scatter := s.measure(ridge.batch), 2*math.Exp(random.LogGamma(r, ridge.freedom()/2))
		s.stretches[k] = math.Log(now.scatter/scatter) / 2
		s.own[ridge.scale] += s.stretches[k] / ridge.slope
		logRatio += now.logLevelDensity() - ridge.logScatterDensity(scatter)
	}
	s.loadPriors()
	for k, ridge := range s.ridges {
		next := s.measure(ridge.batch)
		level := random.Normal(r) / math.Sqrt(next.precision)
		s.shift(ridge, level-next.level)
		next.level = level
		logRatio += ridge.logScatterDensity(next.scatter*math.Exp(2*s.stretches[k])) - next.logLevelDensity()
	}
	f.fromOwn(s.proposal.Position, centring, s.own)
	s.system.Evaluate(s.proposal)
	logRatio += s.proposal.LogProb - f.logJacobian(centring)
	if r.Float64() < dynamics.AcceptProbability(logRatio) && s.priorsStayed() {
		p.MoveTo(s.proposal)
	}
}

func (s *sweeper) shift(r ridge, delta float64) {
	vec.Linear1(r.batch.Of(s.own), delta, 1, r.batch.Of(s.own))
	s.own[r.intercept] += r.sign * delta
}

// loadPriors finds μ and σ at own, and remembers them.
func (s *sweeper) loadPriors() {
	s.frame.fromOwn(s.frame.own, s.frame.centred, s.own)
	copy(s.loc, s.frame.loc)
	copy(s.logScale, s.frame.logScale)
}

// priorsStayed reports whether no μ or σ has moved since loadPriors, which the ratio takes for granted.
func (s *sweeper) priorsStayed() bool {
	const rounding = 1e-12
	return floats.EqualApprox(s.frame.logScale, s.logScale, rounding) && floats.EqualApprox(s.frame.loc, s.loc, rounding)
}

// A spread describes a batch's u − μ, with weights σ⁻².
type spread struct {
	precision float64 // the sum of the weights
	level     float64 // the mean
	scatter   float64 // the sum of squares about it
}

func (s spread) logLevelDensity() float64 {
	return (math.Log(s.precision) - s.precision*s.level*s.level) / 2
}

// measure describes a batch of own, under the frame's latest μ and σ.
func (s *sweeper) measure(batch target.Span) spread {
	weights, residuals := batch.Of(s.weights), batch.Of(s.residuals)
	vec.Scale(weights, -2, batch.Of(s.frame.logScale))
	vec.Exp(weights, weights)
	vec.Sub(residuals, batch.Of(s.own), batch.Of(s.frame.loc))
	precision := vec.Sum(weights)
	level := vec.Dot(weights, residuals) / precision
	vec.Linear1(residuals, -level, 1, residuals)
	vec.Mul(weights, weights, residuals)
	return spread{precision, level, vec.Dot(weights, residuals)}
}
