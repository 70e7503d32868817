// Package jump is the contract between runtime/imh and a generated model that
// has discrete parameters, sites that come and go, or moves. The model offers
// small programs over its current state, and says what each one reads; all the
// logic of proposing and accepting stays in the runtime.
//
// The state is the parameters' part of a row, on the natural scale. A variable
// whose first axis changes size has room for its largest size, and its elements
// stand at the start. No program uses an absent element, whatever it holds, and
// none indexes out of range, whatever the state.
package jump

import (
	"math/rand/v2"

	"github.com/mcgen-dev/mcgen/runtime/target"
)

// An Evaluator is the evaluator of such a model. Its methods of the unconstrained
// vector are conditional on the discrete parameters in its state, which have no
// entries there. ToRow copies them into the row, and writes NaN for what is absent.
type Evaluator interface {
	target.Evaluator
	target.Transformer
	// State returns the evaluator's own state, to be changed in place. It starts as zeros.
	State() []float64
	// Resize must be called after a change to a variable that Resizes, before anything else.
	Resize()
	// Active overwrites mask with 1 for each entry of the unconstrained vector that exists, else 0.
	// The density ignores the others, and its gradient in them is 0.
	Active(mask []float64)
	// Describe lists the programs. They are bound to this evaluator and do not allocate.
	Describe() *Model
}

// A Program reads the evaluator's state and the frame's inputs, and writes the frame's outputs.
type Program func(f *Frame)

// A Frame holds what a Program is given, and what it gives back.
type Frame struct {
	At    []float64 // a position, one number for each axis of a Formula's Shape
	Aux   []float64 // a move's auxiliary values
	Scale float64   // a move's tuned step
	Rand  *rand.Rand

	Out    []float64   // at least Model.Outs long
	Arrays [][]float64 // at least as many, and as long, as Model.Arrays says
}

// A Model describes the programs.
type Model struct {
	Sites []Site // one for each parameter, in order
	// Terms add up to the natural-scale log density. The first are the priors, one
	// for each parameter, and each is -Inf if its parameter is outside its support.
	Terms []Formula
	Moves []Move

	Outs   int
	Arrays []int
}

// A Formula is a sum over rows that can be worked out whole, or for one row.
// Each program leaves its result, which may be NaN for -Inf, in Out[0].
type Formula struct {
	Whole Program
	Row   Program // the row At; nil if no read is local
	Rows  Program // every row, in Arrays[0]; nil if no read of a discrete parameter is local
	Shape []int   // of the rows, last axis fastest
	Reads []Access
}

// An Access says that a formula reads a parameter. There may be several for one parameter.
type Access struct {
	Site int
	// Elements holds, for each row, the element that it reads, or a number
	// past the last if it reads none. If it is nil, any row may read any element.
	// It is shared by all evaluators.
	Elements []float64
}

// A Site is a parameter. It is made of units, the independent draws of its
// prior: single elements, or for a multivariate prior runs of Unit elements.
type Site struct {
	Discrete bool
	// Rough marks a continuous parameter that reaches an index or a count through
	// a comparison. It gets single-site steps in place of gradients.
	Rough   bool
	Simplex bool // each unit adds up to 1
	// Whole marks an ordered vector or a simplex along the axis that changes
	// size. It is one unit, which only a move can lengthen or shorten.
	Whole bool
	// Resizes marks a discrete parameter on which the size of some dim depends.
	Resizes bool

	Shape []int // of the units, last axis fastest; what At runs over in the programs below
	Unit  int

	// Length, unless nil, gives the current size of the first axis, and
	// SizedBy lists the parameters on which that depends.
	Length  Program
	SizedBy []int
	// Exists, unless nil, has a Row that is not 0 where the unit At exists, given
	// that it is within Length. Its Shape is the site's, and it has no Whole.
	Exists *Formula

	// Bounds gives the least and greatest value of a discrete element, which may be infinite, in Out[0] and Out[1].
	Bounds Program
	// Draw and Prior are set for a discrete parameter and for one that can be absent, unless it is Whole.
	// Draw puts a draw of the unit from its prior in Arrays[0]; it is nil if there is no way to draw.
	// Prior gives the unit's log prior density in Out[0].
	Draw, Prior Program
}

// A Move draws auxiliary values, and maps them and the state by an involution.
type Move struct {
	Name, Source string
	Aux          []Aux
	Tuned        bool // it reads Frame.Scale, a step size that warm-up is to adapt
	Body         Block
	Shortcuts    []Shortcut
}

// A Shortcut stands in for all the blocks on one path, once its auxiliary values have been drawn
// and found possible. It has no fresh or dropped sites, and is not to be used if any parameter is empty.
type Shortcut struct {
	Branches []bool // the outcomes of the path's tests
	// Block has only Apply, and the Writes to parameters, which are of single numbers and make no vector
	// longer on the way than it starts or ends. Apply leaves in Out[0] the log acceptance ratio without the forward
	// draws and the Rest. That is -Inf if the proposal is impossible, and NaN or +Inf if the shortcut does not apply.
	Block Block
	Rest  []int // the terms that have to be scored at the proposed state
}

// An Aux is an auxiliary value, which has its place in Frame.Aux.
type Aux struct {
	Name     string
	Discrete bool
}

// A Block is a move's body, or one branch in it. Going through its Steps in order
// draws the auxiliary values or scores them. Every Apply on that path then sees
// the same old state and old values. A value that no block sets is copied if the
// reverse path declares it too, and is otherwise used up.
type Block struct {
	Steps []Step

	Apply    Program // nil if the block writes nothing
	Writes   []Write // in order
	Reads    []Read  // what flows into the written values
	Partials []Partial
}

// A Step declares an auxiliary value if Draw is set, and otherwise is a branch.
type Step struct {
	Aux int
	// Draw puts a value in Out[0]. LogQ scores the one in Frame.Aux, and gives -Inf
	// or NaN if it is outside its support or the distribution is empty.
	Draw, LogQ Program

	Test       Program // Then if Out[0] is not 0
	Then, Else *Block
}

// An Op is a kind of Write.
type Op uint8

// The kinds of write. Positions are along a parameter's first axis, as the
// writes before have left it, and a position out of range rejects the move.
const (
	SetAux  Op = iota
	Assign     // every element, at the old length
	Insert     // before the position, which may be the length
	Delete     // it has no value
	Replace    // the value is all the elements at the position
)

// A Write changes an auxiliary value or a parameter.
type Write struct {
	Op       Op
	Target   int // in Move.Aux for SetAux, else in Model.Sites
	Position int // where in Out the position is
	Value    Result
}

// A Result is a number in Out, or one of the Arrays.
type Result struct {
	Array bool
	Index int
}

// A Read is an auxiliary value, or one or all of a parameter's elements.
type Read struct {
	Aux    bool
	Target int
	// Element is where in Out the element's flat position is, or All.
	// Two reads may turn out to be of the same element.
	Element int
}

// All marks the Read of a whole parameter or of a single number.
const All = -1

// A Partial is the derivative of a written real value in a real Read: a matrix with
// a row for each element written and a column for each read, at their largest
// sizes. Pairs that have none have derivative 0.
type Partial struct {
	Write, Read int
	Value       Result
	Diagonal    bool // only the diagonal is stored
}
