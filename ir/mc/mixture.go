package mc

import (
	"fmt"
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// Mixture draws from component at one position of k, chosen with the given
// weights, which add up to 1 along k. The component's arguments vary over k.
func Mixture(k Dim, weights any, component Dist) Dist {
	outer := newDist("Mixture", []any{weights}, func(at site, x []Expr) law {
		if at.dims.Has(k.dim) {
			fail("the Mixture sums %s out, so its variable cannot vary over it", k).try("mix over another dim, such as its Twin()")
		}
		k.needSome()
		inner := at
		inner.mixed = inner.mixed.With(k.dim)
		return mixture(k, Broadcast(x[0], k), component.at(inner))
	})
	return outer.wrapping(component, fmt.Sprintf("Mixture(%s, %s, %s)", k, outer.operands[0], component), k)
}

func mixture(k Dim, weights Expr, part law) law {
	mix := func(logPart func(Expr) Expr) func(Expr) Expr {
		return func(x Expr) Expr { return LogSumExp(Log(weights).Add(logPart(x)), k) }
	}
	l := law{
		name: "Mixture of " + part.name, args: []argument{within("weights", weights, simplex{k}, k)},
		support: part.support, event: part.event, into: part.into, noPrior: part.noPrior, improper: part.improper,
		observed: part.observed, logProb: mix(part.logProb),
	}
	for _, a := range part.args {
		l.args = append(l.args, a.along(k))
	}
	if s, ok := part.support.(interval); ok {
		if s.lower.dims.With(s.upper.dims...).Has(k.dim) {
			l.logProb = mix(part.logProbAnywhere)
		}
		if s.lower.dims.Has(k.dim) {
			s.lower = MaxOver(s.lower.Neg(), k).Neg()
		}
		if s.upper.dims.Has(k.dim) {
			s.upper = MaxOver(s.upper, k)
		}
		l.support = s
		if part.logCDF != nil {
			l.logCDF, l.logCCDF = mix(part.logBelow), mix(part.logAbove)
		}
	}
	if part.draw != nil {
		l.draw = func(r source) Expr {
			return Broadcast(part.draw(r.with(k)), k).gather(k, r.without(part.event...).category(weights, k))
		}
	}
	return l
}

// ZeroInflated is 0 with probability psi, and otherwise a draw from p, which may be 0 as well.
func ZeroInflated(psi any, p Dist) Dist {
	return withZeros("ZeroInflated", psi, p, func(l law) law { return l })
}

// Hurdle is 0 with probability psi, and otherwise a draw from p that is not 0.
func Hurdle(psi any, p Dist) Dist {
	return withZeros("Hurdle", psi, p, func(l law) law {
		if !l.support.discrete() {
			return l
		}
		logRest := log1mExp(l.logProbAnywhere(Add(0)))
		rest := l
		rest.logProb = func(x Expr) Expr { return Where(Eq(x, 0), -inf, l.logProb(x).Sub(logRest)) }
		if rest.draw = nil; l.logCDF != nil {
			rest.logCDF = func(x Expr) Expr { return l.logBetween(num(0), x).Sub(logRest) }
			rest.logCCDF = func(x Expr) Expr { return l.logAbove(x).Sub(logRest) }
			rest.draw = rest.drawByBisection
		}
		return rest
	})
}

// withZeros mixes a lump at 0 with the law that otherwise makes of p's.
func withZeros(name string, psi any, p Dist, otherwise func(law) law) Dist {
	outer := newDist(name, []any{psi}, func(at site, x []Expr) law {
		psi, inner := x[0], p.at(at)
		s := inner.numberLine(name)
		if s.bounds().Lo < 0 && s.integer {
			fail("%s needs counts from 0 up, and %s can be negative", name, inner.name).try("use a distribution of counts")
		}
		rest := otherwise(inner)
		logZero, logRest := Log(psi), Log1p(psi.Neg())
		atZero := logZero
		if s.integer {
			if chance := rest.logProbAnywhere(Add(0)); !chance.is(-inf) {
				atZero = LogAddExp(logZero, logRest.Add(chance))
			}
		}
		elsewhere := rest.logProb
		if !s.lower.is(0) && !s.lower.is(-inf) {
			elsewhere = rest.logProbAnywhere
		}
		s.lower, s.upper, s.openBelow = Min(s.lower, 0), Max(s.upper, 0), false
		l := law{
			name: name + " " + inner.name, args: append(slices.Clone(inner.args), probability("psi", psi)), support: s,
			observed: inner.observedUnless(func(x Expr) Expr { return Eq(x, 0) }),
			logProb:  func(x Expr) Expr { return Where(Eq(x, 0), atZero, logRest.Add(elsewhere(x))) },
		}
		if !s.integer {
			l.noPrior = "it has a lump at 0, which no gradient can reach; multiply a continuous parameter by a Bernoulli one"
		}
		if rest.logCDF != nil {
			l.logCDF = func(x Expr) Expr { return LogAddExp(Where(Ge(x, 0), logZero, -inf), logRest.Add(rest.logBelow(x))) }
			l.logCCDF = func(x Expr) Expr { return LogAddExp(Where(Lt(x, 0), logZero, -inf), logRest.Add(rest.logAbove(x))) }
		}
		if rest.draw != nil {
			l.draw = func(r source) Expr { return Where(Lt(r.uniform(), psi), 0, rest.draw(r)) }
		}
		return l
	})
	return outer.wrapping(p, fmt.Sprintf("%s(%s, %s)", name, outer.operands[0], p))
}

// Custom is a distribution of your own. It has the support and type of like, and
// the log density logProb, which is differentiated exactly. For a multivariate
// like, logProb may leave the sum over the event dim to mcgen. It cannot draw
// unless DrawnBy says how.
func Custom(name string, like Dist, logProb func(x Expr) Expr) Dist {
	return Dist{define: func(at site) law {
		needFunction("the log density of "+name, logProb != nil)
		l := like.at(at)
		return law{name: name, args: l.args, support: l.support, event: l.event, into: l.into, logProb: func(x Expr) Expr {
			return at.model.with(logProb(x)).do(func(_ *Model, density []Expr) Expr {
				return density[0].reduce(ir.Sum, density[0].dims.Shared(axesOf(l.event)...)...)
			})
		}}
	}}.wrapping(like, name)
}

// DrawnBy gives p a way to draw: recipe builds one value from draws of other
// distributions, each of which is independent and has the variable's dims.
func (p Dist) DrawnBy(recipe func(draw func(Dist) Expr) Expr) Dist {
	return Dist{define: func(at site) law {
		needFunction("the recipe of DrawnBy", recipe != nil)
		l := p.at(at)
		l.draw = func(r source) Expr {
			return r.model.with(recipe(func(ingredient Dist) Expr {
				return r.model.with(ingredient.operands...).do(func(*Model, []Expr) Expr {
					from := ingredient.at(at)
					if from.draw == nil {
						fail("%s has no way to draw", ingredient).try("give it one with DrawnBy, or draw from another distribution")
					}
					return from.draw(r)
				})
			})).do(func(_ *Model, x []Expr) Expr { return x[0] })
		}
		return l
	}}.wrapping(p, p.text)
}
