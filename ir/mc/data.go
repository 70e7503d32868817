package mc

import (
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// Data declares real numbers over the given dims, or one number if there are
// none. Gaps are refused. Declaring the same data again returns the same Expr.
func (m *Model) Data(name string, over ...Dim) Expr { return m.input(name, ir.RealData, nil, over) }

// IntData declares whole numbers, such as counts.
func (m *Model) IntData(name string, over ...Dim) Expr { return m.input(name, ir.IntData, nil, over) }

// Index declares positions in the dim into, counted from 0.
func (m *Model) Index(name string, into Dim, over ...Dim) Expr {
	return m.input(name, ir.IndexData, []Dim{into}, over)
}

// Index1 declares positions in the dim into that the data counts from 1, as Stan
// and R files do. As an expression it counts from 0.
func (m *Model) Index1(name string, into Dim, over ...Dim) Expr {
	return m.input(name, ir.Index1Data, []Dim{into}, over)
}

// Factor declares labels. Their distinct values, sorted, are the positions of
// into and name its rows in output. As an expression it is an index.
func (m *Model) Factor(name string, into Dim, over ...Dim) Expr {
	factor := m.input(name, ir.FactorData, []Dim{into}, over)
	if !factor.broken {
		m.last = append(m.last, func() { m.checkOrderIsKnown(factor.node.Input) })
	}
	return factor
}

// DataWithGaps declares real numbers of which some may be missing: NaN, null,
// NA or an empty cell. There x is 0 and given is 0; elsewhere given is 1.
func (m *Model) DataWithGaps(name string, over ...Dim) (x, given Expr) {
	if x = m.input(name, ir.GappyData, nil, over); x.broken {
		return x, x
	}
	values := x.node.Input
	at := slices.Index(m.ir.Data, values) + 1
	if at == len(m.ir.Data) {
		m.ir.Data = append(m.ir.Data, &ir.Input{Name: name + " given", Kind: ir.GivenData, Axes: values.Axes, Range: ir.Unit, Pos: values.Pos})
	}
	return x, m.expr(m.ir.Graph.Read(m.ir.Data[at])).asInteger(true)
}

// Labels declares strings that name the positions of d, in order. A factor's
// dim needs them when other data is given over it.
func (m *Model) Labels(name string, d Dim) {
	m.with().over(d).do(func(*Model, []Expr) Expr {
		if old := m.labelsOf(d.dim); old != nil {
			if old.Name == name {
				return Expr{}
			}
			fail("%s is labelled twice", d).see(old.Pos, "it is labelled by %q here", old.Name).try("keep one of the two")
		}
		m.claimInput(name)
		m.ir.Labels = append(m.ir.Labels, ir.Labels{Name: name, Dim: d.dim.Root(), Pos: here()})
		return Expr{}
	})
}

func (m *Model) labelsOf(d *ir.Dim) *ir.Labels {
	for i, labels := range m.ir.Labels {
		if labels.Dim == d.Root() {
			return &m.ir.Labels[i]
		}
	}
	return nil
}

func (m *Model) input(name string, kind ir.InputKind, into, over []Dim) Expr {
	return m.with().over(over...).do(func(*Model, []Expr) Expr {
		checkDims(m, into)
		in := &ir.Input{Name: name, Kind: kind, Axes: axesOf(over), Range: ir.Finite, Pos: here()}
		if len(into) > 0 {
			in.Into, in.Range = into[0].dim, ir.NonNegative
		}
		if old := m.data[name]; old != nil && old.Kind == kind && old.Into == in.Into && slices.Equal(old.Axes, in.Axes) {
			in = old
		} else {
			m.claimInput(name)
			m.data[name] = in
			m.ir.Data = append(m.ir.Data, in)
		}
		x := m.expr(m.ir.Graph.Read(in))
		x.integer, x.into = x.node.Type == ir.Int, in.Into
		return x
	})
}

// checkOrderIsKnown reports data that relies on the order of a dim that only a factor's sorted labels define.
func (m *Model) checkOrderIsKnown(factor *ir.Input) {
	groups := factor.Into.Root()
	if m.labelsOf(groups) != nil {
		return
	}
	for _, in := range m.ir.Data {
		if in.Kind != ir.GivenData && slices.ContainsFunc(in.Axes, func(d *ir.Dim) bool { return d.Root() == groups }) {
			m.report(failAt(in.Pos, "%q is given over %s, but nothing says which of its values goes with which label", in.Name, groups.Name).
				see(factor.Pos, "the factor %q defines %s here", factor.Name, groups.Name).
				remedy("list the labels in that order with m.Labels, or give a value on each row and use mc.PerGroup"))
		}
	}
}
