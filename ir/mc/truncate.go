package mc

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// numberLine returns the support of l, which a method needs to be a range of single numbers.
func (l law) numberLine(method string) interval {
	s, ok := l.support.(interval)
	if !ok || len(l.event) > 0 {
		fail("%s needs a distribution of single numbers on a range, and %s is not one here", method, l.name).
			try("apply it to a univariate distribution, before Ordered")
	}
	return s
}

// Truncated is p given that its value is from lower to upper, both included.
// An open end is math.Inf. The density is always renormalised.
func (p Dist) Truncated(lower, upper any) Dist {
	return p.modified("Truncated", func(l law, x []Expr) law {
		s := l.numberLine("Truncated")
		if !s.integer && l.noPrior != "" {
			fail("%s has lumps of probability, and cannot be truncated", p).try("truncate the distribution inside it instead")
		}
		args := append(l.args, ends(x[0], x[1], s.integer)...)
		if s.integer {
			x = []Expr{Floor(x[0].Neg()).Neg(), Floor(x[1])}
		}
		narrow := s.narrowed(x[0], x[1])
		if l.flat { // there is nothing to renormalise until both ends are closed
			t := flat(narrow)
			if !t.improper {
				t = uniform(narrow.lower, narrow.upper)
			}
			t.name, t.args = l.name, args
			return t
		}
		before := x[0]
		if s.integer {
			before = before.Sub(1)
		}
		logMass := l.logBetween(before, x[1])
		t := law{
			name: l.name, support: narrow, into: l.into, observed: l.observed, noPrior: l.noPrior,
			args: append(args, argument{name: "truncated mass", value: logMass, needs: []requirement{{
				holds: Gt(logMass, -inf), value: num(0), subject: "the probability between the bounds", want: "be positive"}}}),
			logProb: func(y Expr) Expr { return l.logProb(y).Sub(logMass) },
			logCDF:  func(y Expr) Expr { return l.logBetween(before, y).Sub(logMass) },
			logCCDF: func(y Expr) Expr { return l.logBetween(y, x[1]).Sub(logMass) },
		}
		t.draw = t.drawByBisection
		return t
	}, lower, upper)
}

// logBetween is log P(a < X ≤ b), from whichever tail keeps its digits.
func (l law) logBetween(a, b Expr) Expr {
	switch {
	case a.is(-inf):
		return l.logBelow(b)
	case b.is(inf):
		return l.logAbove(a)
	}
	return Where(Lt(l.logBelow(a), -math.Ln2), logDiffExp(l.logBelow(b), l.logBelow(a)), logDiffExp(l.logAbove(a), l.logAbove(b)))
}

// drawByBisection inverts the CDF, however far into a tail it lies. Unless it has a known range of
// integers to search, it does so on the scale of asinh(x/ε), which spans every float64 in a few thousand units.
func (l law) drawByBisection(r source) Expr {
	const steps, reach, logEpsilon = 72, 1400.0, -700.0
	s, target := l.numberLine("Truncated"), Log(r.uniform())
	bisect := func(along Dim, low, high Expr, round, value func(Expr) Expr) Expr {
		return value(scan(ir.Scan, along, []any{low.spread(r.model, r.dims...), high.spread(r.model, r.dims...)}, func(ends []Expr) []Expr {
			middle := round(ends[0].Add(ends[1]).Div(2))
			reached := Ge(l.logBelow(value(middle)), target)
			return []Expr{Where(reached, ends[0], middle), Where(reached, middle, ends[1])}
		})[3])
	}
	same := func(x Expr) Expr { return x }
	if along, ok := r.halvings(s); ok {
		return Floor(bisect(along, s.lower.Sub(1), s.upper, func(x Expr) Expr { return Floor(x) }, same)).asInteger(true)
	}
	x := bisect(r.repeats(steps), num(-reach), num(reach), same, func(w Expr) Expr { return Exp(w.Add(logEpsilon)).Sub(Exp(Sub(logEpsilon, w))) })
	if s.integer {
		x = Floor(x)
	}
	return Min(Max(x, s.lower), s.upper).asInteger(s.integer)
}

