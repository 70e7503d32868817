// Package lower turns a program's expressions into loops. It selects a step for
// each value that is worth keeping, nests the steps so that a long dim is walked
// as few times as possible, and gives each value the least storage that will do.
//
// A long dim is walked in blocks that fit the first-level cache, with one call
// of runtime/vec for each step. Everything else is plain Go.
package lower

import (
	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/ir"
)

// An Item is a loop or a step.
type Item struct {
	Loop *Loop
	Step *Step
	// Starts lists the arrays whose life begins here, to be declared and cleared.
	Starts []*Array
}

// A Loop runs its body for each position of a dim, or for each block of them.
type Loop struct {
	Dim     *ir.Dim
	Blocked bool
	Body    []*Item
}

// A Kind is a kind of step.
type Kind uint8

// The kinds of step. In a blocked loop, all but Kernel run over the block in a Go loop of their own.
const (
	Assign     Kind = iota // Dest = Node
	Fold                   // Dest += Node, or its maximum with Node, as Dest's Fold says
	Kernel                 // call vec.Name with Args, and fold what it returns into Returns
	Pair                   // Returns = the softplus and the logistic of Node
	Term                   // add Node to the result
	Check                  // refuse the data unless Check holds
	Recurrence             // run the scan or ODE Node
	Call                   // call the routine Node with Args
	Shrink                 // Dest = Node, a step of shrinking the data, with Args
)

// A Step is one statement, give or take.
type Step struct {
	Kind  Kind
	Label string // the term or output that first needs it
	Node  *ir.Node
	Dest  Ref
	// Reads holds the stored values in its expressions. Any other node is spelled out.
	Reads map[*ir.Node]*Array

	Name    string
	Args    []Arg
	Returns []*Array
	Index   *Index // the receiver of Gather and ScatterAdd

	TermIndex int
	Faults    *ir.Node // a Term is −Inf unless this is 0
	Check     *ir.Check
	Body      *Body

	loops  ir.Dims
	writes []*Array
	needs  []need
}

// A need is a step's use of an array. Along the moved dims it reads other positions than its own.
type need struct {
	array *Array
	moved ir.Dims
}

// A Ref is an array at the current position, but for the dims in At.
type Ref struct {
	Array *Array
	At    map[*ir.Dim]*ir.Node
}

// An Arg is an argument of a kernel or a routine.
type Arg struct {
	Kind ArgKind
	Node *ir.Node // for Scalar
	Ref
	Along []*ir.Dim
}

// An ArgKind is a way of passing an argument.
type ArgKind uint8

// The kinds of argument.
const (
	Scalar ArgKind = iota
	Block          // the current block of the array
	Whole          // the array over Along, its last axes
	Matrix         // the array from the current block on, and then its stride over Along[0]
)

// A Body is the inside of a scan or an ODE.
type Body struct {
	States, Next []*Array // for an ODE, Next is the rates
	Results      []*Array // nil where unused
	Init, Step   []*Item
	Batch        []*ir.Dim

	// For an ODE:
	Starts []*Array
	Clock  *Array
	Times  Ref
}

// An Array is a stored value, which may be a single number.
type Array struct {
	Name    string   // a hint
	Subject string   // the term or variable that it was first needed for
	Node    *ir.Node // what it holds, or nil
	Place   Place
	// Axes are the dims that it is stored over, slowest first. The loops that it lives in fix its others.
	Axes []*ir.Dim
	// InBlock, if set, is one more axis, the fastest, of which only the current block is stored.
	InBlock *ir.Dim
	Fold    ir.Op // Sum, MaxOver or Pivot if it accumulates

	Number int       // of a Temp or a Spill
	Slot   plan.Slot // for InSlot
	Before []*Array  // for Packed: the arrays ahead of it in the vector Name

	dims     ir.Dims
	complete ir.Dims // the dims whose loops finish it position by position
	pinned   bool    // Place and Axes are settled from the start
	writers  []*Step
}

// A Place is a kind of storage.
type Place uint8

// The places.
const (
	Local   Place = iota // a float64 variable
	Temp                 // a buffer of one block
	Scratch              // a slice that the evaluator owns
	Spill                // a number that the evaluator keeps between the parts of a long program
	InSlot               // part of a vector that the method is given
	Field                // data, or something computed from it, in the model
	Packed               // part of an ODE's state vector
)

// An Index is a column of positions that the model holds as a vec.Index.
type Index struct {
	Node      *ir.Node
	Positions *Array // Node's values, needed only while binding
	Into      *ir.Dim
}

// Walk calls visit for each item, a loop before its body. It does not enter recurrences.
func Walk(items []*Item, visit func(*Item)) {
	for _, item := range items {
		visit(item)
		if item.Loop != nil {
			Walk(item.Loop.Body, visit)
		}
	}
}
