package plan

import (
	"cmp"
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// NewData says how a model is bound to new rows, to predict them.
type NewData struct {
	// Kept holds the summaries of the fitted rows, such as the mean of a predictor, which keep their values.
	Kept map[*ir.Node]bool
	// Optional lists the data that only responses read.
	Optional []*ir.Input
	// Summarised lists the data with a kept summary that more than the responses read.
	Summarised []*ir.Input
	// Units lists the exchangeable rows that have parameters of their own, which new rows do not inherit.
	Units []*ir.Dim
	// Guards lists what new data must leave as it was.
	Guards []Guard
	// Imputed lists the parameters that stand for missing data, and so say nothing of new rows.
	Imputed []*ir.Param
}

func (p *Plan) planNewData() {
	m := p.Model
	var sizes, predictors, responses, derived, all []*ir.Node
	for _, d := range m.Graph.Dims {
		if d.Size != nil {
			sizes = append(sizes, d.Size)
		}
	}
	for _, param := range m.Params {
		predictors = append(predictors, param.Constrain, param.LogProb)
	}
	var rows ir.Dims
	for _, t := range Observations(m) {
		if rows, responses = rows.With(t.Over...), append(responses, t.Observed); t.Draw != nil {
			predictors = append(predictors, t.Draw)
		}
	}
	for _, t := range m.Terms {
		all = append(all, t.LogProb)
	}
	for _, d := range m.Deterministics {
		derived = append(derived, d.Value)
	}
	indexed := groupDims(m, responses)
	groups := indexed.Without(rows...)
	p.NewData.Kept = p.summaries(slices.Concat(predictors, responses, all, derived), sizes, rows, groups)
	p.NewData.Guards = p.guards(rows, groups)
	p.NewData.Imputed = slices.DeleteFunc(slices.Clone(m.Params), func(param *ir.Param) bool {
		// A group keeps its identity in new data, and so what was learnt of its gaps.
		return !imputes(param, rows) || len(param.Axes) > 0 && len(unfixed(param.Axes).Without(indexed...)) == 0 && len(indexed.Shared(param.Axes...)) > 0
	})
	p.planRows(rows, indexed)

	needed := p.NewData.Reads(slices.Concat(predictors, sizes)...)
	for _, in := range p.NewData.Reads(responses...) {
		if !slices.Contains(needed, in) && len(in.Axes) > 0 {
			p.NewData.Optional = append(p.NewData.Optional, in)
		}
	}
	for _, n := range ir.Walk(slices.Concat(predictors, derived), p.NewData.argsUnlessKept) {
		if p.NewData.Kept[n] {
			p.NewData.Summarised = append(p.NewData.Summarised, NewData{}.Reads(n)...)
		}
	}
}

// imputes reports whether p exists where data has gaps, or in the rows that data picks out.
// Any other condition, such as one that leaves out a reference level, is part of the model's structure.
func imputes(p *ir.Param, rows ir.Dims) bool {
	return p.When != nil && p.When.Static() && slices.ContainsFunc(ir.Reach(p.When), func(n *ir.Node) bool {
		return n.Op == ir.Read && (n.Input.Kind == ir.GivenData || len(rows.Shared(p.Axes...)) > 0)
	})
}

// groupDims lists the dims that data other than the responses points into.
func groupDims(m *ir.Model, responses []*ir.Node) (groups ir.Dims) {
	for _, in := range m.Data {
		if in.Into != nil && !slices.Contains(responses, m.Graph.Read(in)) {
			groups = groups.With(in.Into)
		}
	}
	return groups
}

// pooled lists the groups that n reduces, if its result is the same for every row and group.
func pooled(n *ir.Node, rows, groups ir.Dims) ir.Dims {
	over := groups.Shared(n.Axes...)
	if !n.Op.Reduces() || slices.ContainsFunc(n.Dims, func(d *ir.Dim) bool { return rows.Has(d) || over.Has(d.Root()) }) {
		return nil
	}
	return over
}

// Reads lists the data that roots read from the new rows. The gaps of a field count as that field.
func (d NewData) Reads(roots ...*ir.Node) (inputs []*ir.Input) {
	for _, n := range ir.Walk(roots, d.argsUnlessKept) {
		if n.Op == ir.Read && !n.Input.Kind.Varies() && n.Input.Kind != ir.GivenData {
			inputs = append(inputs, n.Input)
		}
	}
	return inputs
}

func (d NewData) argsUnlessKept(n *ir.Node) []*ir.Node {
	if d.Kept[n] {
		return nil
	}
	return n.Args
}

// summaries finds the reductions of data over the observations' rows or their groups, under roots but
// no part of a size, each with the arithmetic that finishes it, as a mean's division does.
func (p *Plan) summaries(roots, sizes []*ir.Node, rows, groups ir.Dims) map[*ir.Node]bool {
	summary := map[*ir.Node]bool{}
	for _, n := range ir.Reach(roots...) {
		summary[n] = n.Static() && (p.summarises(n, rows) || len(pooled(n, rows, groups)) > 0)
	}
	for _, n := range ir.Reach(sizes...) {
		summary[n] = false
	}
	kept, plain := map[*ir.Node]bool{}, map[*ir.Node]bool{}
	everything := p.Model.Roots()
	for _, n := range ir.Reach(everything...) {
		fixed := n.Op.Rule() != nil && !slices.ContainsFunc(n.Args, func(a *ir.Node) bool { return !summary[a] && !plain[a] })
		if fixed && slices.ContainsFunc(n.Args, func(a *ir.Node) bool { return summary[a] }) {
			summary[n] = true
			for _, a := range n.Args { // an unseen group works n out afresh, from the fitted value of what all groups share
				kept[a] = kept[a] || summary[a] && len(a.Dims) < len(n.Dims)
			}
			continue
		}
		plain[n] = fixed || n.Op == ir.Const || n.Op == ir.Length
		for _, a := range n.Args {
			kept[a] = kept[a] || summary[a]
		}
	}
	for _, root := range everything {
		kept[root] = summary[root]
	}
	return kept
}

// summarises reports whether n adds rows up, into groups or altogether. A total across one row is no summary.
func (p *Plan) summarises(n *ir.Node, rows ir.Dims) bool {
	if n.Op == ir.Scatter {
		return len(rows.Shared(n.Axes[1:]...)) > 0 && slices.ContainsFunc(ir.Reach(n.Args[1]), func(index *ir.Node) bool {
			return index.Op == ir.Read && index.Input.Into == n.Axes[0]
		})
	}
	over := rows.Shared(n.Axes...)
	return n.Op.Reduces() && over.Has(p.rowsOf(over.With(rows.Shared(n.Dims...)...)))
}

// rowsOf guesses which of a table's dims holds its rows.
func (p *Plan) rowsOf(table ir.Dims) *ir.Dim {
	return cmp.Or(p.Order.Lead(unfixed(table)), p.Order.Lead(table))
}
