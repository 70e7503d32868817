package mc

import (
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// Param declares a latent variable over the given dims. The prior's support
// gives the transform in which it is sampled, and the Jacobian. With a discrete
// prior it is an integer.
func (m *Model) Param(name string, prior Dist, over ...Dim) Expr {
	return m.ParamIf(1, name, prior, over...)
}

// ParamIf declares a latent variable whose elements exist only where cond is not
// 0, and read as 0 elsewhere. A condition on the data imputes missing values; one
// on discrete parameters makes the elements come and go as the model is sampled.
func (m *Model) ParamIf(cond any, name string, prior Dist, over ...Dim) Expr {
	x := m.with(append([]any{cond}, prior.operands...)...).over(over...).do(func(_ *Model, x []Expr) Expr {
		m.claimVariable(name)
		if !x[0].closed().static() && x[0].node.Stage != ir.Discrete {
			fail("the condition of ParamIf cannot depend on a continuous parameter, and %s does", x[0]).try("give it a Bernoulli parameter to depend on")
		}
		return m.param(variable{name: name, dims: ir.SetOf(axesOf(over)...), cond: x[0]}, prior, over)
	})
	if !x.broken {
		return x
	}
	// A stand-in lets the rest of the model be checked.
	for _, d := range over {
		if d.model != m {
			return x
		}
	}
	return m.expr(m.ir.Graph.Read(&ir.Input{Name: name, Kind: ir.Variable, Axes: axesOf(over), Range: ir.Finite, Pos: here()}))
}

func (m *Model) claimVariable(name string) {
	checkName(name)
	m.variables.claim(name, "parameters and deterministics share their names, so rename one")
}

func (m *Model) param(v variable, prior Dist, over []Dim) Expr {
	l := m.lawOf(v, prior)
	if l.noPrior != "" {
		fail("%s cannot be the prior of %q", prior, v.name).try("%s", l.noPrior)
	}
	p := &param{Param: &ir.Param{Value: m.variable(v.name, over, l.support.bounds())}, index: len(m.ir.Params), prior: l}
	if l.support.discrete() {
		// A move may propose any integer, so nothing is assumed of it.
		p.Value.Kind, p.Value.Range = ir.IntVariable, ir.Finite
	}
	if !v.cond.is(1) {
		p.Value.Range.Lo, p.Value.Range.Hi = min(p.Value.Range.Lo, 0), max(p.Value.Range.Hi, 0)
	}
	if !v.cond.static() || p.Discrete() && !v.cond.is(1) {
		p.Exists = Ne(v.cond, 0).in(m)
	}
	p.Value.Range.Wild = p.Exists != nil || p.Resizes() // an absent element may hold anything
	x := m.expr(m.ir.Graph.Read(p.Value)).asInteger(p.Discrete())
	p.Term = m.term(v, l, x, prior)
	p.Support = describe(l.support)
	p.Outside = m.requireAll(v.cond, l.support.contains(x)).in(m)
	if s, ok := l.support.(simplex); ok {
		p.Simplex = s.d == over[len(over)-1]
	}
	_, p.ZeroSum = l.support.(zeroSum)
	p.checkVanishing()
	x = Where(v.cond, x, 0)
	if p.Discrete() {
		m.discreteParam(p, x)
	} else {
		m.sampleAs(p.Param, v, l)
	}
	m.ir.Params, m.params[p.Value] = append(m.ir.Params, p.Param), p
	if l.improper {
		m.last = append(m.last, func() { m.checkUsed(p.Param) })
	}
	if x.node.Named(v.name); v.cond.is(1) {
		x.into = l.into.dim
	}
	x.param = p
	return x
}

func (m *Model) variable(name string, over []Dim, bounds ir.Interval) *ir.Input {
	return &ir.Input{Name: name, Kind: ir.Variable, Axes: axesOf(over), Range: bounds, Pos: here()}
}

// sampleAs gives p its unconstrained form.
func (m *Model) sampleAs(p *ir.Param, v variable, l law) {
	x := m.expr(m.ir.Graph.Read(p.Value))
	t := l.support.transform(m.dimsOf(p.Value.Axes))
	packing := m.pack(v, t.free)
	p.Free = m.variable(v.name+"_free", packing.dims, ir.Finite)
	free := m.expr(m.ir.Graph.Read(p.Free))
	u, fromValue := packing.expand(free), t.unconstrain(x)

	var density Expr
	if l.centring == nonCentered {
		density = v.sum(l.family.standard(u), t.free)
		u, fromValue = l.family.colour(u), l.family.whiten(fromValue)
	}
	value, logJacobian := t.constrain(u)
	if l.centring != nonCentered {
		density = m.expr(p.LogProb.Sum(p.Over...)).Add(v.sum(logJacobian, m.dimsOf(v.dims.Without(axesOf(l.event)...))))
	}
	// An absent element is masked wherever it is read, so it need only be harmless.
	p.Constrain, p.FreeLogProb = value.in(m), density.in(m)
	p.Unconstrain = packing.compress(Where(v.cond, fromValue, 0)).in(m)
	if v.cond.static() {
		p.Constrain = Where(v.cond, value, 0).in(m)
	}

	switch f := l.family; {
	case f == nil || l.centring != tuned:
	case f.inTurn != nil && v.cond.is(1):
		p.Family = &ir.LocationScale{
			Location: f.location.in(m), Scale: f.inTurn.scale.in(m), Standard: f.standard(free).in(m), Pull: f.inTurn.pull(free).in(m)}
	case !f.location.static() || !f.scale.static():
		p.Family = &ir.LocationScale{Location: packing.compress(f.location).in(m), Scale: packing.compress(f.scale).in(m)}
		if f.independent && v.cond.is(1) {
			p.Family.Standard = f.standard(free).in(m)
		}
	}
}

// A packing lays the elements of a parameter that exist end to end.
type packing struct {
	dims             []Dim
	expand, compress func(Expr) Expr
}

func (m *Model) pack(v variable, free []Dim) packing {
	if v.cond.is(1) || !v.cond.static() {
		same := func(x Expr) Expr { return x }
		return packing{free, same, same}
	}
	exists := Broadcast(Ne(v.cond, 0), free...)
	// An element's rank is the number of those before it that exist.
	rank, block := Add(0), exists
	for _, d := range slices.Backward(free) {
		rank, block = rank.Add(runningSum(block, d)), total(block, d)
	}
	present := Dim{m, m.ir.Graph.NewDim(v.name+" present", block.asIndex(m), here())}
	padded := present.derive("padded", present.Size().Add(1))
	rank = Where(exists, rank, present.Size())
	return packing{
		dims:     []Dim{present},
		expand:   func(u Expr) Expr { return u.scatter(padded, present.Pos(), present.dim).gather(padded, rank) },
		compress: func(x Expr) Expr { return x.scatter(padded, rank, axesOf(free)...).gather(padded, present.Pos()) },
	}
}

// checkUsed reports a parameter with an improper prior that no other term reads.
func (m *Model) checkUsed(p *ir.Param) {
	if !m.used()[m.ir.Graph.Read(p.Value)] {
		m.report(failAt(p.Pos, "%q has a flat prior and no term uses it, so the posterior is improper", p.Name).
			remedy("use it in a likelihood, give it a proper prior, or remove it"))
	}
}

// findUsed returns the nodes that the density depends on. If a term was lost to
// a mistake, any operand of a call that failed may have been meant for it.
func (m *Model) findUsed() map[*ir.Node]bool {
	roots := slices.Clone(m.lost)
	for _, t := range m.ir.AllTerms() {
		roots = append(roots, t.LogProb)
	}
	for _, p := range m.ir.Params {
		roots = append(roots, p.Constrain)
	}
	used := map[*ir.Node]bool{}
	for _, n := range ir.Reach(roots...) {
		used[n] = true
	}
	return used
}

// Deterministic records expr with each kept draw, and returns it. The dims over
// order its axes; by default they are as declared, twins last.
func (m *Model) Deterministic(name string, expr any, over ...Dim) Expr {
	return m.with(expr).over(over...).do(func(_ *Model, operands []Expr) Expr {
		m.claimVariable(name)
		x := operands[0].closed().spread(m, axesOf(over)...)
		axes := x.axes()
		if len(over) > 0 {
			if axes = axesOf(over); len(axes) < len(x.dims) {
				fail("%q is declared over %s, but also varies over %s", name, ir.Dims(axes), x.dims.Without(axes...)).
					try("list all its dims, or none")
			}
		}
		m.ir.Deterministics = append(m.ir.Deterministics, &ir.Deterministic{
			Name: name, Pos: here(), Text: x.String(), Value: x.node.Named(name), Axes: axes, Integer: x.integer})
		return x
	})
}
