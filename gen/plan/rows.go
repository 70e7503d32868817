package plan

import (
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// planRows says what new data means for a parameter over the rows of an observation, where no index
// names them. If the rows are exchangeable, new ones are new units. Otherwise their positions
// carry meaning, or they may be the columns of a table, so new data must have the fitted ones.
func (p *Plan) planRows(rows, indexed ir.Dims) {
	free, linked := unfixed(rootsOf(rows)), p.linked()
	for _, d := range free.Without(indexed...) {
		i := slices.IndexFunc(p.Model.Params, func(param *ir.Param) bool {
			return rootsOf(param.Axes).Has(d) && !slices.Contains(p.NewData.Imputed, param)
		})
		if i < 0 {
			continue
		}
		guard := Guard{Kind: LeadingRows, Dims: []*ir.Dim{d}, Term: &p.Model.Params[i].Term}
		for _, in := range p.Model.Data {
			if in.Kind != ir.GivenData && slices.Equal(rootsOf(in.Axes).Shared(free...), ir.SetOf(d)) && len(rootsOf(in.Axes)) == len(in.Axes) {
				guard.Fields = append(guard.Fields, in)
			}
		}
		switch {
		case linked.Has(d):
		case slices.ContainsFunc(Observations(p.Model), func(t *ir.Term) bool { return rootsOf(t.Axes).Has(d) && len(unfixed(rootsOf(t.Axes))) > 1 }):
			guard.Kind = SameRows
		default:
			p.NewData.Units = append(p.NewData.Units, d)
			continue
		}
		p.NewData.Guards = append(p.NewData.Guards, guard)
	}
}

// linked lists the dims along which the density at one position reads its number, or parameters at other positions.
func (p *Plan) linked() (found ir.Dims) {
	var densities []*ir.Node
	for _, t := range p.Model.AllTerms() {
		densities = append(densities, t.LogProb)
	}
	for _, n := range ir.Reach(densities...) {
		along := n.Axes
		if n.Op.Binds() {
			along = along[:1] // the rest are a batch
		} else if n.Shapes != nil { // as are all of a routine's
			along = slices.Concat(n.Shapes...)
		}
		if !n.Static() && n.Op != ir.Read && n.Op != ir.Carry {
			found = found.With(along...)
		}
	}
	return rootsOf(found.With(p.ordered(densities...)...))
}

func rootsOf(dims []*ir.Dim) (set ir.Dims) {
	for _, d := range dims {
		set = set.With(d.Root())
	}
	return set
}
