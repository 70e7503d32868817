package plan

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/gen/pin"
	"github.com/mcgen-dev/mcgen/ir"
)

// addTerms adds a formula for each term of the natural-scale density.
func (j *jumper) addTerms() {
	for i, t := range j.Model.AllTerms() {
		var prior *ir.Param
		if i < len(j.Model.Params) && !j.Model.Params[i].Discrete() {
			prior = j.Model.Params[i]
		}
		j.Jumps.Terms = append(j.Jumps.Terms, j.formula(t, prior))
	}
}

// unlessFaults is x, or −Inf if there are any.
func unlessFaults(faults, x *ir.Node) *ir.Node {
	return ir.Apply(ir.Where, faults, x.Num(math.Inf(-1)), x)
}

// formula describes a term, which is the prior of a continuous parameter if one is given.
func (j *jumper) formula(t *ir.Term, prior *ir.Param) Formula {
	// faults includes the test of the parameter's support, on a copy of it of which the passes assume nothing.
	faults := func(b *piece) *ir.Node {
		if b.label = label(t); prior == nil {
			return t.Faults
		}
		unchecked := b.extra(prior.Name, stateSlot(prior))
		j.sites[unchecked.Input] = j.sites[prior.Value]
		return t.Faults.Add(ir.Substitution([]*ir.Node{j.Model.Graph.Read(prior.Value)}, []*ir.Node{unchecked}).Rewrite(prior.Outside))
	}
	whole := j.newPiece(t.Name+"_term", "is the term "+t.Name+".")
	total := unlessFaults(faults(whole), t.LogProb.Sum(t.Over...))
	whole.give(total)
	f := Formula{Whole: whole.Program, Reads: j.accesses(total, nil, nil, nil, false)}

	summand, over := t.LogProb, ir.SetOf(t.Over...)
	for summand.Op == ir.Sum && len(over.Shared(summand.Axes...)) == 0 {
		summand, over = summand.Args[0], over.With(summand.Axes...)
	}
	rows := j.Order.Layout(slices.DeleteFunc(slices.Clone(over), (*ir.Dim).Resizes))
	if len(rows) == 0 {
		return f
	}
	b, pinner := j.newPiece(t.Name+"_row", "is one row of the term "+t.Name+"."), pin.New()
	at := b.at(rows)
	// byRow also returns the faults that belong to no row.
	byRow := func(b *piece, pick func(*ir.Node) *ir.Node) (row *ir.Node, others []*ir.Node) {
		own := summand.Num(0)
		for _, part := range addends(faults(b)) {
			if part.Op == ir.Sum && len(ir.Dims(part.Axes).Shared(rows...)) > 0 {
				own = own.Add(pick(part.Args[0].Sum(ir.Dims(part.Axes).Without(rows...)...)))
			} else {
				others = append(others, part)
			}
		}
		return unlessFaults(own, pick(summand.Sum(over.Without(rows...)...))), others
	}
	row, others := byRow(b, func(n *ir.Node) *ir.Node { return pinner.At(n, at) })
	if reads := j.accesses(row, others, at, rows, true); slices.ContainsFunc(reads, func(a Access) bool { return a.Elements != nil }) {
		b.give(row)
		f.Row, f.Shape, f.Reads = b.Program, rows, reads
	} else {
		j.Programs = j.Programs[:len(j.Programs)-1]
	}
	if slices.ContainsFunc(f.Reads, func(a Access) bool { return a.Elements != nil && j.Model.Params[a.Site].Discrete() }) {
		b := j.newPiece(t.Name+"_rows", "is every row of the term "+t.Name+".")
		all, _ := byRow(b, func(n *ir.Node) *ir.Node { return n })
		b.give(all, rows...)
		f.Rows = b.Program
	}
	return f
}

func addends(n *ir.Node) []*ir.Node {
	if n.Op == ir.Add {
		return append(addends(n.Args[0]), addends(n.Args[1])...)
	}
	return []*ir.Node{n}
}

// accesses lists what a formula reads: through its row at a point, and through
// other expressions. A read is local if the data alone says which element each row reads.
func (j *jumper) accesses(row *ir.Node, others []*ir.Node, at pin.Point, rows []*ir.Dim, allowLocal bool) []Access {
	everyRow := ir.NewRewriter(nil)
	for d, position := range at {
		everyRow.Set(position, d.Position())
	}
	for _, n := range ir.Reach(row) {
		others = append(others, currentSizes(n)...)
	}
	whole := j.sitesUnder(others...)
	var local []Access
	for _, read := range pin.Reads(row) {
		site, ok := j.sites[read.Input]
		switch {
		case !ok:
		case !allowLocal || !j.local[site] || read.Element == nil || !everyRow.Rewrite(read.Element).Static():
			whole = append(whole, site)
		default:
			access := Access{site, spread(everyRow.Rewrite(read.Element), rows)}
			if !slices.Contains(local, access) {
				local = append(local, access)
			}
		}
	}
	slices.Sort(whole)
	accesses := slices.DeleteFunc(local, func(a Access) bool { return slices.Contains(whole, a.Site) })
	for _, site := range slices.Compact(whole) {
		accesses = append(accesses, Access{Site: site})
	}
	return accesses
}

// spread is n, made to have an entry for every position over dims.
func spread(n *ir.Node, dims []*ir.Dim) *ir.Node {
	for _, d := range ir.SetOf(dims...).Without(n.Dims...) {
		n = n.Add(d.Position().Sub(d.Position()))
	}
	return n
}
