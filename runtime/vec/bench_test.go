package vec

import (
	"fmt"
	"testing"
)

// perRow runs f, which covers n rows, and reports the time for each.
func perRow(b *testing.B, n int, f func()) {
	for range b.N {
		f()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(n), "ns/row")
}

func normals(n int) []float64 {
	rng, x := newRand(), Make(n)
	for i := range x {
		x[i] = rng.NormFloat64()
	}
	return x
}

func BenchmarkKernel(b *testing.B) {
	for _, c := range allCases {
		for _, n := range []int{3, 10, Block} {
			b.Run(fmt.Sprint(c.name, "/", n), func(b *testing.B) {
				s := c.arguments(newRand(), func() []float64 { return Make(n) })
				onEveryPath(b, func(b *testing.B) { perRow(b, n, func() { c.call(s) }) })
			})
		}
	}
}

// BenchmarkSmallModel is the eight schools' gradient: each call reads what the last one wrote.
func BenchmarkSmallModel(b *testing.B) {
	for _, n := range []int{3, 8, 15, 30} {
		raw, y, precision, z, grad := normals(n), normals(n), normals(n), Make(n), Make(n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			onEveryPath(b, func(b *testing.B) {
				perRow(b, n, func() {
					Linear2(z, -0.5, -2, raw, 1, y)
					Mul(grad, z, precision)
					Dot2(grad, z, raw)
					Sum(grad)
					Dot(raw, raw)
					Linear2(grad, 0, 2, grad, -1, raw)
				})
			})
		})
	}
}

// BenchmarkLogisticRegression is a whole gradient, with the matrix stored block by block.
func BenchmarkLogisticRegression(b *testing.B) {
	for _, shape := range [][2]int{{3072, 4}, {3072, 20}, {1 << 20, 20}} {
		n, columns := shape[0], shape[1]
		x, y, coef, grad, eta := normals(n*columns), normals(n), normals(columns), Make(columns), Make(Block)
		b.Run(fmt.Sprint(n, "x", columns), func(b *testing.B) {
			onEveryPath(b, func(b *testing.B) {
				perRow(b, n, func() {
					for lo := 0; lo < n; lo += Block {
						Fill(eta, 0.5)
						MatVec(eta, x[lo*columns:], Block, coef)
						Dot(eta, y[lo:])
						SumSoftplus(eta, eta)
						Sub(eta, y[lo:], eta)
						Sum(eta)
						MatTVec(grad, x[lo*columns:], Block, eta)
					}
				})
			})
		})
	}
}

// BenchmarkReadMatrix is the least that the largest logistic regression could cost.
func BenchmarkReadMatrix(b *testing.B) {
	const n = 1 << 20
	x := normals(20 * n)
	b.ResetTimer()
	perRow(b, n, func() { Sum(x) })
}
