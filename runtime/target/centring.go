package target

// A Centring picks the coordinates in which a sampler sees each element x of a
// Tunable parameter, whose prior has location μ and scale σ:
//
//	x = μ + (q − A·μ)·exp(B·(log σ − LogScale))
//
// (A, B) = (1, 0) is centred, as in the Evaluator's own methods, and (0, 1) is
// non-centred. The slices line up with the unconstrained vector, and entries
// of other parameters are ignored.
type Centring struct {
	A, B, LogScale []float64
}

// A Recentrer is the Evaluator of a model that has Tunable parameters.
// Its outputs must not overlap its inputs.
type Recentrer interface {
	// LogProbGradIn is LogProbGrad in the coordinates of c, Jacobian included.
	LogProbGradIn(c *Centring, q, grad []float64) float64
	// Recentre overwrites out with the point q, taken from one set of coordinates
	// to another. It also sets the Tunable entries of loc and logScale to μ and log σ.
	Recentre(from, to *Centring, q, out, loc, logScale []float64)
	// RecentreGrad overwrites out with the gradient in the coordinates to,
	// given the point q in those coordinates and its gradient grad in from's.
	// It does not evaluate the density.
	RecentreGrad(from, to *Centring, q, grad, out []float64)
}
