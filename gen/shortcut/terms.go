package shortcut

import (
	"slices"

	"github.com/mcgen-dev/mcgen/gen/count"
	"github.com/mcgen-dev/mcgen/gen/pin"
	"github.com/mcgen-dev/mcgen/ir"
)

// A change is the parts of an expression that a proposal alters, as they are afterwards and before.
type change struct{ after, before *ir.Node }

func (c change) rise() *ir.Node { return c.after.Sub(c.before) }

// termChange returns the change in a term, and its new faults. It reports false if that takes more than a few rows.
func (p *proposal) termChange(t *ir.Term, outside *ir.Node) (density change, newFaults *ir.Node, ok bool) {
	total, faults := t.LogProb.Sum(t.Over...), t.Faults.Add(outside)
	if zero := total.Num(0); !p.changes(total) && !p.changes(faults) {
		return change{zero, zero}, zero, true
	}
	if p.large(t.LogProb, t.Faults, outside) {
		return density, nil, false
	}
	if density, ok = p.change(total); !ok {
		return density, nil, false
	}
	failed, ok := p.change(faults)
	if !ok {
		return density, nil, false
	}
	// The old state has no faults, so no part of it has.
	newFaults = failed.after
	if failed.before.Range.Lo < 0 || faults.Range.Lo < 0 {
		newFaults = failed.rise()
	}
	return density, newFaults, p.cheap(density.rise(), newFaults)
}

// cheap reports whether expressions need no loop, beyond those of the proposal itself.
func (p *proposal) cheap(roots ...*ir.Node) bool {
	var own []*ir.Node
	for _, w := range p.writes {
		own = append(own, w.Position, w.Value)
	}
	own = ir.Reach(count.Run(slices.DeleteFunc(own, func(n *ir.Node) bool { return n == nil }))...)
	return !slices.ContainsFunc(ir.Reach(count.Run(roots)...), func(n *ir.Node) bool {
		return !n.Static() && n.Op != ir.Read && (!single(n) || n.Type == ir.Tuple || n.Op.Reduces()) && !slices.Contains(own, n)
	})
}

// change goes through the sums that make up the single number n.
func (p *proposal) change(n *ir.Node) (c change, ok bool) {
	if !p.changes(n) {
		return change{n.Num(0), n.Num(0)}, true
	}
	if after, ok := p.after(p.pinned(n)); ok {
		return change{p.facts.reduce(after), p.facts.reduce(p.pinned(n))}, true
	}
	if n.Op == ir.Sum {
		for _, d := range n.Axes {
			if c, ok := p.rowChange(n.Args[0].Sum(ir.Dims(n.Axes).Without(d)...), d); ok {
				return c, true
			}
		}
		return c, false
	}
	adds := n.Op == ir.Add || n.Op == ir.Sub || n.Op == ir.Neg
	scales := n.Op == ir.Mul && !p.changes(n.Args[0]) || (n.Op == ir.Mul || n.Op == ir.Div) && !p.changes(n.Args[1])
	if !adds && !scales {
		return c, false
	}
	var after, before []*ir.Node
	for _, a := range n.Args {
		if scales && !p.changes(a) {
			c = change{p.facts.reduce(p.pinned(a)), p.facts.reduce(p.pinned(a))}
		} else if c, ok = p.change(a); !ok {
			return c, false
		}
		after, before = append(after, c.after), append(before, c.before)
	}
	return change{n.WithArgs(after...), n.WithArgs(before...)}, true
}

// reach is how far from an edit the rows that it changes are looked for.
const reach = 3

// A rowSum is a sum over a dim, with its summand at the row j.
type rowSum struct {
	*proposal
	j                    *ir.Node
	row                  change
	oldLength, newLength *ir.Node
	by                   float64 // the lengthening
}

// rowChange finds the few rows of a sum over d that differ. It proves that
// those before them stay as they are, and that those after them only shift.
func (p *proposal) rowChange(summand *ir.Node, d *ir.Dim) (c change, ok bool) {
	s := rowSum{proposal: p, oldLength: p.facts.reduce(d.Length())}
	s.j = p.model.Graph.Read(&ir.Input{Name: "row", Kind: ir.IntVariable, Range: ir.Finite})
	s.row.before = p.pinner.At(summand, pin.Point{d: s.j})
	if s.row.after, ok = p.after(s.row.before); !ok {
		return c, false
	}
	if s.by, ok = p.lengthening(d); !ok || !whole(s.oldLength) {
		return c, false
	}
	s.newLength = s.oldLength.Plus(s.by)
	for _, anchor := range p.anchors(s.oldLength) {
		first, end := float64(reach), -float64(reach)
		for first >= -reach && !s.sameBefore(anchor.Plus(first)) {
			first--
		}
		for end <= reach && !s.shiftedFrom(anchor.Plus(end)) {
			end++
		}
		if first >= -reach && end <= reach {
			first = min(first, end, end+s.by)
			return change{s.add(s.row.after, anchor, first, end+s.by, s.newLength), s.add(s.row.before, anchor, first, end, s.oldLength)}, true
		}
	}
	return c, false
}

// anchors lists the positions near which rows may change.
func (p *proposal) anchors(length *ir.Node) (anchors []*ir.Node) {
	for _, w := range p.writes {
		if w.Position != nil && !slices.Contains(anchors, w.Position) {
			anchors = append(anchors, w.Position)
		}
	}
	return append(anchors, length)
}

func (s rowSum) at(row, position *ir.Node) *ir.Node {
	return ir.Substitution([]*ir.Node{s.j}, []*ir.Node{position}).Rewrite(row)
}

// sameBefore reports whether the rows before first exist in both states, and are the same.
func (s rowSum) sameBefore(first *ir.Node) bool {
	f := s.facts
	if !f.proves(gap(s.oldLength, first)) || !f.proves(gap(s.newLength, first)) {
		return false
	}
	head := f.given(within(s.j, first))
	return f.proves(linearOf(first).negated()) || head.reduce(s.row.after) == head.reduce(s.row.before)
}

// shiftedFrom reports whether the old rows from end on are the last of the new ones.
func (s rowSum) shiftedFrom(end *ir.Node) bool {
	f := s.facts
	if !f.proves(linearOf(end)) || !f.proves(linearOf(end).shifted(s.by)) {
		return false
	}
	tail := f.given(ir.Apply(ir.Le, end, s.j), ir.Apply(ir.Lt, s.j, s.oldLength))
	return f.proves(gap(end, s.oldLength)) || tail.reduce(s.at(s.row.after, s.j.Plus(s.by))) == tail.reduce(s.row.before)
}

// add adds up those rows, from first to before end counting from the anchor, that are within a length.
func (s rowSum) add(row, anchor *ir.Node, first, end float64, length *ir.Node) *ir.Node {
	sum := row.Num(0)
	for offset := first; offset < end; offset++ {
		position := anchor.Plus(offset)
		sum = sum.Add(s.facts.reduce(ir.Apply(ir.Where, within(position, length), s.at(row, position), row.Num(0))))
	}
	return sum
}
