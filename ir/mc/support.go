package mc

import (
	"fmt"
	"math"

	"github.com/mcgen-dev/mcgen/ir"
)

// A support is the set of values that a distribution allows.
type support interface {
	// contains lists what x must satisfy; each want completes "it must …".
	contains(x Expr) []requirement
	discrete() bool
	// bounds encloses every element.
	bounds() ir.Interval
	// transform maps unconstrained numbers onto a variable with the given axes.
	transform(over []Dim) transform
}

// A transform is a bijection from unconstrained numbers over the dims free.
type transform struct {
	free []Dim
	// constrain also returns the log Jacobian, added up over the event dims.
	constrain   func(u Expr) (x, logJacobian Expr)
	unconstrain func(x Expr) Expr
}

// An interval is the numbers, or integers, from lower to upper. Finite ends are included.
type interval struct {
	lower, upper Expr
	integer      bool
	openBelow    bool // leaves the lower end out
}

var (
	reals        = interval{lower: num(-inf), upper: num(inf)}
	nonNegatives = interval{lower: num(0), upper: num(inf)}
	positives    = interval{lower: num(0), upper: num(inf), openBelow: true}
	unitInterval = interval{lower: num(0), upper: num(1)}
	counts       = countsTo(num(inf))
)

func countsTo(upper Expr) interval { return interval{lower: num(0), upper: upper, integer: true} }

func (s interval) discrete() bool { return s.integer }

func (s interval) contains(x Expr) []requirement {
	atLeast := requirement{holds: Ge(x, s.lower), value: x, want: "be at least {}", bounds: []Expr{s.lower}}
	if s.openBelow {
		atLeast.holds, atLeast.want = Gt(x, s.lower), "be above {}"
	}
	atMost := requirement{holds: Le(x, s.upper), value: x, want: "be at most {}", bounds: []Expr{s.upper}}
	switch noLower, noUpper := s.lower.is(-inf), s.upper.is(inf); {
	case noLower && noUpper:
		return []requirement{isFinite(x)}
	case noUpper:
		return []requirement{atLeast, isFinite(x)}
	case noLower:
		return []requirement{atMost, isFinite(x)}
	case s.lower.static() && s.upper.static() && !s.openBelow:
		return []requirement{{holds: And(atLeast.holds, atMost.holds), value: x, want: "be from {} to {}", bounds: []Expr{s.lower, s.upper}}}
	}
	return []requirement{atLeast, atMost}
}

func (s interval) bounds() ir.Interval {
	extent := func(x Expr) ir.Interval {
		if x.sound().isNumber {
			return ir.Exactly(x.number)
		}
		return x.node.Range
	}
	return ir.Interval{Lo: extent(s.lower).Lo, Hi: extent(s.upper).Hi}
}

func (s interval) transform(over []Dim) transform {
	withLower := func(lower Expr) transform {
		return openOrClosed(s.upper, inf, func(upper Expr) transform { return between(lower, upper, over) })
	}
	return openOrClosed(s.lower, -inf, withLower)
}

// openOrClosed chooses a transform for each element, if the data leaves an end open for some of them.
func openOrClosed(end Expr, none float64, with func(end Expr) transform) transform {
	if end.isNumber || end.is(none) || !end.static() || !end.node.Range.Wild {
		return with(end)
	}
	isOpen, open, closed := Eq(end, none), with(num(none)), with(end)
	return transform{
		free: open.free,
		constrain: func(u Expr) (x, logJacobian Expr) {
			xOpen, logOpen := open.constrain(u)
			xClosed, logClosed := closed.constrain(u)
			return Where(isOpen, xOpen, xClosed), Where(isOpen, logOpen, logClosed)
		},
		unconstrain: func(x Expr) Expr { return Where(isOpen, open.unconstrain(x), closed.unconstrain(x)) },
	}
}

func between(lower, upper Expr, over []Dim) transform {
	t := transform{free: over}
	switch noLower, noUpper := lower.is(-inf), upper.is(inf); {
	case noLower && noUpper:
		t.constrain = func(u Expr) (x, logJacobian Expr) { return u, num(0) }
		t.unconstrain = func(x Expr) Expr { return x }
	case noUpper:
		t.constrain = func(u Expr) (x, logJacobian Expr) { return lower.Add(Exp(u)), u }
		t.unconstrain = func(x Expr) Expr { return Log(x.Sub(lower)) }
	case noLower:
		t.constrain = func(u Expr) (x, logJacobian Expr) { return upper.Sub(Exp(u)), u }
		t.unconstrain = func(x Expr) Expr { return Log(upper.Sub(x)) }
	default:
		width := upper.Sub(lower)
		t.constrain = func(u Expr) (x, logJacobian Expr) {
			return lower.Add(width.Mul(Logistic(u))), Log(width).Add(logLogisticSlope(u))
		}
		t.unconstrain = func(x Expr) Expr { return Log(x.Sub(lower).Div(upper.Sub(x))) }
	}
	return t
}

// logLogisticSlope is log(logistic(u)·logistic(−u)).
func logLogisticSlope(u Expr) Expr { return u.Sub(Mul(2, Softplus(u))) }

// narrowed is the part of s from lower to upper.
func (s interval) narrowed(lower, upper Expr) interval {
	tighter := func(old, bound Expr, none float64, pick func(a any, b ...any) Expr) Expr {
		if old.is(none) {
			return bound
		}
		if bound.is(none) {
			return old
		}
		return pick(old, bound)
	}
	s.lower, s.upper = tighter(s.lower, lower, -inf, Max), tighter(s.upper, upper, inf, Min)
	s.openBelow = s.openBelow && s.lower.is(0)
	return s
}

// circle is the support of an angle: any number can be observed, and a parameter lies in (−π, π).
type circle struct{ interval }

func (circle) transform(over []Dim) transform {
	return interval{lower: num(-math.Pi), upper: num(math.Pi)}.transform(over)
}

// describe puts a support into words.
func describe(s support) string {
	switch s := s.(type) {
	case interval:
		text := fmt.Sprintf("from %s to %s", s.lower, s.upper)
		switch {
		case s.integer:
			return "integers " + text
		case s.lower.is(-inf) && s.upper.is(inf):
			return ir.RealLine
		}
		return text
	case increasing:
		return "increasing along " + s.d.String() + ", " + describe(s.interval)
	case simplex:
		return "simplex along " + s.d.String()
	case zeroSum:
		return "sums to 0 along " + s.d.String()
	case lowerFactors:
		return "Cholesky factor"
	case correlationFactors:
		return "Cholesky factor of a correlation matrix"
	case covariances:
		return "covariance matrix"
	}
	return "angle from -π to π"
}
