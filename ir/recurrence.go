package ir

import "slices"

// A Recurrence is a scan or an ODE: states that start at Inits and are carried
// along a dim. Its body, the Steps, reads the current states through Carries.
//
// In a Scan, Steps are the next states, and the carries vary over Along. Of its
// 2n results, the k-th is state k at each position, before that position's step,
// and the (n+k)-th is state k after the last step. A ReverseScan runs backward.
//
// In an ODE, Steps are the states' rates of change at time Clock, and result k
// is state k at each of the Times, which run over Along. Each position over Batch
// is a system of its own.
type Recurrence struct {
	Op                    Op
	Binder                int
	Along                 *Dim
	Carries, Inits, Steps []*Node

	Batch                    Dims
	Clock, Start, Times      *Node
	RelTol, AbsTol, MaxSteps *Node
}

// ClockSlot is the Slot of the carry that holds an ODE's time.
const ClockSlot = -1

const solverArgs = 6 // Clock to MaxSteps

// NewCarry is the state in the given slot of a recurrence that is being built.
func (g *Graph) NewCarry(binder, slot int, dims Dims) *Node {
	return g.Make(Form{Op: Carry, Binder: binder, Slot: slot, Axes: dims})
}

// NonNegativeCarry is the carry n, known never to be negative.
func (n *Node) NonNegativeCarry() *Node {
	form := n.Form
	form.Value = 1
	return n.graph.Make(form)
}

// Node returns the tuple of r's results.
func (r Recurrence) Node() *Node {
	args := slices.Concat(r.Carries, r.Inits, r.Steps)
	if r.Op == ODE {
		args = append(args, r.Clock, r.Start, r.Times, r.RelTol, r.AbsTol, r.MaxSteps)
	}
	axes := append([]*Dim{r.Along}, r.Batch...)
	return r.Along.graph.Make(Form{Op: r.Op, Args: args, Axes: axes, Binder: r.Binder, Slot: len(r.Carries)})
}

// Recurrence takes apart a node whose op Binds.
func (n *Node) Recurrence() Recurrence {
	k, args := n.Slot, n.Args
	r := Recurrence{Op: n.Op, Binder: n.Binder, Along: n.Axes[0], Batch: n.Axes[1:],
		Carries: args[:k:k], Inits: args[k : 2*k : 2*k], Steps: args[2*k : 3*k : 3*k]}
	if rest := args[3*k:]; len(rest) == solverArgs {
		r.Clock, r.Start, r.Times, r.RelTol, r.AbsTol, r.MaxSteps = rest[0], rest[1], rest[2], rest[3], rest[4], rest[5]
	}
	return r
}

// StateDims returns the dims of state k at one point along the way.
func (r Recurrence) StateDims(k int) Dims { return r.Carries[k].Dims.Without(r.Along) }

func (r Recurrence) resultDims(k int) Dims {
	if k >= len(r.Carries) {
		return r.StateDims(k - len(r.Carries))
	}
	return r.StateDims(k).With(r.Along)
}

// Captures returns what the body reads from outside: the nodes that do not
// depend on the state, and so can be computed before the loop.
func (r Recurrence) Captures() []*Node {
	var captures []*Node
	Walk(r.Steps, func(n *Node) []*Node {
		if n.Inside(r.Binder) {
			return n.Operands()
		}
		captures = append(captures, n)
		return nil
	})
	return captures
}

// Operands returns the nodes that must be known before n is computed.
// They are its Args, except that a recurrence computes its own body.
func (n *Node) Operands() []*Node {
	if !n.Op.Binds() {
		return n.Args
	}
	r := n.Recurrence()
	operands := slices.Concat(r.Inits, r.Captures())
	if n.Op == ODE {
		operands = append(operands, r.Start, r.Times)
	}
	return operands
}
