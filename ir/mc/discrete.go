package mc

import (
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// A param is a declared parameter, as moves and sizes need to know it.
type param struct {
	*ir.Param
	index int
	prior law
}

// discreteParam completes a parameter whose values are integers. It has no unconstrained form.
func (m *Model) discreteParam(p *param, x Expr) {
	s, ok := p.prior.support.(interval)
	if !ok {
		fail("%s cannot be the prior of %q: its counts are tied to each other", p.prior.name, p.Name).
			try("give each trial a Categorical parameter instead")
	}
	p.Lower, p.Upper = s.lower.in(m), s.upper.in(m)
	if m.nothing == nil {
		m.nothing = m.ir.Graph.NewDim("nothing", m.ir.Graph.Const(0), here())
	}
	p.Free = m.variable(p.Name+"_free", []Dim{{m, m.nothing}}, ir.Finite)
	p.Constrain, p.Unconstrain = x.in(m), m.ir.Graph.Const(0)
	p.FreeLogProb, p.Faults = p.LogProb.Sum(p.Over...), p.Faults.Add(p.Outside)
}

// checkVanishing fails unless the elements of p can come and go.
func (p *param) checkVanishing() {
	axes := p.Value.Axes
	if i := slices.IndexFunc(axes, (*ir.Dim).Resizes); i > 0 || i == 0 && slices.ContainsFunc(axes[1:], (*ir.Dim).Resizes) {
		fail("only the first dim of %q can change size", p.Name).try("list the dim that changes first, and no other that does")
	}
	if p.Exists == nil && !p.Resizes() {
		return
	}
	if p.prior.improper {
		fail("%q can vanish, so its prior must be proper", p.Name).try("give it one: the chance that it exists depends on the prior's width")
	}
	if p.wholeVector() {
		if _, ordered := p.prior.support.(increasing); len(axes) > 1 || !ordered && !p.Simplex {
			fail("%s cannot run along a dim that changes size", p.prior.name).try("only an Ordered or Dirichlet vector can")
		}
	} else if !slices.Equal(p.Over, axes[:len(p.Over)]) {
		fail("%q can vanish, so the dims that its %s runs along must come last", p.Name, p.prior.name).try("reorder its dims")
	}
}

// wholeVector reports whether p's prior runs along the dim that changes size.
func (p *param) wholeVector() bool { return p.Resizes() && !slices.Contains(p.Over, p.Value.Axes[0]) }

// extremes returns the least and the greatest value of x, as data, over all discrete states.
func (m *Model) extremes(x Expr) (least, most Expr) {
	if x.static() {
		return x, x
	}
	if x.node.Stage != ir.Discrete {
		fail("a size cannot depend on a continuous parameter, and %s does", x).try("make it depend on a discrete one")
	}
	least, most = m.enclose(x.node)
	if most.is(inf) {
		fail("the size %s has no upper bound", x).try("bound its parameters' priors, as in mc.Poisson(3).Truncated(0, 30)")
	}
	return least.asInteger(true), Floor(most)
}

// enclose is interval arithmetic on expressions.
func (m *Model) enclose(n *ir.Node) (lo, hi Expr) {
	switch {
	case n.Static():
		return m.expr(n), m.expr(n)
	case n.Boolean():
		return num(0), num(1)
	case n.Op == ir.Length:
		return num(0), m.expr(n.Axes[0].Size)
	case n.Op == ir.Read && m.params[n.Input] != nil && m.params[n.Input].Discrete():
		lo, _ = m.enclose(m.params[n.Input].Lower)
		_, hi = m.enclose(m.params[n.Input].Upper)
		return lo, hi
	case len(n.Args) == 0 || n.Op == ir.Select:
		return num(-inf), num(inf)
	}
	xLo, xHi := m.enclose(n.Args[max(len(n.Args)-2, 0)])
	yLo, yHi := m.enclose(n.Args[len(n.Args)-1])
	switch n.Op {
	case ir.Add:
		return xLo.Add(yLo), xHi.Add(yHi)
	case ir.Sub:
		return xLo.Sub(yHi), xHi.Sub(yLo)
	case ir.Neg:
		return xHi.Neg(), xLo.Neg()
	case ir.Mul, ir.Square:
		corners := []any{weigh(xLo, yHi), weigh(xHi, yLo), weigh(xHi, yHi)}
		return Min(weigh(xLo, yLo), corners...), Max(weigh(xLo, yLo), corners...)
	case ir.Min, ir.Max:
		return apply(n.Op, xLo, yLo), apply(n.Op, xHi, yHi)
	case ir.Where:
		return Min(xLo, yLo), Max(xHi, yHi)
	case ir.Floor:
		return Floor(xLo), Floor(xHi)
	case ir.Div:
		if n.Args[1].Static() {
			return Min(xLo.Div(yLo), xHi.Div(yLo)), Max(xLo.Div(yLo), xHi.Div(yLo))
		}
	case ir.Sum:
		if !slices.ContainsFunc(n.Axes, (*ir.Dim).Resizes) && !xHi.is(inf) {
			return total(xLo, m.dimsOf(n.Axes)...), total(xHi, m.dimsOf(n.Axes)...)
		}
	}
	return num(-inf), num(inf)
}

// checkResizing reports what cannot run over a dim that changes size, and vectors that nothing would lengthen.
func (m *Model) checkResizing() {
	refuse := func(d *ir.Dim, what string) {
		m.report(failAt(d.Root().Pos, "%s changes size, so %s", d.Name, what).remedy("use a dim of fixed size there"))
	}
	for _, n := range ir.Reach(m.ir.Roots()...) {
		dims := slices.Concat(n.Shapes...)
		switch n.Op {
		case ir.Stack:
			dims = n.Axes
		case ir.ODE:
			dims = n.Args[0].Dims.With(n.Axes...)
		}
		if i := slices.IndexFunc(dims, (*ir.Dim).Resizes); i >= 0 {
			refuse(dims[i], "no Stack, matrix routine, ODE or External can run over it")
		}
	}
	for _, in := range m.ir.Data {
		if in.Into != nil && in.Into.Resizes() {
			refuse(in.Into, "the data "+in.Name+" cannot point into it")
		}
	}
	for _, d := range m.ir.Deterministics {
		if i := slices.IndexFunc(d.Axes[min(1, len(d.Axes)):], (*ir.Dim).Resizes); i >= 0 {
			m.report(failAt(d.Pos, "only the first dim of %q can change size", d.Name).remedy("list its dims, with %s first", d.Axes[i+1].Name))
		}
	}
	for _, declared := range m.ir.Params {
		if p := m.params[declared.Value]; p.wholeVector() && !m.lengthened[p] && len(m.mistakes) == 0 {
			m.report(failAt(p.Pos, "%q is tied together along %s, which changes size, so only a move can lengthen it", p.Name, p.Value.Axes[0].Name).
				remedy("add m.BirthDeath, or an m.Move that uses Insert and Delete"))
		}
	}
}
