package adapt

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// workPerRow is the workspace that LAPACK's unblocked routines need, for each row.
const workPerRow = 5

func square(n int, data []float64) blas64.General {
	return blas64.General{Rows: n, Cols: n, Stride: n, Data: data}
}

// solveRiccati overwrites c with the S for which S·f·S = c, and destroys f. Both hold zeros below
// the diagonal. With c = K·Kᵀ and f = J·Jᵀ, and D and V the singular values and right vectors
// of JᵀK, it is K·V·D⁻¹·Vᵀ·Kᵀ, which loses fewer digits than matrix square roots.
func solveRiccati(c, f blas64.Symmetric, scratch *Scratch) bool {
	if !allFinite(c.Data) || !allFinite(f.Data) {
		return false
	}
	n := c.N
	kt, okC := lapack64.Potrf(c)
	jt, okF := lapack64.Potrf(f)
	if !okC || !okF {
		return false
	}
	product, vt, singular := square(n, jt.Data), square(n, scratch.take(n*n)), scratch.take(n)
	blas64.Trmm(blas.Right, blas.Trans, 1, kt, product)
	work := scratch.take(workPerRow * n)
	if !lapack64.Gesvd(lapack.SVDNone, lapack.SVDStore, product, blas64.General{Stride: 1}, vt, singular, work, len(work)) {
		return false
	}
	for k, value := range singular {
		vec.Scale(vt.Data[k*n:][:n], 1/math.Sqrt(value), vt.Data[k*n:])
	}
	blas64.Trmm(blas.Right, blas.NoTrans, 1, kt, vt)
	blas64.Syrk(blas.Trans, 1, vt, 0, c)
	return true
}

// diagonalise overwrites the columns of a with its eigenvectors, and returns its eigenvalues.
func diagonalise(a blas64.Symmetric, scratch *Scratch) (values []float64, ok bool) {
	values, work := scratch.take(a.N), scratch.take(workPerRow*a.N)
	return values, allFinite(a.Data) && lapack64.Syev(lapack.EVCompute, a, values, work, len(work))
}
