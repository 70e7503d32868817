// Package target is the contract between a model and the samplers: what a
// generated model provides, and all that a sampler may ask of it.
//
// A point has two flat forms. The unconstrained vector q is what samplers move.
// A row holds every parameter on its natural scale and then every
// deterministic. Both list variables in the order declared, last axis fastest.
package target

// A Model is a posterior with its data bound. It is immutable and safe to share.
type Model interface {
	// Name is the name of the model's function.
	Name() string
	// Dim is the length of the unconstrained vector.
	Dim() int
	// Variables lists the parameters and then the deterministics.
	Variables() []Variable
	// Evaluator returns a new evaluator, for use by one goroutine.
	Evaluator() Evaluator
}

// An Evaluator computes the log density of the unconstrained vector, with the
// Jacobian and all constants. It owns its scratch memory and never allocates.
// Outside the support the density is -Inf and the gradient means nothing.
type Evaluator interface {
	// LogProbGrad returns the log density at q and overwrites grad with its gradient.
	LogProbGrad(q, grad []float64) float64
	// Grad overwrites grad, skipping what only the value needs.
	Grad(q, grad []float64)
	// LogProb returns the log density, skipping what only the gradient needs.
	LogProb(q []float64) float64
}

// A Transformer is an Evaluator whose rows differ from its unconstrained
// vector. For any other, the row is q itself.
type Transformer interface {
	// ToRow overwrites row with the parameters and deterministics at q.
	ToRow(q, row []float64)
	// FromRow overwrites q with the point whose parameters lead row. A value
	// outside its support, or on its edge, gives entries that are not finite.
	FromRow(row, q []float64)
}

// A Splitter is an Evaluator whose density is a fixed part plus a sum over rows, which threads can share.
type Splitter interface {
	// Work returns the number of rows, and rough counts of the arithmetic for them all and for the rest.
	Work() (rows int, rowWork, otherWork float64)
	// Restrict leaves all other rows out of the density. The span's ends are multiples of vec.Block, or the last row's end.
	Restrict(rows Span)
}

// An Explainer is an Evaluator that can split its log density into terms.
type Explainer interface {
	// Terms returns the terms whose values add up to LogProb(q).
	Terms(q []float64) []Term
}

// A Term is one prior, observation or potential, and its share of a log density.
type Term struct {
	Name   string
	Source string // where it is declared, such as "model.go:17"
	Value  float64
}
