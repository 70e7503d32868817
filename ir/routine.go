package ir

import "slices"

// The routines: opaque ops that take and give whole arrays.
const (
	Cholesky         Op = "cholesky"          // of the symmetric part of a matrix; all NaN if that is not positive definite
	CholeskyPullback Op = "cholesky_pullback" // the adjoint of that matrix, from the factor and its adjoint
	SolveLower       Op = "solve_lower"       // L⁻¹·b
	SolveTransposed  Op = "solve_transposed"  // L⁻ᵀ·b
	External         Op = "external"          // the value of the user's function number Slot
	ExternalGradient Op = "external_gradient" // its gradient in each argument
)

// IsRoutine reports whether op is a routine.
func (op Op) IsRoutine() bool {
	return slices.Contains([]Op{Cholesky, CholeskyPullback, SolveLower, SolveTransposed, External, ExternalGradient}, op)
}

// A Signature says how a routine sees its arguments and results: each as a
// dense array over the listed axes, last fastest, once for each position over Batch.
type Signature struct {
	Batch   Dims
	In, Out [][]*Dim
}

// Call returns the signature of a node whose op IsRoutine.
func (n *Node) Call() Signature {
	return Signature{Batch: n.Axes, In: n.Shapes[:len(n.Args)], Out: n.Shapes[len(n.Args):]}
}

// NewCall returns the tuple of a routine's results. Dims of an argument that
// its shape does not list become batch dims.
func (g *Graph) NewCall(op Op, slot int, args []*Node, in, out [][]*Dim) *Node {
	var batch Dims
	for i, a := range args {
		batch = batch.With(a.Dims.Without(in[i]...)...)
	}
	return g.Make(Form{Op: op, Slot: slot, Args: args, Axes: batch, Shapes: slices.Concat(in, out)})
}

// Factor applies Cholesky or CholeskyPullback to matrices with rows d and columns d.Twin().
func Factor(op Op, d *Dim, matrices ...*Node) *Node {
	square := [][]*Dim{{d, d.Twin()}}
	return d.graph.NewCall(op, 0, matrices, slices.Repeat(square, len(matrices)), square).Select(0)
}

// Solve applies SolveLower or SolveTransposed. The matrix l has rows d and
// columns d.Twin(), which b lacks. Dims that only b has are solved for together, unless they change size.
func Solve(op Op, d *Dim, l, b *Node) *Node {
	columns := append([]*Dim{d}, slices.DeleteFunc(b.Dims.Without(d).Without(l.Dims...), (*Dim).Resizes)...)
	return d.graph.NewCall(op, 0, []*Node{l, b}, [][]*Dim{{d, d.Twin()}, columns}, [][]*Dim{columns}).Select(0)
}