// halvings returns a dim that counts the steps of a bisection of s, if that is a range of integers given by the data.
func (r source) halvings(s interval) (along Dim, ok bool) {
	width := s.upper.Sub(s.lower).in(r.model)
	// A summary of the rows keeps its fitted value for new data, which a size cannot.
	if !s.integer || width.MayBlowUp() || slices.ContainsFunc(ir.Reach(width), func(n *ir.Node) bool { return n.Op.Reduces() || n.Op == ir.Scatter }) {
		return along, false
	}
	if width = width.Reduce(ir.MaxOver, width.Dims...); !width.Static() {
		return along, false
	}
	// The count is ⌊log₂ width⌋ + 1, kept from rounding down at a power of 2.
	steps := Floor(Log(Max(r.model.expr(width), 1)).Div(math.Ln2).Add(1 + 1e-9))
	return Dim{r.model, r.model.ir.Graph.NewDim("bisection steps", steps.in(r.model), here())}, true
}

// Censored is p recorded as lower wherever it is at most that, and as upper
// wherever it is at least that. An observation at a bound scores that tail's
// mass. The bounds may differ by row, and an open end is math.Inf.
func (p Dist) Censored(lower, upper any) Dist {
	return p.modified("Censored", func(l law, x []Expr) law {
		s, lower, upper := l.numberLine("Censored"), x[0], x[1]
		bounds := ends(lower, upper, false)
		for i, end := range bounds {
			if s.integer && !end.value.integer {
				bounds[i] = end.and(requirement{holds: Eq(end.value, Floor(end.value)), value: end.value, want: "be a whole number"})
			}
		}
		c := law{
			name: l.name, args: append(l.args, bounds...), support: s.narrowed(lower, upper),
			observed: l.observedUnless(func(y Expr) Expr { return Or(Le(y, lower), Ge(y, upper)) }),
			noPrior:  "a censored variable has lumps at its bounds; use Truncated, or clip the parameter with mc.Min and mc.Max",
			logProb: func(y Expr) Expr {
				logProb := l.logProb(y)
				if !upper.is(inf) {
					below := y
					if s.integer {
						below = y.Sub(1)
					}
					logProb = Where(Ge(y, upper), l.logAbove(below), logProb)
				}
				if !lower.is(-inf) {
					logProb = Where(Le(y, lower), l.logBelow(y), logProb)
				}
				return logProb
			},
		}
		if l.logCDF != nil {
			c.logCDF = func(y Expr) Expr { return Where(Ge(y, upper), 0, l.logBelow(y)) }
			c.logCCDF = func(y Expr) Expr { return Where(Ge(y, upper), -inf, l.logAbove(y)) }
		}
		if l.draw != nil {
			c.draw = func(r source) Expr { return Min(Max(l.draw(r), lower), upper).asInteger(s.integer) }
		}
		return c
	}, lower, upper)
}

// observedUnless is what l needs of an observation, except where a lump scores it.
func (l law) observedUnless(inLump func(x Expr) Expr) func(x Expr) []requirement {
	return func(x Expr) (needs []requirement) {
		if l.observed != nil {
			needs = l.observed(x)
		}
		for i := range needs {
			needs[i].holds = Or(inLump(x), needs[i].holds)
		}
		return needs
	}
}

// Ordered is a vector of independent draws from p, sorted to increase along d.
// Its density is K! times theirs. Positive-ordered is p.Truncated(0, inf).Ordered(d).
func (p Dist) Ordered(d Dim) Dist {
	return Dist{define: func(at site) law {
		l := p.at(at)
		s := l.numberLine("Ordered")
		if s.integer {
			fail("Ordered needs a continuous distribution, and %s is discrete", l.name).try("order a continuous one")
		}
		for _, end := range []Expr{s.lower, s.upper} {
			end.needNoDim("the bounds of an ordered vector", d)
		}
		o := law{
			name: l.name, args: l.args, support: increasing{s, d}, element: &l, event: []Dim{d}, improper: l.improper, noPrior: l.noPrior,
			logProb: func(x Expr) Expr { return total(l.logProb(x), d).Add(logFactorial(d.Size())) },
		}
		alike := true
		for _, a := range l.args {
			alike = alike && !a.value.dims.Has(d.dim)
		}
		if l.draw != nil && alike {
			o.draw = func(r source) Expr { return sorted(l.draw(r), d) }
		}
		return o
	}}.wrapping(p, fmt.Sprintf("%s.Ordered(%s)", p, d), d)
}

// sorted moves each element of x to its rank along d.
func sorted(x Expr, d Dim) Expr {
	other := d.spare(x)
	rival := x.rename(d, other)
	rank := total(Or(Lt(rival, x), And(Eq(rival, x), Lt(other.Pos(), d.Pos()))), other)
	return x.scatter(d, rank, d.dim)
}
