package plan

import (
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// A site is a tunable parameter in the coordinates of one target.Centring, in
// which its unconstrained form u is sampled as q:
//
//	u = μ + (q − A·μ)·exp(B·(log σ − LogScale))
//
// In a correlated prior, μ and σ are those of an element given the ones before it.
type site struct {
	param           *ir.Param
	location, scale *ir.Node
	weight          *ir.Node // A
	logStretch      *ir.Node // B·(log σ − LogScale), which is also the log Jacobian
}

// site reads p's weights from the Centring that the method calls centring.
func (b builder) site(p *ir.Param, centring string, r *ir.Rewriter) site {
	weight := func(field string) *ir.Node {
		return b.extra(p.Name+"_"+centring+"_"+field, freeSlot(centring+"."+field, p))
	}
	s := site{param: p, location: r.Rewrite(p.Family.Location), scale: r.Rewrite(p.Family.Scale)}
	s.weight = weight("A")
	s.logStretch = weight("B").Mul(s.logScale().Sub(weight("LogScale"))).Named(p.Name + "_log_stretch")
	return s
}

// at completes the location with what the elements before each one add to it at the point q.
func (s site) at(q *ir.Node, r *ir.Rewriter) site {
	if s.param.Family.Pull == nil {
		return s
	}
	pull := r.Rewrite(s.param.Family.Pull)
	inScan := ir.NewRewriter(nil)
	for _, n := range ir.Walk([]*ir.Node{pull}, untilScan) {
		if n.Op == ir.Select && n.Args[0].Op == ir.Scan && n.Slot < n.Args[0].Slot && slices.Contains(ir.Reach(n), q) {
			inScan.Set(n, n.Args[0].Recurrence().Carries[n.Slot])
		}
	}
	// Only one product has to wait for the step before.
	deviation := s.deviation(q).Sub(s.weight.Mul(s.stretch()).Mul(inScan.Rewrite(pull)))
	s.location = s.location.Add(ir.Substitution([]*ir.Node{q}, []*ir.Node{deviation}).Rewrite(pull))
	return s
}

func untilScan(n *ir.Node) []*ir.Node {
	if n.Op == ir.Scan {
		return nil
	}
	return n.Args
}

func (s site) anchor() *ir.Node { return s.weight.Mul(s.location) }

func (s site) stretch() *ir.Node {
	return ir.Apply(ir.Exp, s.logStretch).Named(s.param.Name + "_stretch")
}

func (s site) logScale() *ir.Node { return ir.Apply(ir.Log, s.scale) }

// deviation is u − μ, found without that subtraction, which would lose a small scale's digits.
func (s site) deviation(q *ir.Node) *ir.Node {
	return q.Sub(s.anchor()).Mul(s.stretch()).Named(s.param.Name + "_deviation")
}

func (s site) centred(q *ir.Node) *ir.Node { return s.location.Add(s.deviation(q)) }

// coordinate is the q that has the given deviation.
func (s site) coordinate(deviation *ir.Node) *ir.Node {
	return s.anchor().Add(deviation.Mul(ir.Apply(ir.Exp, s.logStretch.Neg())))
}

// prior is the log density of q.
func (s site) prior(q *ir.Node, r *ir.Rewriter) *ir.Node {
	p := s.param
	// with rewrites x, but for the parameter's own Free form, which becomes free.
	with := func(x, free *ir.Node) *ir.Node {
		var own *ir.Rewriter
		own = ir.NewRewriter(func(n *ir.Node) *ir.Node {
			switch {
			case n == q:
				return free
			case n.Op == ir.Read && n.Input == p.Value:
				return own.Rewrite(p.Constrain)
			case n.Op == ir.Read:
				return r.Rewrite(n)
			}
			return own.Rebuild(n)
		})
		return own.Rewrite(x)
	}
	if p.Family.Standard == nil {
		return with(p.FreeLogProb, s.centred(q).Named(p.Name)).Add(s.logStretch.Sum(p.Free.Axes...))
	}
	z := s.deviation(q).Div(s.scale).Named(p.Name + "_z")
	return with(p.Family.Standard, z).Sub(s.logScale()).Add(s.logStretch).Sum(p.Free.Axes...)
}

// A change takes one parameter from the coordinates of one centring to another's.
type change struct {
	site               // in the first; zero unless the parameter is tunable
	moved, logJacobian *ir.Node
}

// changes returns the change of each parameter, for q in the coordinates of from.
func (b builder) changes(from, to string) map[*ir.Param]change {
	changes := map[*ir.Param]change{}
	b.fromFree(func(p *ir.Param, q *ir.Node, r *ir.Rewriter) *ir.Node {
		before, after := b.site(p, from, r).at(q, r), b.site(p, to, r)
		after.location = before.location
		changes[p] = change{before, after.coordinate(before.deviation(q)), before.logStretch.Sub(after.logStretch).Sum(p.Free.Axes...)}
		return before.centred(q)
	})
	for _, p := range b.model.Params {
		if q := b.model.Graph.Read(p.Free); p.Family == nil {
			changes[p] = change{moved: q, logJacobian: q.Num(0)}
		}
	}
	return changes
}

func recentre(m *ir.Model) *Program {
	b := newBuilder(m, Recentre)
	changes := b.changes("from", "to")
	for _, p := range m.Params {
		c := changes[p]
		b.Outputs = append(b.Outputs, Output{paramLabel(p), c.moved, freeSlot("out", p)})
		if p.Family != nil {
			b.Outputs = append(b.Outputs,
				Output{paramLabel(p), c.location, freeSlot("loc", p)}, Output{paramLabel(p), c.logScale(), freeSlot("logScale", p)})
		}
	}
	return b.Program
}

// recentreGrad uses the chain rule: if S takes q back to the old coordinates,
// where the gradient is g, the new gradient is that of g·S(q) + log |det S′(q)|.
func recentreGrad(m *ir.Model) *Program {
	b := newBuilder(m, RecentreGrad)
	changes := b.changes("to", "from")
	for _, p := range m.Params {
		c, old := changes[p], b.extra(p.Name+"_grad", freeSlot("grad", p))
		b.Terms = append(b.Terms, Term{p.Name, paramLabel(p), old.Mul(c.moved).Sum(p.Free.Axes...).Add(c.logJacobian), old.Num(0)})
		b.Wrt = append(b.Wrt, Output{gradientLabel(p), m.Graph.Read(p.Free), freeSlot("out", p)})
	}
	return b.Program
}
