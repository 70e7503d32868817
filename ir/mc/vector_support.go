package mc

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// tolerance is how far data may be from a sum or a symmetry that it must have exactly.
const tolerance = 1e-8

// near requires that value, a function of x that subject names, equals want.
func near(subject string, value, want, scale Expr, words string) requirement {
	return requirement{holds: Le(Abs(value.Sub(want)), scale.Mul(tolerance)), value: value, subject: subject, want: words, bounds: []Expr{want}}
}

func sumsTo(x Expr, d Dim, want, scale Expr) requirement {
	return near("the sum of "+x.String(), total(x, d), want, scale, "add up to {} along "+d.String())
}

// previous is x at the position before, along d, and first at position 0.
func previous(x Expr, d Dim, first any) Expr { return Broadcast(x, d).PickOr(d, d.Pos().Sub(1), first) }

func replaced(over []Dim, old, replacement Dim) []Dim {
	over = slices.Clone(over)
	over[slices.Index(over, old)] = replacement
	return over
}

// allButLast is a dim that is one shorter than d, which must not be empty.
func (d Dim) allButLast() Dim {
	d.needSome()
	return d.derive("but_last", d.Size().Sub(1))
}

func (d Dim) needSome() {
	d.model.require(requirement{holds: Ge(d.Size(), 1), value: d.Size(), subject: "the size of " + d.String(), want: "it must be at least 1"})
}

// increasing is the vectors that rise along d within an interval, whose ends do not vary over d.
type increasing struct {
	interval
	d Dim
}

func (s increasing) contains(x Expr) []requirement {
	before := previous(x, s.d, -inf)
	return append(s.interval.contains(x),
		requirement{holds: Gt(x, before), value: x, want: "be above the one before it, {}", bounds: []Expr{before}})
}

func (s increasing) transform(over []Dim) transform {
	d, t := s.d, transform{free: over}
	first := Eq(d.Pos(), 0)
	upTo := func(steps Expr) Expr { return runningSum(steps, d).Add(steps) }
	switch noLower, noUpper := s.lower.is(-inf), s.upper.is(inf); {
	case noLower && noUpper:
		t.constrain = func(u Expr) (x, logJacobian Expr) { return upTo(Where(first, u, Exp(u))), total(Where(first, 0, u), d) }
		t.unconstrain = func(x Expr) Expr { return Where(first, x, Log(x.Sub(previous(x, d, 0)))) }
	case noUpper:
		t.constrain = func(u Expr) (x, logJacobian Expr) { return s.lower.Add(upTo(Exp(u))), total(u, d) }
		t.unconstrain = func(x Expr) Expr { return Log(x.Sub(previous(x, d, s.lower))) }
	case noLower:
		t.constrain = func(u Expr) (x, logJacobian Expr) {
			return s.upper.Sub(remainingSum(Exp(u), d)), total(u, d)
		}
		t.unconstrain = func(x Expr) Expr { return Log(x.PickOr(d, d.Pos().Add(1), s.upper).Sub(x)) }
	default:
		// Each element takes a share logistic(u − offset) of the room above the one
		// before it; the offset spaces them evenly at u = 0.
		width, offset := s.upper.Sub(s.lower), Log(d.Size().Sub(d.Pos()))
		t.constrain = func(u Expr) (x, logJacobian Expr) {
			logKept := Softplus(u.Sub(offset)).Neg()
			logRoom := runningSum(logKept, d)
			return s.lower.Sub(width.Mul(Expm1(logRoom.Add(logKept)))), total(Log(width).Add(logRoom, logLogisticSlope(u.Sub(offset))), d)
		}
		t.unconstrain = func(x Expr) Expr { return Log(x.Sub(previous(x, d, s.lower)).Div(s.upper.Sub(x))).Add(offset) }
	}
	return t
}

// simplex is the non-negative vectors that add up to 1 along d.
type simplex struct{ d Dim }

func (simplex) discrete() bool      { return false }
func (simplex) bounds() ir.Interval { return ir.Unit }

func (s simplex) contains(x Expr) []requirement {
	return append(nonNegatives.contains(x), sumsTo(x, s.d, num(1), num(1)))
}

// transform breaks a stick: element k takes a share logistic(u − log(K−1−k)) of
// what is left, so u = 0 is the centre. The Jacobian is the product of all K elements.
func (s simplex) transform(over []Dim) transform {
	d, cuts := s.d, s.d.allButLast()
	offset := Log(cuts.Size().Sub(cuts.Pos()))
	return transform{
		free: replaced(over, d, cuts),
		constrain: func(u Expr) (x, logJacobian Expr) {
			logit := u.Sub(offset)
			logShare := Softplus(logit.Neg()).Neg().scatter(d, cuts.Pos(), cuts.dim)
			logKept := Softplus(logit).Neg().scatter(d, cuts.Pos(), cuts.dim)
			logX := logShare.Add(runningSum(logKept, d))
			return Exp(logX), total(logX, d)
		},
		unconstrain: func(x Expr) Expr {
			share := Log(x.gather(d, cuts.Pos()).Div(remainingSum(x, d).gather(d, cuts.Pos().Add(1)))).Add(offset)
			return onlyInside(s, x, share, d)
		},
	}
}

// onlyInside is u where x is in the support and NaN elsewhere, for transforms
// that would otherwise pass over a constraint that x breaks.
func onlyInside(s support, x, u Expr, event ...Dim) Expr {
	return Where(allHold(s.contains(x), ir.SetOf(axesOf(event)...)), u, num(math.NaN()))
}

// zeroSum is the vectors that add up to 0 along d.
type zeroSum struct{ d Dim }

func (zeroSum) discrete() bool      { return false }
func (zeroSum) bounds() ir.Interval { return ir.Finite }

func (s zeroSum) contains(x Expr) []requirement {
	return []requirement{isFinite(x), sumsTo(x, s.d, num(0), total(Abs(x), s.d).Add(1))}
}

// transform is the Householder reflection that takes the last axis to the
// vector of ones. It keeps lengths, so the Jacobian is 1.
func (s zeroSum) transform(over []Dim) transform {
	d, rest := s.d, s.d.allButLast()
	root := Sqrt(d.Size())
	return transform{
		free: replaced(over, d, rest),
		constrain: func(u Expr) (x, logJacobian Expr) {
			share := Where(Lt(d.Pos(), rest.Size()), Div(1, root.Add(d.Size())), Div(1, root))
			return u.scatter(d, rest.Pos(), rest.dim).Sub(total(u, rest).Mul(share)), num(0)
		},
		unconstrain: func(x Expr) Expr {
			return onlyInside(s, x, x.gather(d, rest.Pos()).Sub(x.gather(d, rest.Size()).Div(root.Add(1))), d)
		},
	}
}

// partition is the vectors of counts that add up to n along d.
type partition struct {
	interval
	d Dim
	n Expr
}

func (s partition) contains(x Expr) []requirement {
	return append(s.interval.contains(x), sumsTo(x, s.d, s.n, num(0)))
}
