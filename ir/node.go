// Package ir is mcgen's intermediate representation: a hash-consed graph of
// expressions in index notation.
//
// A node is a function of its dims: it has one number for each combination of
// positions along them. Equal expressions are the same node, and a node's
// arguments are older than it is, so ascending ID is a topological order.
// Integers are held as float64, exactly, up to 2⁵³.
package ir

import (
	"fmt"
	"slices"
)

// A Node is one operation applied to its arguments. Only Name may be changed.
type Node struct {
	ID int
	Form

	// Name is what the model calls this value, if anything. It only names variables.
	Name string

	Dims  Dims
	Type  Type
	Stage Stage
	Range Interval
	Grows bool  // it is made from an exponential, which can overflow at an ordinary point
	Open  []int // the scans and ODEs whose carried state it depends on, by Binder

	graph *Graph
}

// A Form is all that tells one node from another. Each Op says which fields it uses.
type Form struct {
	Op     Op
	Args   []*Node
	Value  float64
	Input  *Input
	Axes   []*Dim
	Shapes [][]*Dim
	Binder int
	Slot   int
}

// A Type is the kind of value that a node has.
type Type uint8

// The types.
const (
	Real  Type = iota
	Int        // a whole number, with no derivative
	Tuple      // several arrays, read with Select
	Table      // a way to shrink the rows of the data
)

func (t Type) String() string { return [...]string{"real", "int", "tuple", "table"}[t] }

// A Stage tells how often a node's value changes, and so where it is computed.
type Stage uint8

// The stages, earliest first.
const (
	Constant   Stage = iota // the same for every data set
	Data                    // fixed once data is bound
	Discrete                // changes with the discrete state
	Continuous              // changes at every gradient
	Random                  // drawn afresh at each evaluation
)

func (s Stage) String() string {
	return [...]string{"constant", "data", "discrete", "continuous", "random"}[s]
}

// A Pos is a line of the user's source.
type Pos struct {
	File string
	Line int
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// An Input is an array that comes from outside the graph.
type Input struct {
	Name  string
	Kind  InputKind
	Axes  []*Dim
	Into  *Dim // the dim that an index or factor points into
	Range Interval
	Pos   Pos
}

// An InputKind says where an input comes from and how it is written there.
type InputKind string

// The kinds of input. Indexes and factors count from 0 once they are in the graph.
const (
	RealData    InputKind = "real"
	IntData     InputKind = "int"
	IndexData   InputKind = "index"
	Index1Data  InputKind = "index1"
	FactorData  InputKind = "factor"
	GappyData   InputKind = "gappy" // reals, 0 in the gaps
	GivenData   InputKind = "given" // 0 in the gaps of the GappyData of the same name, else 1
	Variable    InputKind = "variable"
	IntVariable InputKind = "int variable"
)

// Varies reports whether an input of this kind is not data.
func (k InputKind) Varies() bool { return k == Variable || k == IntVariable }

// Graph returns the graph that n belongs to.
func (n *Node) Graph() *Graph { return n.graph }

// Is reports whether n is the constant v.
func (n *Node) Is(v float64) bool { return n.Op == Const && n.Value == v }

// Inside reports whether n depends on the state carried by the given binder.
func (n *Node) Inside(binder int) bool { return slices.Contains(n.Open, binder) }

// MayBlowUp reports whether n may be infinite or NaN in floating point.
func (n *Node) MayBlowUp() bool { return n.Range.Wild || n.Grows }

// Static reports whether n can be computed once, when the data is bound.
func (n *Node) Static() bool { return n.Stage <= Data && len(n.Open) == 0 }

// Named gives n a name unless it has one, or is a constant, and returns n.
func (n *Node) Named(name string) *Node {
	if n.Name == "" && n.Op != Const {
		n.Name = name
	}
	return n
}

// Num is the constant v in n's graph.
func (n *Node) Num(v float64) *Node { return n.graph.Const(v) }

// Add is n + x.
func (n *Node) Add(x *Node) *Node { return Apply(Add, n, x) }

// Sub is n − x.
func (n *Node) Sub(x *Node) *Node { return Apply(Sub, n, x) }

// Mul is n · x.
func (n *Node) Mul(x *Node) *Node { return Apply(Mul, n, x) }

// Div is n / x.
func (n *Node) Div(x *Node) *Node { return Apply(Div, n, x) }

// Neg is −n.
func (n *Node) Neg() *Node { return Apply(Neg, n) }

// Inverse is 1 / n.
func (n *Node) Inverse() *Node { return n.Num(1).Div(n) }

// Plus is n + v.
func (n *Node) Plus(v float64) *Node { return n.Add(n.Num(v)) }

// Times is v · n.
func (n *Node) Times(v float64) *Node { return n.Num(v).Mul(n) }
