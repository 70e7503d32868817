package mc

import (
	"fmt"
	"strings"

	"github.com/mcgen-dev/mcgen/ir"
)

// Observe adds the likelihood of value, which is data or an expression of data alone.
func (m *Model) Observe(name string, dist Dist, value any) { m.ObserveIf(1, name, dist, value) }

// ObserveIf is Observe for the elements where cond is not 0. The others are not checked or scored.
func (m *Model) ObserveIf(cond any, name string, dist Dist, value any) {
	m.with(append([]any{cond, value}, dist.operands...)...).do(func(_ *Model, operands []Expr) Expr {
		m.claimTerm(name)
		x, role := operands[1].closed(), fmt.Sprintf("the observed value of %q", name)
		x.needData(role, "to score an expression of parameters, use m.Potential(name, dist.LogProb(x))")
		v := variable{name: name, dims: x.dims, cond: operands[0]}
		l := m.lawOf(v, dist)
		if l.support.discrete() {
			x.needInteger(role+" under "+l.name, "declare it with IntData")
		}
		needs := l.support.contains(x)
		if l.observed != nil {
			needs = append(needs, l.observed(x)...)
		}
		term := m.term(v, l, x, dist) // first, so that a bad argument is blamed before the value
		outside := m.requireAll(v.cond, worded(fmt.Sprintf("a value of %q ~ %s", name, l.name), needs))
		term.Observed, term.Faults = x.in(m), term.Faults.Add(outside.in(m))
		m.ir.Terms = append(m.ir.Terms, &term)
		return x
	})
}

// Potential adds expr, summed over its dims, to the log density.
func (m *Model) Potential(name string, expr any) {
	m.with(expr).do(func(_ *Model, operands []Expr) Expr {
		m.claimTerm(name)
		x, pos := operands[0].closed(), here()
		m.potential(name, x.String(), x)
		m.last = append(m.last, func() { m.checkNotCrossed(name, pos, x.dims) })
		return x
	})
}

func (m *Model) potential(name, text string, x Expr) {
	m.ir.Terms = append(m.ir.Terms, &ir.Term{
		Name: name, Pos: here(), Response: text, LogProb: x.in(m), Over: x.axes(), Faults: m.picksOutOfRange(x.in(m)).in(m)})
}

// External adds a term that is a plain Go function of the inputs. The function
// is a field of the model's data struct, of type external.Func; it gets each
// input as a flat slice, last axis fastest.
func (m *Model) External(name string, inputs ...any) {
	m.with(inputs...).do(func(_ *Model, x []Expr) Expr {
		m.claimTerm(name)
		m.claimInput(name)
		shapes := make([][]*ir.Dim, len(x))
		for i := range x {
			shapes[i] = x[i].closed().axes()
		}
		value := m.expr(m.ir.Graph.NewCall(ir.External, len(m.ir.Externals), m.nodes(x), shapes, [][]*ir.Dim{nil}).Select(0))
		m.ir.Externals = append(m.ir.Externals, name)
		m.potential(name, "the Go function "+name, value)
		return value
	})
}

func (m *Model) claimTerm(name string) {
	if name == "" || len(name) > maxNameLength {
		fail("%.60q cannot name a term", name).try("give it a name of 1 to %d bytes", maxNameLength)
	}
	m.terms.claim(name, "give each observation and potential a name of its own")
}

// checkNotCrossed reports a potential that runs over every pair of a row and a group.
func (m *Model) checkNotCrossed(name string, pos ir.Pos, dims ir.Dims) {
	for _, index := range m.ir.Data {
		rows := dims.Shared(index.Axes...)
		if index.Into != nil && dims.Has(index.Into) && len(rows) > 0 && !rows.Has(index.Into) {
			m.report(failAt(pos, "%q varies over both %s and %s, so it would add up every pair of them", name, rows, index.Into.Name).
				see(index.Pos, "%q links them here", index.Name).
				remedy("pick each row's entry with At(%s), or use mc.Sum if every pair is meant", index.Name))
			return
		}
	}
}

