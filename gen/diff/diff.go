// Package diff differentiates IR symbolically, in reverse mode. The gradient is
// more IR, so the passes that follow simplify it together with the value.
package diff

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// A Result is a gradient.
type Result struct {
	Grads  []*ir.Node
	better map[*ir.Node]*ir.Node
}

// Gradient returns the derivative of the sum of the scalar terms in each of wrt.
func Gradient(terms, wrt []*ir.Node) (Result, error) {
	isInput := setOf(wrt)
	s := newSweep(&shared{better: map[*ir.Node]*ir.Node{}}, terms, isInput, isInput)
	for _, term := range terms {
		s.add(term, adjoint{node: term.Num(1), sight: exposed}, nil)
	}
	s.run()
	result := Result{better: s.better}
	for _, x := range wrt {
		result.Grads = append(result.Grads, s.total(x).node)
	}
	return result, s.err
}

// Share rewrites roots to take from the gradient's work the values that it
// provides anyway, so that an ODE is not solved twice.
func (r Result) Share(roots []*ir.Node) []*ir.Node {
	var rewriter *ir.Rewriter
	rewriter = ir.NewRewriter(func(n *ir.Node) *ir.Node { return rewriter.Rebuild(cmp.Or(r.better[n], n)) })
	return rewriter.All(roots)
}

func setOf(nodes []*ir.Node) map[*ir.Node]bool {
	set := map[*ir.Node]bool{}
	for _, n := range nodes {
		set[n] = true
	}
	return set
}

// An adjoint is the derivative of the density in one node. It has that node's
// dims, though it need not vary over them all.
type adjoint struct {
	node  *ir.Node
	sight sight
	steep bool // it may be infinite where the density is finite
}

// A sight says how surely a node that is not finite would spoil the density.
// Where it might not, a zero adjoint has to annihilate an infinite derivative.
type sight uint8

const (
	masked   sight = iota // some elements may be left out, as by Where or a gather
	squashed              // it passes through something bounded, such as a logistic
	exposed               // the density is finite only if it is
)

// shared is what nested sweeps have in common.
type shared struct {
	better map[*ir.Node]*ir.Node // values that the gradient's work provides as well
	err    error
}

// A sweep carries adjoints from some roots down to some leaves.
type sweep struct {
	*shared
	order  []*ir.Node
	leaves map[*ir.Node]bool
	active map[*ir.Node]bool // nodes that have a derivative in some leaf
	keep   ir.Dims           // batch dims, which are never summed

	parts   map[*ir.Node][]adjoint
	results map[*ir.Node]map[int]adjoint // for tuples
}

func newSweep(common *shared, roots []*ir.Node, leaves, activeLeaves map[*ir.Node]bool) *sweep {
	s := &sweep{shared: common, leaves: leaves, active: map[*ir.Node]bool{},
		parts: map[*ir.Node][]adjoint{}, results: map[*ir.Node]map[int]adjoint{}}
	operands := func(n *ir.Node) []*ir.Node {
		if leaves[n] || n.Type == ir.Int || n.Op == ir.Pivot {
			return nil
		}
		return n.Operands()
	}
	s.order = ir.Walk(roots, operands)
	for _, n := range s.order {
		s.active[n] = leaves[n] && activeLeaves[n] || slices.ContainsFunc(operands(n), func(a *ir.Node) bool { return s.active[a] })
	}
	return s
}

// add gives x a part of its adjoint, which has a value for each position over space.
func (s *sweep) add(x *ir.Node, part adjoint, space ir.Dims) {
	if s.active[x] && !part.node.Is(0) {
		part.node = part.node.Sum(space.Without(x.Dims...).Without(s.keep...)...)
		s.parts[x] = append(s.parts[x], part)
	}
}

func (s *sweep) total(x *ir.Node) adjoint {
	sum := adjoint{node: x.Num(0)}
	for _, part := range slices.Backward(s.parts[x]) {
		sum = adjoint{sum.node.Add(part.node), max(sum.sight, part.sight), sum.steep || part.steep}
	}
	if x.Name != "" && !sum.node.Static() {
		sum.node.Named("d_" + x.Name)
	}
	return sum
}

