package dynamics

import (
	"github.com/mcgen-dev/mcgen/runtime/internal/tape"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// Sync records or plays what the next transition reads of a point.
func (p *Point) Sync(t *tape.Tape) {
	t.Array(p.Position)
	t.Array(p.Gradient)
	t.Floats(&p.LogProb)
}

// Sync records or plays what a system carries from one transition to the next, less its random numbers.
func (s *System) Sync(t *tape.Tape) {
	tape.Counts(t, &s.Evaluations)
	if t.If(len(s.impossible) > 0) {
		t.Slice(&s.impossible, s.dim)
	}
	if t.If(s.Centring != nil) {
		if t.Playing() {
			s.Centring = new(target.Centring)
		}
		t.Require(s.recentrer != nil)
		t.Slice(&s.Centring.A, s.dim)
		t.Slice(&s.Centring.B, s.dim)
		t.Slice(&s.Centring.LogScale, s.dim)
	}
	metric := s.Metric()
	rank := metric.Rank()
	t.Index(&rank, s.dim+1)
	t.Slice(&metric.Scale, s.dim)
	t.Slice(&metric.Variances, rank)
	t.Slice(&metric.Directions, rank*s.dim)
	if t.Playing() {
		s.SetMetric(metric)
	}
}

// Sync records or plays the orbit.
func (o *Orbit) Sync(t *tape.Tape) {
	t.Bools(&o.Whitened)
	t.Floats(&o.Turn)
	t.Require(o.Valid())
}