// A variable is a parameter or an observation that is being given a distribution.
type variable struct {
	name string
	dims ir.Dims
	cond Expr // where it exists
}

// sum adds up x over the given dims, where the variable exists.
func (v variable) sum(x Expr, over []Dim) Expr { return total(Where(v.cond, x, 0), over...) }

// lawOf returns the law of v, having checked that it has no dims that v lacks.
func (m *Model) lawOf(v variable, dist Dist) law {
	l := dist.at(site{model: m, dims: v.dims})
	event := ir.SetOf(axesOf(l.event)...)
	if missing := event.Without(v.dims...); len(missing) > 0 {
		fail("%s runs along %s, but %s", l.name, event, v.shape()).try("declare %q over %s", v.name, event)
	}
	if len(v.cond.dims.Shared(event...)) > 0 {
		fail("the condition on %q varies over %s, which %s treats as a whole", v.name, event, l.name).try("let it vary only over the other dims")
	}
	m.checkFits(v, "its condition", v.cond, nil)
	for _, a := range l.args {
		m.checkFits(v, "the "+a.name+" of its "+l.name, a.value, a.inner)
		m.hint(a.value, v.name+"_"+strings.ReplaceAll(a.name, " ", "_"))
	}
	return l
}

func (v variable) shape() string {
	if len(v.dims) == 0 {
		return fmt.Sprintf("%q is a single number", v.name)
	}
	return fmt.Sprintf("%q varies over %s", v.name, v.dims)
}

// checkFits fails if x varies over a dim that v lacks, other than those of inner.
func (m *Model) checkFits(v variable, role string, x Expr, inner ir.Dims) {
	extra := x.closed().dims.Without(inner...).Without(v.dims...)
	if len(extra) == 0 {
		return
	}
	mistake, culprit := fail("%s, but %s also varies over %s", v.shape(), role, extra), x.String()
	stray := ir.Walk([]*ir.Node{x.node}, func(n *ir.Node) []*ir.Node {
		if n.Dims.Has(extra[0]) {
			return n.Args
		}
		return nil
	})
	for _, n := range stray {
		if n.Op == ir.Read && n.Dims.Has(extra[0]) {
			culprit = n.Input.Name
			mistake = mistake.see(n.Input.Pos, "%q is declared over %s here", culprit, n.Dims)
			break
		}
	}
	for _, index := range m.ir.Data {
		if index.Into == extra[0] && ir.SetOf(index.Axes...).Within(v.dims) {
			mistake.try("pick each row's entry with %s.At(%s)", culprit, index.Name)
		}
	}
	mistake.try("declare %q over %s too, pick entries with At and an index, or reduce with mc.Sum or mc.Dot", v.name, extra)
}

// term scores x under the law of v.
func (m *Model) term(v variable, l law, x Expr, dist Dist) ir.Term {
	faults := m.requireAll(v.cond, l.needs(fmt.Sprintf(" in %q", v.name)))
	logProb := Where(v.cond, l.logProb(x), 0)
	m.checkFits(v, "its log density", logProb, nil)
	if l.family != nil {
		m.hint(x.Sub(l.family.location), v.name+"_residual")
	}
	term := ir.Term{Name: v.name, Pos: here(), Response: x.String(), Distribution: dist.String(),
		Axes: x.axes(), Integer: l.support.discrete(), LogProb: logProb.in(m), Over: ir.Dims(x.axes()).Without(axesOf(l.event)...)}
	term.Faults = faults.Add(m.picksOutOfRange(term.LogProb)).in(m)
	if l.draw != nil {
		term.Draw = l.draw(source{m, v.dims}).in(m)
	}
	if !v.cond.is(1) {
		term.When = Ne(v.cond, 0).in(m)
	}
	return term
}
