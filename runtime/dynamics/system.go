// Package dynamics is what the samplers share: a chain's view of a density, the
// metric, and the leapfrog integrator. Nothing in it allocates per step.
package dynamics

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/mcgen-dev/mcgen/runtime/target"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// A Point is a state of the Hamiltonian system. It carries the products with
// the inverse mass matrix Σ, so that a leapfrog step needs only one new product.
type Point struct {
	Position     []float64
	Momentum     []float64
	Velocity     []float64 // Σ·Momentum
	Gradient     []float64 // of the log density
	Acceleration []float64 // Σ·Gradient
	LogProb      float64
	Energy       float64 // +Inf wherever it would not be finite
}

// NewPoint returns the origin of a space of dim dimensions.
func NewPoint(dim int) *Point {
	stride := vec.Padded(dim)
	block := vec.Make(5 * stride)
	part := func(i int) []float64 { return block[i*stride:][:dim:dim] }
	return &Point{Position: part(0), Momentum: part(1), Velocity: part(2), Gradient: part(3), Acceleration: part(4)}
}

// MoveTo copies what outlives a trajectory: position, gradient, density and energy.
func (p *Point) MoveTo(other *Point) {
	copy(p.Position, other.Position)
	copy(p.Gradient, other.Gradient)
	p.LogProb, p.Energy = other.LogProb, other.Energy
}

// A System is one chain's density, coordinates, metric and random numbers.
//
// Once its context is cancelled the density reads as -Inf without being
// evaluated, which ends any trajectory; the caller drops that transition.
type System struct {
	Rand *rand.Rand
	// Centring gives the coordinates of every Point. If it is not nil, the
	// evaluator must be a target.Recentrer.
	Centring *target.Centring
	// Evaluations counts the calls of the evaluator.
	Evaluations int64

	ctx        context.Context
	evaluator  target.Evaluator
	recentrer  target.Recentrer
	mass       inverseMass
	dim        int
	impossible []float64
}

// NewSystem returns a system with the unit metric, in the evaluator's own coordinates.
func NewSystem(ctx context.Context, evaluator target.Evaluator, dim int, random *rand.Rand) *System {
	s := &System{Rand: random, ctx: ctx, evaluator: evaluator, dim: dim, impossible: make([]float64, 0, dim)}
	s.recentrer, _ = evaluator.(target.Recentrer)
	s.SetMetric(UnitMetric(dim))
	return s
}

// Dim is the length of a position.
func (s *System) Dim() int { return s.dim }

// Recentrer returns the evaluator if it can change coordinates, or else nil.
func (s *System) Recentrer() target.Recentrer { return s.recentrer }

// Metric returns the metric in use.
func (s *System) Metric() Metric { return s.mass.Metric }

// SetMetric takes effect at the next Launch. The metric must not change afterwards.
func (s *System) SetMetric(m Metric) { s.mass.set(m) }

// Evaluate sets the log density and gradient of p from its position.
func (s *System) Evaluate(p *Point) {
	if s.ctx.Err() != nil {
		p.LogProb = math.Inf(-1)
		return
	}
	s.Evaluations++
	if s.Centring != nil {
		p.LogProb = s.recentrer.LogProbGradIn(s.Centring, p.Position, p.Gradient)
	} else {
		p.LogProb = s.evaluator.LogProbGrad(p.Position, p.Gradient)
	}
	if p.LogProb < -math.MaxFloat64 {
		s.impossible = append(s.impossible[:0], p.Position...)
	}
}

// TakeImpossible returns the last position of zero density since the previous call,
// or nil. It is valid until the next evaluation.
func (s *System) TakeImpossible() []float64 {
	position := s.impossible
	if s.impossible = s.impossible[:0]; len(position) == 0 {
		return nil
	}
	return position
}

// EvaluateValue is Evaluate for samplers that do not read the gradient.
func (s *System) EvaluateValue(p *Point) {
	if s.Centring != nil || s.ctx.Err() != nil {
		s.Evaluate(p)
		return
	}
	s.Evaluations++
	p.LogProb = s.evaluator.LogProb(p.Position)
}

// DrawVelocity draws p's momentum from N(0, Σ⁻¹), so that its velocity is N(0, Σ).
func (s *System) DrawVelocity(p *Point) {
	s.mass.drawMomentum(p.Momentum, s.Rand)
	s.mass.times(p.Velocity, p.Momentum)
}

// Launch readies the evaluated point p for a trajectory, with a fresh momentum.
func (s *System) Launch(p *Point) {
	s.mass.drawMomentum(p.Momentum, s.Rand)
	s.Prepare(p)
}

// Prepare readies the evaluated point p for a trajectory with the momentum it has.
func (s *System) Prepare(p *Point) {
	s.mass.times(p.Velocity, p.Momentum)
	s.mass.times(p.Acceleration, p.Gradient)
	p.setEnergy(vec.Dot(p.Momentum, p.Velocity))
}

func (p *Point) setEnergy(twiceKinetic float64) {
	p.Energy = 0.5*twiceKinetic - p.LogProb
	if !(p.Energy >= -math.MaxFloat64) {
		p.Energy = math.Inf(1)
	}
}
