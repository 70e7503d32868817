package linalg

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/blas"
	blasgonum "gonum.org/v1/gonum/blas/gonum"
	lapackgonum "gonum.org/v1/gonum/lapack/gonum"
)

var benchmarkSizes = []int{2, 11, 24, 50, 500}

func measure(b *testing.B, name string, f func()) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for range b.N {
			f()
		}
	})
}

func BenchmarkCholesky(b *testing.B) {
	for _, n := range benchmarkSizes {
		l, a := problem(newRand(), n)
		for i := range n {
			for j := range i {
				mean := (a[i*n+j] + a[j*n+i]) / 2
				a[i*n+j], a[j*n+i] = mean, mean
			}
		}
		measure(b, fmt.Sprint(n, "/direct"), func() { choleskyDirect(l, a, n) })
		measure(b, fmt.Sprint(n, "/kernels"), func() { choleskyKernels(l, a, n) })
		measure(b, fmt.Sprint(n, "/gonum"), func() {
			copy(l, a)
			lapackgonum.Implementation{}.Dpotrf(blas.Lower, n, l, n)
		})
	}
}

func BenchmarkPullback(b *testing.B) {
	for _, n := range benchmarkSizes {
		l, dl := problem(newRand(), n)
		da := make([]float64, n*n)
		measure(b, fmt.Sprint(n, "/ours"), func() { CholeskyPullback(da, l, dl, n) })
		measure(b, fmt.Sprint(n, "/gonum"), func() { // the three products of L⁻ᵀ·Φ(Lᵀ·dl)·L⁻¹
			var impl blasgonum.Implementation
			copy(da, dl)
			impl.Dtrmm(blas.Left, blas.Lower, blas.Trans, blas.NonUnit, n, n, 1, l, n, da, n)
			impl.Dtrsm(blas.Left, blas.Lower, blas.Trans, blas.NonUnit, n, n, 1, l, n, da, n)
			impl.Dtrsm(blas.Right, blas.Lower, blas.NoTrans, blas.NonUnit, n, n, 1, l, n, da, n)
		})
	}
}

func BenchmarkSolve(b *testing.B) {
	for _, shape := range [][2]int{{2, 1}, {11, 1}, {50, 1}, {500, 1}, {2, 2}, {2, 4000}, {11, 11}, {50, 50}, {500, 500}} {
		n, columns := shape[0], shape[1]
		l, _ := problem(newRand(), n)
		x, rhs := make([]float64, n*columns), normals(newRand(), n*columns)
		compare := func(name string, solve func(x, l, b []float64, n int), transpose blas.Transpose) {
			name = fmt.Sprint(name, "/", n, "x", columns)
			measure(b, name+"/ours", func() { solve(x, l, rhs, n) })
			measure(b, name+"/gonum", func() {
				var impl blasgonum.Implementation
				if copy(x, rhs); columns == 1 {
					impl.Dtrsv(blas.Lower, transpose, blas.NonUnit, n, l, n, x, 1)
				} else {
					impl.Dtrsm(blas.Left, blas.Lower, transpose, blas.NonUnit, n, columns, 1, l, n, x, columns)
				}
			})
		}
		compare("lower", SolveLower, blas.NoTrans)
		compare("transposed", SolveTransposed, blas.Trans)
	}
}
