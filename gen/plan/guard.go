package plan

import (
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// A Guard refuses new data that would change what an observation means.
type Guard struct {
	Kind   GuardKind
	Dims   []*ir.Dim
	Term   *ir.Term
	Fields []*ir.Input // the data by which rows are recognised
}

// A GuardKind says what must stay as it was in the fit.
type GuardKind int

// The kinds of guard.
const (
	SameGroups  GuardKind = iota // parameters are reduced over all the groups
	SameOrder                    // the groups' positions are read
	SameColumns                  // data is reduced along one dim of a table
	SameCount                    // the number of rows meets a kept sum
	SameRows                     // a parameter runs along one side of a table
	LeadingRows                  // a parameter runs along rows that depend on each other, to which more may be added
)

func (p *Plan) guards(rows, groups ir.Dims) (found []Guard) {
	for _, t := range Observations(p.Model) {
		add := func(kind GuardKind, dims ...*ir.Dim) {
			if !slices.ContainsFunc(found, func(g Guard) bool { return g.Kind == kind && slices.Equal(g.Dims, dims) }) {
				found = append(found, Guard{Kind: kind, Dims: dims, Term: t})
			}
		}
		for _, n := range ir.Reach(t.LogProb) {
			if !n.Static() {
				for _, d := range pooled(n, rows, groups) {
					add(SameGroups, d)
				}
			} else if over, left := rows.Shared(n.Axes...), rows.Shared(n.Dims...); n.Op.Reduces() && len(over) > 0 && len(left) > 0 {
				table := over.With(left...)
				for _, d := range unfixed(table).Without(p.rowsOf(table)) {
					add(SameColumns, p.rowsOf(table), d)
				}
			}
		}
		for _, d := range p.ordered(t.LogProb).Shared(groups...) {
			add(SameOrder, d)
		}
		for _, d := range p.NewData.countedBesideSums(t.LogProb).Shared(rows...) {
			add(SameCount, d)
		}
	}
	return found
}

// unfixed leaves out the dims of fixed size, which cannot be the rows of new data.
func unfixed(dims ir.Dims) ir.Dims {
	return slices.DeleteFunc(slices.Clone(dims), func(d *ir.Dim) bool { _, fixed := d.Fixed(); return fixed })
}

// countedBesideSums lists the dims whose size, which is the new one, meets a kept summary in arithmetic, as in w·N/Σw.
func (d NewData) countedBesideSums(root *ir.Node) (found ir.Dims) {
	arithmetic := []ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Neg, ir.Square, ir.Sqrt, ir.Pow, ir.Log}
	counted, summed := map[*ir.Node]ir.Dims{}, map[*ir.Node]bool{}
	for _, n := range ir.Walk([]*ir.Node{root}, d.argsUnlessKept) {
		switch {
		case d.Kept[n]:
			summed[n] = true
		case n.Op == ir.Length:
			counted[n] = unfixed(ir.SetOf(n.Axes...))
		case slices.Contains(arithmetic, n.Op):
			for _, a := range n.Args {
				counted[n], summed[n] = counted[n].With(counted[a]...), summed[n] || summed[a]
			}
			if summed[n] {
				found = found.With(counted[n]...)
			}
		}
	}
	return found
}

// ordered lists the dims whose order densities depend on: they read positions as numbers, or scan along them.
func (p *Plan) ordered(densities ...*ir.Node) (found ir.Dims) {
	roots := slices.Clone(densities)
	for _, param := range p.Model.Params {
		if param.When != nil {
			roots = append(roots, param.When)
		}
	}
	for _, n := range ir.Reach(roots...) {
		if n.Op == ir.Scan {
			found = found.With(n.Axes[0])
		}
		for _, a := range n.Args {
			switch {
			case n.Op.Rule() == nil:
			case a.Op == ir.Position:
				found = found.With(a.Axes[0])
			case a.Op == ir.Read && a.Input.Into != nil:
				found = found.With(a.Input.Into)
			}
		}
	}
	return found
}
