package shortcut

import (
	"cmp"
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// mostEdits bounds the expression for an element of an edited vector, which doubles with each edit.
const mostEdits = 6

// A proposal is the state that a path leads to, as expressions of the old one.
type proposal struct {
	*Finder
	facts   *facts   // that hold wherever the shortcut applies
	applies *ir.Node // the part of them that has to be tested
	writes  []*ir.Write

	numbers map[*ir.Input]*ir.Node    // new auxiliary values and single parameters
	edits   map[*ir.Input][]*ir.Write // of vectors
	afters  map[*ir.Node]*ir.Node     // nil where there is none
}

// need makes a condition part of the facts, and of the test of whether they hold.
func (p *proposal) need(c *ir.Node) {
	c = p.facts.condition(c)
	p.applies, p.facts = ir.Apply(ir.And, p.applies, c), p.facts.given(c)
}

// write adds a write, and reports false unless it is of a single number that always exists.
func (p *proposal) write(move *ir.Move, source *ir.Write) bool {
	w := *source
	p.writes = append(p.writes, &w)
	if w.Edit == ir.SetAux {
		w.Value = p.value(move.Aux[w.Target], w.Value)
		p.numbers[move.Aux[w.Target]] = w.Value
		return true
	}
	param := p.model.Params[w.Target]
	in := param.Value
	if param.Exists != nil || len(in.Axes) > 1 || w.Edit == ir.Assign && len(in.Axes) > 0 || len(p.edits[in]) == mostEdits {
		return false
	}
	if w.Edit != ir.Assign {
		if w.Position = p.facts.reduce(p.pinned(w.Position)); !whole(w.Position) {
			return false
		}
		// An insertion may be at the end.
		p.need(within(w.Position, in.Axes[0].Length().Plus(growth(p.edits[in]...)+max(0, growth(&w)))))
		p.edits[in] = append(p.edits[in], &w)
	}
	if w.Value != nil {
		w.Value = p.value(in, w.Value)
	}
	if w.Edit == ir.Assign {
		p.numbers[in] = w.Value
	}
	return true
}

// value reduces a new value. A power in it becomes an exponential, which costs less and is its own derivative.
func (p *proposal) value(target *ir.Input, n *ir.Node) *ir.Node {
	var r *ir.Rewriter
	r = ir.NewRewriter(func(n *ir.Node) *ir.Node {
		if n = r.Rebuild(n); n.Op != ir.Pow || n.Static() || !single(n) || n.Args[1].Op == ir.Const || n.Args[1].Type == ir.Int {
			return n
		}
		log := ir.Apply(ir.Log, n.Args[0])
		p.need(ir.Apply(ir.Lt, ir.Apply(ir.Abs, log), n.Num(inf)))
		return ir.Apply(ir.Exp, n.Args[1].Mul(log))
	})
	if n = r.Rewrite(p.facts.reduce(p.pinned(n))); target.Kind == ir.IntVariable && n.Type != ir.Int {
		return ir.Apply(ir.Floor, n)
	}
	return n
}

// growth is how many elements some edits add.
func growth(edits ...*ir.Write) (n float64) {
	for _, w := range edits {
		n += map[ir.Edit]float64{ir.Insert: 1, ir.Delete: -1}[w.Edit]
	}
	return n
}

// stored is a new value as the state will hold it. The passes must not see how it was
// made: they would take log(x·eᵘ) for log x + u, though the product has underflowed to 0.
func stored(value *ir.Node) *ir.Node {
	if value.Type == ir.Int || value.Op == ir.Read || value.Op == ir.Gather && value.Args[0].Op == ir.Read {
		return value
	}
	return ir.Apply(ir.RejectNaN, value)
}

// element is a vector at a position, after some edits.
func element(vector *ir.Node, edits []*ir.Write, at *ir.Node) *ir.Node {
	if len(edits) == 0 {
		return vector.Gather(vector.Dims[0], at)
	}
	w, earlier := edits[len(edits)-1], edits[:len(edits)-1]
	before, here := ir.Apply(ir.Lt, at, w.Position), ir.Apply(ir.Eq, at, w.Position)
	switch w.Edit {
	case ir.Insert:
		return ir.Apply(ir.Where, before, element(vector, earlier, at), ir.Apply(ir.Where, here, stored(w.Value), element(vector, earlier, at.Plus(-1))))
	case ir.Delete:
		return ir.Apply(ir.Where, before, element(vector, earlier, at), element(vector, earlier, at.Plus(1)))
	}
	return ir.Apply(ir.Where, here, stored(w.Value), element(vector, earlier, at))
}

// after returns n at the proposed state, once all the writes have been added. It reports
// false if n reads the whole of an edited vector, or runs along a dim whose size changes.
func (p *proposal) after(n *ir.Node) (_ *ir.Node, ok bool) {
	result, done := p.afters[n]
	if !done {
		result = p.substitute(n)
		p.afters[n] = result
	}
	return cmp.Or(result, n), result != nil
}

func (p *proposal) substitute(n *ir.Node) *ir.Node {
	resized := func(d *ir.Dim) bool { return d.Resizes() && p.changes(d.Length()) }
	switch {
	case n.Static(), n.Op == ir.Length && !p.changes(lengthOf(n.Axes[0])):
		return n
	case n.Op == ir.Read && p.numbers[n.Input] != nil:
		return stored(p.numbers[n.Input])
	case n.Op == ir.Length:
		return p.afters[lengthOf(n.Axes[0])]
	case n.Op == ir.Gather && single(n.Args[1]) && p.edits[n.Args[0].Input] != nil:
		if at, ok := p.after(n.Args[1]); ok {
			return element(n.Args[0], p.edits[n.Args[0].Input], at)
		}
		return nil
	case p.edits[n.Input] != nil, n.Op != ir.Gather && slices.ContainsFunc(slices.Concat(n.Axes, slices.Concat(n.Shapes...)), resized):
		return nil
	}
	args := make([]*ir.Node, len(n.Args))
	for i, a := range n.Args {
		var ok bool
		if args[i], ok = p.after(a); !ok {
			return nil
		}
	}
	return n.WithArgs(args...)
}

func (p *proposal) changes(n *ir.Node) bool {
	after, ok := p.after(n)
	return !ok || after != n
}

// lengthening is by how much a dim grows, if that is always the same.
func (p *proposal) lengthening(d *ir.Dim) (by float64, ok bool) {
	after, ok := p.after(d.Length())
	if after = p.facts.reduce(after); !ok || !whole(after) {
		return 0, false
	}
	a := gap(after, p.facts.reduce(d.Length()))
	return a.constant, len(a.parts) == 0
}

// settled reports whether the writes alone say what exists: nothing is left to be drawn from its prior, or dropped.
func (p *proposal) settled() bool {
	for _, param := range p.model.Params {
		by, ok := 0.0, true
		if param.Resizes() {
			by, ok = p.lengthening(param.Value.Axes[0])
		}
		if !ok || by != growth(p.edits[param.Value]...) || param.Exists != nil && (by != 0 || p.changes(param.Exists)) {
			return false
		}
		for i := range p.edits[param.Value] {
			if growth(p.edits[param.Value][:i]...) > max(0, by) { // there may be no room on the way
				return false
			}
		}
	}
	return true
}
