package shortcut

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// tiny is a little above where numbers start to lose digits.
const tiny = 1e-300

// A ratio holds the parts of an acceptance ratio.
type ratio struct {
	log         *ir.Node // of the densities' ratio, and of the reverse move's draws
	determinant *ir.Node
	faults      *ir.Node // of the new state and of those draws
	terms       []change // that the log includes
	redrawn     []int    // the auxiliary values on the reverse path
}

// total is the log ratio: −Inf if there are faults, and otherwise NaN if a logarithm in it is extreme.
func (r *ratio) total(known *facts) *ir.Node {
	g := known.graph
	jacobian := ir.Apply(ir.Log, ir.Apply(ir.Abs, unweighed(r.determinant)))
	log, normal := logsApart(r.log)
	sum, regular := withOneLog(tabulated(linearOf(log), known).plus(1, linearOf(jacobian)), jacobian)
	regular = ir.Apply(ir.And, ir.Apply(ir.And, normal, regular), r.cancelledAreFinite())
	return ir.Apply(ir.Where, r.faults, g.Const(-inf), ir.Apply(ir.Where, regular, sum.node(g), g.Const(math.NaN())))
}

// cancelledAreFinite is the condition on which the parts of two terms, such as log x′ and −log x′, may
// cancel. Otherwise the new state is impossible, and their sum hides it. Old parts are known to be finite.
func (r *ratio) cancelledAreFinite() *ir.Node {
	var sum, seen, old linear
	for _, term := range r.terms {
		after := linearOf(term.after)
		sum, seen, old = sum.plus(1, after), seen.plus(1, after.unsigned()), old.plus(1, linearOf(term.before).unsigned())
	}
	finite := r.log.Num(1)
	for _, part := range seen.parts {
		if n := part.node; n.MayBlowUp() && !sum.has(n) && !old.has(n) {
			finite = ir.Apply(ir.And, finite, ir.Apply(ir.Lt, ir.Apply(ir.Abs, n), n.Num(inf)))
		}
	}
	return finite
}

// unweighed leaves out a derivative's care for 0·Inf: where that matters it is NaN, and the shortcut does not apply.
func unweighed(n *ir.Node) *ir.Node {
	var r *ir.Rewriter
	r = ir.NewRewriter(func(n *ir.Node) *ir.Node {
		switch {
		case n.Static() || n.Type == ir.Int || n.Op.Rule() == nil || n.Op.Rule().Selects:
			return n
		case n.Op == ir.Weigh && n.Args[0].Type == ir.Real && n.Args[1].Type == ir.Real:
			return r.Rewrite(n.Args[0]).Mul(r.Rewrite(n.Args[1]))
		}
		return r.Rebuild(n)
	})
	return r.Rewrite(n)
}

// logsApart writes the logarithm of a stored product as a sum, if that of each factor is to hand, as it
// is for a power. That is right on the condition returned: that nothing has overflowed or underflowed.
func logsApart(n *ir.Node) (_, normal *ir.Node) {
	uses := ir.Uses(n)
	var logOf func(x *ir.Node) *ir.Node
	logOf = func(x *ir.Node) *ir.Node {
		switch log := ir.Apply(ir.Log, x); {
		case uses[log] > 0:
			return log
		case x.Op == ir.Exp:
			return x.Args[0]
		case x.Op == ir.Mul, x.Op == ir.Div:
			if a, b := logOf(x.Args[0]), logOf(x.Args[1]); a != nil && b != nil {
				return ir.Apply(map[ir.Op]ir.Op{ir.Mul: ir.Add, ir.Div: ir.Sub}[x.Op], a, b)
			}
		}
		return nil
	}
	r, normal := ir.NewRewriter(nil), n.Num(1)
	for _, log := range ir.Reach(n) {
		if log.Op != ir.Log || log.Args[0].Op != ir.RejectNaN || !single(log) {
			continue
		}
		x := log.Args[0]
		if sum := logOf(x.Args[0]); sum != nil {
			r.Set(log, sum)
			normal = ir.Apply(ir.And, normal, ir.Apply(ir.And, ir.Apply(ir.Lt, n.Num(tiny), x), ir.Apply(ir.Lt, x.Add(sum), n.Num(inf))))
		}
	}
	return r.Rewrite(n), normal
}

// tabulated looks up the parts of a sum that depend only on a dim's size, in a table made when the data is bound.
func tabulated(sum linear, known *facts) linear {
	g := known.graph
	for _, d := range g.Dims {
		if d.Live == nil {
			continue
		}
		last := linearOf(known.reduce(d.Length())).shifted(-1)
		if len(last.parts) != 1 || last.parts[0].times != 1 || !known.proves(last) {
			continue
		}
		k, table := last.parts[0].node, linear{constant: sum.constant}
		for _, part := range sum.parts {
			if onlyOf(k, part.node) {
				table.parts = append(table.parts, part)
			}
		}
		entries := ir.Substitution([]*ir.Node{k}, []*ir.Node{d.Position().Plus(-last.constant)}).Rewrite(table.node(g))
		if entries.Dims.Has(d) {
			return sum.plus(-1, table).plus(1, linearOf(entries.Named("by_size").Gather(d, last.node(g))))
		}
	}
	return sum
}

// onlyOf reports whether n is elementwise work on k and the data.
func onlyOf(k, n *ir.Node) bool {
	given := func(n *ir.Node) bool { return n == k || n.Static() }
	under := ir.Walk([]*ir.Node{n}, func(n *ir.Node) []*ir.Node {
		if given(n) {
			return nil
		}
		return n.Args
	})
	return !slices.ContainsFunc(under, func(n *ir.Node) bool { return !given(n) && n.Op.Rule() == nil })
}

// withOneLog turns a sum's logarithms that nothing else needs into that of a quotient. That is
// right on the condition returned, which includes that the one logarithm given is not −Inf.
func withOneLog(sum linear, always *ir.Node) (_ linear, regular *ir.Node) {
	// So many factors above the least cannot underflow, and an overflow cannot be undone.
	const mostFactors, least = 6, 1e-25
	g := always.Graph()
	uses := ir.Uses(sum.node(g))
	logs, products := linear{}, map[float64]*ir.Node{1: g.Const(1), -1: g.Const(1)}
	regular = g.Const(1)
	for _, part := range sum.parts {
		n := part.node
		fuses := n.Op == ir.Log && !n.Static() && math.Abs(part.times) == 1 && uses[n] == 1 && len(logs.parts) < mostFactors
		if fuses {
			logs.parts, products[part.times] = append(logs.parts, part), products[part.times].Mul(n.Args[0])
		}
		if n.Op == ir.Log && (fuses || n == always) {
			regular = ir.Apply(ir.And, regular, ir.Apply(ir.Lt, g.Const(least), n.Args[0]))
		}
	}
	quotient := products[1].Div(products[-1])
	if len(logs.parts) < 2 {
		return sum, regular
	}
	return sum.plus(-1, logs).plus(1, linearOf(ir.Apply(ir.Log, quotient))), ir.Apply(ir.And, regular, ir.Apply(ir.Lt, g.Const(tiny), quotient))
}
