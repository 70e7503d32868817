package mc

import "github.com/mcgen-dev/mcgen/ir"

// square checks that a is a matrix with rows d and columns d.Twin(), and hands it to build.
func square(function string, a any, d Dim, build func(m *Model, a Expr) Expr) Expr {
	return with(a).over(d).do(func(m *Model, x []Expr) Expr {
		x[0].needOwnDims(function, d.dim, d.Twin().dim)
		return build(m, x[0])
	})
}

// Identity is the identity matrix with rows d and columns d.Twin().
func Identity(d Dim) Expr { return Eq(d.Pos(), d.Twin().Pos()) }

// Diagonal is the diagonal, over d, of a matrix with rows d and columns d.Twin().
func Diagonal(a any, d Dim) Expr {
	return square("Diagonal", a, d, func(_ *Model, a Expr) Expr { return a.rename(d.Twin(), d) })
}

// Transpose swaps the rows d and the columns d.Twin() of a matrix.
func Transpose(a any, d Dim) Expr {
	return square("Transpose", a, d, func(_ *Model, a Expr) Expr {
		spare := d.spare(a)
		return a.rename(d, spare).rename(d.Twin(), d).rename(spare, d.Twin())
	})
}

// MatMul is the product a·b of a matrix with rows d and columns d.Twin(), and
// either another such matrix or a vector over d.
func MatMul(a, b any, d Dim) Expr {
	return with(a, b).over(d).do(func(_ *Model, x []Expr) Expr {
		x[0].needOwnDims("MatMul", d.dim, d.Twin().dim)
		x[1].needOwnDims("MatMul", d.dim)
		if !x[1].dims.Has(d.Twin().dim) {
			return timesVector(x[0], x[1], d)
		}
		inner := d.spare(x...)
		return total(x[0].rename(d.Twin(), inner).Mul(x[1].rename(d, inner)), inner)
	})
}

// Outer is the matrix a·bᵀ, with rows d and columns d.Twin(), of two vectors over d.
func Outer(a, b any, d Dim) Expr {
	return with(a, b).over(d).do(func(_ *Model, x []Expr) Expr {
		for _, vector := range x {
			vector.needOwnDims("Outer", d.dim)
			vector.needNoDim("an operand of Outer", d.Twin())
		}
		return x[0].Mul(x[1].rename(d, d.Twin()))
	})
}

// spare is a twin of d, beyond its first, that none of the operands has.
func (d Dim) spare(operands ...Expr) Dim {
	spare := d.Twin().Twin()
	for _, x := range operands {
		if x.dims.Has(spare.dim) {
			return d.Twin().spare(operands...)
		}
	}
	return spare
}

// Cholesky is the lower-triangular L with L·Lᵀ = a, for a symmetric matrix with
// rows d and columns d.Twin(). If a is not positive definite the density is zero.
func Cholesky(a any, d Dim) Expr {
	return square("Cholesky", a, d, func(m *Model, a Expr) Expr {
		if a.static() {
			m.requireAll(num(1), worded("the operand of Cholesky", covariances{d}.contains(a)))
		}
		return factor(a, d)
	})
}

func factor(a Expr, d Dim) Expr { return d.model.expr(ir.Factor(ir.Cholesky, d.dim, a.in(d.model)), a) }

// SolveLower is L⁻¹·b, for a lower-triangular l with rows d and columns d.Twin(),
// and b over d. Other dims of b are further right-hand sides.
func SolveLower(l, b any, d Dim) Expr {
	return with(l, b).over(d).do(func(_ *Model, x []Expr) Expr {
		x[0].needOwnDims("SolveLower", d.dim, d.Twin().dim)
		x[1].needOwnDims("SolveLower", d.dim)
		return solveLower(x[0], x[1], d)
	})
}

func solveLower(l, b Expr, d Dim) Expr {
	if b.dims.Has(d.Twin().dim) {
		spare := d.spare(l, b)
		return solveLower(l, b.rename(d.Twin(), spare), d).rename(spare, d.Twin())
	}
	m := d.model
	x := m.expr(ir.Solve(ir.SolveLower, d.dim, l.in(m), b.in(m)), l, b)
	x.dims = x.dims.Without(d.Twin().dim)
	return x
}

// LogDet is the log determinant of a symmetric positive-definite matrix with rows d and columns d.Twin().
func LogDet(a any, d Dim) Expr {
	return with(Cholesky(a, d)).do(func(_ *Model, l []Expr) Expr { return logDiagonal(l[0], d).Mul(2) })
}

// logDiagonal is the log determinant of a triangular matrix.
func logDiagonal(l Expr, d Dim) Expr { return total(Log(l.rename(d.Twin(), d)), d) }

// timesVector is the matrix l times the vector z over d.
func timesVector(l, z Expr, d Dim) Expr { return total(l.Mul(z.rename(d, d.Twin())), d.Twin()) }

// timesTranspose is L·Lᵀ.
func timesTranspose(l Expr, d Dim) Expr {
	inner := d.spare(l)
	rows := l.rename(d.Twin(), inner)
	return total(rows.Mul(rows.rename(d, d.Twin())), inner)
}

// TimesTranspose is L·Lᵀ, for a matrix with rows d and columns d.Twin(): the
// correlation or covariance matrix of which l is the Cholesky factor.
func TimesTranspose(l any, d Dim) Expr {
	return square("TimesTranspose", l, d, func(_ *Model, l Expr) Expr { return timesTranspose(l, d) })
}
