package target

import "math/rand/v2"

// A Simulator is the Evaluator of a generated model, which can work from a row
// on the natural scale. Its outputs must not overlap its inputs. If it is also a
// jump.Evaluator, the row must first be copied to its state, and Resize called.
type Simulator interface {
	// Derive fills in the deterministics of a row from its parameters.
	Derive(row []float64)
	// DrawParams copies the parameters of row to out, but draws each element that is NaN
	// from its prior, given the parameters before it. One that has no way to draw stays NaN.
	// Where sizes change, only the first parameter with NaN is right until Resize is called again.
	DrawParams(r *rand.Rand, row, out []float64)
	// DrawObserved draws every observation, where its Predicted span says, whether or not its
	// ObserveIf condition holds. One that has no way to draw is NaN.
	DrawObserved(r *rand.Rand, row, out []float64)
	// Pointwise gives the log likelihood of each independent observation, where its
	// Pointwise span says: NaN where its condition does not hold.
	Pointwise(row, out []float64)
}

// A Described model can say what it is made of.
type Described interface {
	Model
	Info() *Info
}
