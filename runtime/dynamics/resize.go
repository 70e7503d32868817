package dynamics

// Resize gives the point another number of dimensions, at most as many as it was made with.
func (p *Point) Resize(dim int) {
	p.Position, p.Momentum, p.Velocity = p.Position[:dim], p.Momentum[:dim], p.Velocity[:dim]
	p.Gradient, p.Acceleration = p.Gradient[:dim], p.Acceleration[:dim]
}

// Resize sets a metric of another number of dimensions, for an evaluator that has changed to suit.
func (s *System) Resize(m Metric) {
	s.dim = len(m.Scale)
	s.SetMetric(m)
}

// A Resizer is a Kernel that can follow its system's Resize.
type Resizer interface {
	Kernel
	// Resize takes at most as many dimensions as the kernel was made with.
	Resize(dim int)
}