func (s *sweep) run() {
	for _, n := range slices.Backward(s.order) {
		switch {
		case s.leaves[n]:
		case n.Type == ir.Tuple && len(s.results[n]) > 0:
			s.pullTuple(n, s.results[n])
		case len(s.parts[n]) > 0:
			s.pull(n, s.total(n))
		}
	}
}

// through is the adjoint with another value, seen through an op that gives the stated sight at best.
func (a adjoint) through(node *ir.Node, best sight) adjoint {
	return adjoint{node, min(a.sight, best), a.steep}
}

func (s *sweep) pull(n *ir.Node, adj adjoint) {
	if rule := n.Op.Rule(); rule != nil {
		s.pullElementwise(n, rule, adj)
		return
	}
	x := n.Args[0]
	switch n.Op {
	case ir.Sum:
		s.add(x, adj, nil)
	case ir.MaxOver:
		best := ir.Apply(ir.Eq, x, n)
		s.add(x, adj.through(ir.Apply(ir.Weigh, best, adj.node.Div(best.Sum(n.Axes...))), masked), nil)
	case ir.Gather:
		over := n.Dims.Without(x.Dims.Without(n.Axes[0])...).Without(s.keep...)
		s.add(x, adj.through(adj.node.Scatter(n.Axes[0], n.Args[1], over...), masked), nil)
	case ir.Scatter:
		s.add(x, adj.through(adj.node.Gather(n.Axes[0], n.Args[1]), masked), n.Args[1].Dims)
	case ir.Stack:
		for k, part := range n.Args {
			s.add(part, adj.through(adj.node.Gather(n.Axes[0], n.Num(float64(k))), masked), n.Dims.Without(n.Axes[0]))
		}
	case ir.Select:
		if s.results[x] == nil {
			s.results[x] = map[int]adjoint{}
		}
		s.results[x][n.Slot] = adj
	default:
		s.fail(n)
	}
}

func (s *sweep) fail(n *ir.Node) { s.err = fmt.Errorf("%s has no derivative", n.Op) }

func (s *sweep) pullElementwise(n *ir.Node, rule *ir.Rule, adj adjoint) {
	if rule.Partials == nil {
		s.fail(n)
		return
	}
	weighs := n.Op == ir.Weigh || n.Op == ir.WeighDiv
	for i, partial := range rule.Partials(n, n.Args) {
		var part adjoint
		switch x := n.Args[i]; {
		case n.Op == ir.Mul && x.Op == ir.Exp && !s.leaves[x] && x.Dims.Equal(n.Dims):
			// The slope of a·exp(b) in b is the product itself, which saves a multiplication.
			s.add(x.Args[0], adj.through(times(adj, n, rule), squashed), n.Dims)
			continue
		case n.Op == ir.Where && adj.sight == exposed && i > 0 && n.Args[3-i].Is(math.Inf(-1)):
			part = adj // the other branch would leave no density to differentiate
		case rule.Selects:
			part = adj.through(ir.Apply(ir.Where, partial, adj.node, n.Num(0)), masked)
		case weighs:
			part = adj.through(ir.Apply(ir.Weigh, adj.node, partial), masked)
		case i < rule.Exposes:
			part = adj.through(times(adj, partial, rule), exposed)
		default:
			part = adj.through(times(adj, partial, rule), squashed)
		}
		part.steep = part.steep || rule.Steep && partial.Range.Wild
		s.add(n.Args[i], part, n.Dims)
	}
}

// times multiplies an adjoint by a partial derivative, with care only where one may be 0 and the other infinite.
func times(adj adjoint, partial *ir.Node, rule *ir.Rule) *ir.Node {
	if adj.steep || partial.Range.Wild && (adj.sight < exposed || rule.Steep) || partial.Grows && adj.sight == masked {
		return ir.Apply(ir.Weigh, adj.node, partial)
	}
	return adj.node.Mul(partial)
}
