package ir

import (
	"encoding/binary"
	"math"
	"slices"
)

// A Graph owns nodes and dims, and makes each distinct node once.
type Graph struct {
	Dims []*Dim

	nodes   map[nodeKey]*Node
	binders int
}

// NewGraph returns an empty graph.
func NewGraph() *Graph { return &Graph{nodes: map[nodeKey]*Node{}} }

// Len is the number of nodes made so far.
func (g *Graph) Len() int { return len(g.nodes) }

// NewDim adds a dim. A nil size comes from the data.
func (g *Graph) NewDim(name string, size *Node, pos Pos) *Dim {
	d := &Dim{ID: len(g.Dims), Name: name, Size: size, Pos: pos, graph: g}
	g.Dims = append(g.Dims, d)
	return d
}

// NewBinder returns a number that identifies one scan, ODE or random draw.
func (g *Graph) NewBinder() int {
	g.binders++
	return g.binders
}

// Make returns the node of the given form, or a simpler one that equals it.
func (g *Graph) Make(f Form) *Node {
	if n := g.fold(f); n != nil {
		return n
	}
	key := keyOf(f)
	if n, ok := g.nodes[key]; ok {
		return n
	}
	n := &Node{ID: len(g.nodes), Form: f, graph: g}
	n.infer()
	g.nodes[key] = n
	return n
}

type nodeKey struct {
	op           Op
	value        uint64
	input        *Input
	binder, slot int
	lists        string // arguments, axes and shapes
}

func keyOf(f Form) nodeKey {
	args := f.Args
	if rule := f.Op.Rule(); rule != nil && rule.Commutes && args[0].ID > args[1].ID {
		args = []*Node{args[1], args[0]}
	}
	var lists []byte
	for _, a := range args {
		lists = binary.AppendUvarint(lists, uint64(a.ID+1))
	}
	for _, dims := range slices.Concat([][]*Dim{f.Axes}, f.Shapes) {
		lists = append(lists, 0)
		for _, d := range dims {
			lists = binary.AppendUvarint(lists, uint64(d.ID+1))
		}
	}
	return nodeKey{f.Op, math.Float64bits(f.Value), f.Input, f.Binder, f.Slot, string(lists)}
}

// Const is the number v. There is no negative zero.
func (g *Graph) Const(v float64) *Node {
	if v == 0 {
		v = 0
	}
	return g.Make(Form{Op: Const, Value: v})
}

// Read is the value of an input.
func (g *Graph) Read(in *Input) *Node { return g.Make(Form{Op: Read, Input: in}).Named(in.Name) }

// Position is 0, 1, … along d.
func (d *Dim) Position() *Node { return d.graph.Make(Form{Op: Position, Axes: []*Dim{d}}) }

// Length is the size of d.
func (d *Dim) Length() *Node { return d.graph.Make(Form{Op: Length, Axes: []*Dim{d.Root()}}) }

// Apply applies an elementwise op.
func Apply(op Op, args ...*Node) *Node { return args[0].graph.Make(Form{Op: op, Args: args}) }

// Sum adds n up over dims. A dim that n lacks counts its value that many times.
func (n *Node) Sum(dims ...*Dim) *Node { return n.Reduce(Sum, dims...) }

// Reduce applies Sum, MaxOver or Pivot.
func (n *Node) Reduce(op Op, dims ...*Dim) *Node {
	return n.graph.Make(Form{Op: op, Args: []*Node{n}, Axes: SetOf(dims...)})
}

// Gather reads n at position index along d. The index must be in range.
func (n *Node) Gather(d *Dim, index *Node) *Node {
	return n.graph.Make(Form{Op: Gather, Args: []*Node{n, index}, Axes: []*Dim{d}})
}

// Rename is n with the dim from replaced by to, which has the same size.
func (n *Node) Rename(from, to *Dim) *Node { return n.Gather(from, to.Position()) }

// Scatter adds n, over the dims over, into position index along into. The index must be in range.
func (n *Node) Scatter(into *Dim, index *Node, over ...*Dim) *Node {
	return n.graph.Make(Form{Op: Scatter, Args: []*Node{n, index}, Axes: append([]*Dim{into}, SetOf(over...)...)})
}

// StackOn has parts[k] at position k of d. The parts do not vary over d.
func StackOn(d *Dim, parts ...*Node) *Node {
	return d.graph.Make(Form{Op: Stack, Args: parts, Axes: []*Dim{d}})
}

// Select is the k-th result of the tuple n.
func (n *Node) Select(k int) *Node { return n.graph.Make(Form{Op: Select, Args: []*Node{n}, Slot: k}) }

// Draw is a new array of independent random numbers over dims.
func (g *Graph) Draw(op Op, dims Dims, args ...*Node) *Node {
	return g.Make(Form{Op: op, Args: args, Axes: dims, Binder: g.NewBinder()})
}
