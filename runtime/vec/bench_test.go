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

func BenchmarkIndex(b *testing.B) {
	const n = 16 * Block
	for _, p := range patterns {
		for _, size := range []int{5, 50, 1000} {
			ix, table, x := NewIndex(p.fill(newRand(), make([]int32, n), size), size), Make(size), Make(Block)
			run := func(name string, block func(lo int)) {
				b.Run(fmt.Sprint(name, "/", p.name, "/", size), func(b *testing.B) {
					onEveryPath(b, func(b *testing.B) {
						perRow(b, n, func() {
							for lo := 0; lo < n; lo += Block {
								block(lo)
							}
						})
					})
				})
			}
			run("Gather", func(lo int) { ix.Gather(x, table, lo) })
			run("ScatterAdd", func(lo int) { ix.ScatterAdd(table, x, lo) })
		}
	}
}

// BenchmarkMultilevelRegression is the gradient of y ~ Normal(a[group] + b[group]·x, 1).
func BenchmarkMultilevelRegression(b *testing.B) {
	const n, groups = 12288, 400
	x, y, intercept, slope := normals(n), normals(n), normals(groups), normals(groups)
	dIntercept, dSlope, s, r := Make(groups), Make(groups), Make(Block), Make(Block)
	for _, p := range []pattern{{"random", 0, 1}, {"sorted", 0, n / groups}} {
		ix := NewIndex(p.fill(newRand(), make([]int32, n), groups), groups)
		b.Run(p.name, func(b *testing.B) {
			onEveryPath(b, func(b *testing.B) {
				perRow(b, n, func() {
					for lo := 0; lo < n; lo += Block {
						ix.Gather(r, intercept, lo)
						ix.Gather(s, slope, lo)
						MulAdd(r, r, 1, s, x[lo:])
						Sub(r, y[lo:], r)
						Dot(r, r)
						Mul(s, r, x[lo:])
						ix.ScatterAdd(dIntercept, r, lo)
						ix.ScatterAdd(dSlope, s, lo)
					}
				})
			})
		})
	}
}

// BenchmarkUnitWeights is the weighted sums' short cut, to set beside BenchmarkKernel's SumLog and SumSoftplus.
func BenchmarkUnitWeights(b *testing.B) {
	w, x, logistic := Make(Block), normals(Block), Make(Block)
	Fill(w, 1)
	Exp(x, x)
	b.Run("DotLog", func(b *testing.B) {
		onEveryPath(b, func(b *testing.B) { perRow(b, Block, func() { DotLog(w, x) }) })
	})
	b.Run("DotSoftplus", func(b *testing.B) {
		onEveryPath(b, func(b *testing.B) { perRow(b, Block, func() { DotSoftplus(logistic, w, x) }) })
	})
}
