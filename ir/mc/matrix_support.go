package mc

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// A triangle lists the entries of a square matrix that lie below the diagonal,
// or on it too, row by row.
type triangle struct {
	d, entries Dim
	inside     Expr // 1 for those entries
	place      Expr // where each is in the list; one past its end for the others
}

func triangleOf(d Dim, withDiagonal bool) triangle {
	row, column, size := d.Pos(), d.Twin().Pos(), d.Size()
	suffix, extra, inside := "below", -1, Lt(column, row)
	if withDiagonal {
		suffix, extra, inside = "triangle", 1, Le(column, row)
	}
	before := func(rows Expr) Expr { return Floor(rows.Mul(rows.Add(extra)).Div(2)) }
	entries := d.derive(suffix, before(size))
	return triangle{d, entries, inside, Where(inside, before(row).Add(column), entries.Size())}
}

func (t triangle) free(over []Dim) []Dim {
	over = replaced(over, t.d, t.entries)
	return slices.DeleteFunc(over, func(d Dim) bool { return d == t.d.Twin() })
}

// matrix is 0 outside the triangle.
func (t triangle) matrix(list Expr) Expr {
	return Broadcast(list, t.entries).PickOr(t.entries, t.place, 0)
}

func (t triangle) list(matrix Expr) Expr {
	padded := t.entries.derive("padded", t.entries.Size().Add(1))
	return matrix.scatter(padded, t.place, t.d.dim, t.d.Twin().dim).gather(padded, t.entries.Pos())
}

// lowerFactors is the lower-triangular matrices with a positive diagonal.
type lowerFactors struct{ d Dim }

func (lowerFactors) discrete() bool      { return false }
func (lowerFactors) bounds() ir.Interval { return ir.Finite }

func (s lowerFactors) contains(x Expr) []requirement {
	row, column := s.d.Pos(), s.d.Twin().Pos()
	return []requirement{
		isFinite(x),
		{holds: Or(Le(column, row), Eq(x, 0)), value: x, want: "be 0 above its diagonal"},
		{holds: Or(Ne(column, row), Gt(x, 0)), value: x, want: "be positive on its diagonal"},
	}
}

// transform takes the log of the diagonal.
func (s lowerFactors) transform(over []Dim) transform {
	t, onDiagonal := triangleOf(s.d, true), Identity(s.d)
	return transform{
		free: t.free(over),
		constrain: func(u Expr) (x, logJacobian Expr) {
			raw := t.matrix(u)
			return Where(onDiagonal, Exp(raw), raw), total(Diagonal(raw, s.d), s.d)
		},
		unconstrain: func(x Expr) Expr { return onlyInside(s, x, t.list(Where(onDiagonal, Log(x), x)), s.d, s.d.Twin()) },
	}
}

// correlationFactors is the Cholesky factors of correlation matrices.
type correlationFactors struct{ lowerFactors }

func (correlationFactors) bounds() ir.Interval { return ir.Interval{Lo: -1, Hi: 1} }

func (s correlationFactors) contains(x Expr) []requirement {
	return append(s.lowerFactors.contains(x),
		near("the sum of squares in a row of "+x.String(), total(Square(x), s.d.Twin()), num(1), num(1), "have rows of length {}"))
}

// transform reads tanh(u) as partial correlations: each entry takes that share
// of the length that its row has left (Lewandowski, Kurowicka and Joe 2009).
func (s correlationFactors) transform(over []Dim) transform {
	t, columns := triangleOf(s.d, false), s.d.Twin()
	return transform{
		free: t.free(over),
		constrain: func(u Expr) (x, logJacobian Expr) {
			logKept := logLogisticSlope(u.Mul(2)).Div(2).Add(math.Ln2) // ½ log(1 − tanh²u)
			logLeft := runningSum(t.matrix(logKept), columns)
			x = t.matrix(Tanh(u)).Add(Identity(s.d)).Mul(Exp(logLeft))
			return x, total(logKept, t.entries).Mul(2).Add(total(logLeft.Mul(t.inside), s.d, columns))
		},
		unconstrain: func(x Expr) Expr {
			partial := x.Div(Sqrt(remainingSum(Square(x), columns)))
			return onlyInside(s, x, t.list(Where(t.inside, Log1p(partial).Sub(Log1p(partial.Neg())).Div(2), 0)), s.d, columns)
		},
	}
}

// covariances is the symmetric positive-definite matrices.
type covariances struct{ d Dim }

func (covariances) discrete() bool      { return false }
func (covariances) bounds() ir.Interval { return ir.Finite }

func (s covariances) contains(x Expr) []requirement {
	pivots := total(Diagonal(factor(x, s.d), s.d), s.d) // NaN if there is no factor
	definite := requirement{holds: Ge(pivots, 0), value: pivots, subject: "the Cholesky factor of " + x.String(), want: "be positive definite"}
	if symmetric(x, s.d) {
		return []requirement{definite}
	}
	mirror := Transpose(x, s.d)
	return []requirement{near("", x, mirror, Abs(x).Add(Abs(mirror), 1), "be symmetric, and the entry across its diagonal is {}"), definite}
}

// transform is L·Lᵀ.
func (s covariances) transform(over []Dim) transform {
	d, lower := s.d, lowerFactors(s).transform(over)
	return transform{
		free: lower.free,
		constrain: func(u Expr) (x, logJacobian Expr) {
			l, logJacobian := lower.constrain(u)
			return timesTranspose(l, d), logJacobian.Add(logSquaringJacobian(l, d))
		},
		unconstrain: func(x Expr) Expr { return onlyInside(s, x, lower.unconstrain(factor(x, d)), d, d.Twin()) },
	}
}

// logSquaringJacobian is that of L ↦ L·Lᵀ: 2ᴷ·Π Lᵢᵢ^(K−i), counting from 0.
func logSquaringJacobian(l Expr, d Dim) Expr {
	return total(d.Size().Sub(d.Pos()).Mul(Log(Diagonal(l, d))).Add(math.Ln2), d)
}
