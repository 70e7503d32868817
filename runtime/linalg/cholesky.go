// Package linalg holds the dense linear algebra that generated models call.
//
// Matrices are row-major. An output must not overlap an input, and all of it is written.
// Nothing allocates. Small problems take direct loops, and larger ones package vec's kernels.
package linalg

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// The least n at which kernels beat direct loops.
const (
	choleskyKernelsFrom = 24
	pullbackKernelsFrom = 12
)

// A large matrix is worked on a panel of columns at a time, which share one pass
// over what is known. That pays while the pass covers at least panelFrom rows.
const (
	panelWidth = 4 // that of vec.MatVec4
	panelFrom  = 16
)

// Cholesky sets l to the lower factor of the n×n matrix (a + aᵀ)/2, with zeros above the diagonal.
// If that matrix is not positive definite or not finite, all of l is NaN.
func Cholesky(l, a []float64, n int) {
	l, a = l[:n*n], a[:n*n]
	var ok bool
	if n < choleskyKernelsFrom {
		ok = choleskyDirect(l, a, n)
	} else {
		ok = choleskyKernels(l, a, n)
	}
	if !ok {
		vec.Fill(l, math.NaN())
	}
}

// isPivot reports whether x can be the square of a diagonal entry.
// An entry that is not finite always spoils the pivot of its row.
func isPivot(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

func choleskyDirect(l, a []float64, n int) bool {
	for j := range n {
		known, pivot := l[j*n:][:j], a[j*n+j]
		for _, v := range known {
			pivot -= v * v
		}
		if !isPivot(pivot) {
			return false
		}
		root := math.Sqrt(pivot)
		l[j*n+j] = root
		for i := j + 1; i < n; i++ {
			rest := 0.5*a[i*n+j] + 0.5*a[j*n+i]
			for k, v := range l[i*n:][:len(known)] {
				rest -= v * known[k]
			}
			l[i*n+j], l[j*n+i] = rest/root, 0
		}
	}
	return true
}

// choleskyKernels keeps Lᵀ above the diagonal while it works, so that
// each new column is a combination of contiguous earlier ones.
func choleskyKernels(l, a []float64, n int) bool {
	summed, panelEnd := 0, 0 // columns before panelEnd already hold the share of those before summed
	for j := range n {
		column := l[j*n+j : (j+1)*n]
		switch {
		case j < panelEnd:
		case j >= panelFrom && j+panelWidth <= n:
			// This also writes below the diagonal, but only where the panel's own entries will go.
			summed, panelEnd = j, j+panelWidth
			vec.MatVec4(l[j*n+j:], n-j, l[j:], n, l[j:], j)
		default:
			summed = 0
			clear(column)
		}
		vec.MatVec(column, l[summed*n+j:], n, l[j*n+summed:j*n+j])
		pivot := a[j*n+j] - column[0]
		if !isPivot(pivot) {
			return false
		}
		root := math.Sqrt(pivot)
		scale, across := 1/root, a[j*n+j:][:len(column)]
		for i, at := 1, (j+1)*n+j; i < len(column); i, at = i+1, at+n {
			v := (0.5*across[i] + 0.5*a[at] - column[i]) * scale
			column[i], l[at] = v, v
		}
		column[0] = root
	}
	for j := range n {
		clear(l[j*n+j+1 : (j+1)*n])
	}
	return true
}

// CholeskyPullback sets da to the symmetric adjoint of [Cholesky]'s a, given the factor l
// and its adjoint dl. It reads only their lower triangles.
//
// From A = L·Lᵀ, dl is the lower triangle of 2·da·L. That gives da a column
// at a time, from the last, in n³/3 products.
func CholeskyPullback(da, l, dl []float64, n int) {
	da, l, dl = da[:n*n], l[:n*n], dl[:n*n]
	end := n // of the panel that column j is in
	for j := n - 1; j >= 0; j-- {
		row := da[j*n+j+1 : (j+1)*n]
		if (j+1)%panelWidth == 0 && len(row) >= panelFrom {
			end = j + 1
			start := end - panelWidth
			vec.MatVec4(da[start*n+end:], n-end, da[end*n+end:], n, l[end*n+start:], n-end)
		}
		switch {
		case end < n:
			inside, beyond := row[:end-j-1], row[end-j-1:]
			addRows(beyond, da[(j+1)*n+end:], n, l[(j+1)*n+j:], n, len(inside))
			clear(inside)
			addRows(inside, da[(j+1)*n+j+1:], n, l[(j+1)*n+j:], n, len(row))
		case len(row) >= pullbackKernelsFrom:
			clear(row)
			addRows(row, da[(j+1)*n+j+1:], n, l[(j+1)*n+j:], n, len(row))
		default:
			combineRows(row, da[(j+1)*n:], l[(j+1)*n:], n, j)
		}
		scale, diagonal := 1/l[j*n+j], 0.5*dl[j*n+j]
		for i, sum := range row {
			at := (j+1+i)*n + j
			v := (0.5*dl[at] - sum) * scale
			row[i], da[at] = v, v
			diagonal -= v * l[at]
		}
		da[j*n+j] = diagonal * scale
	}
}

// combineRows sets dst to the rows of x, from column j+1 on, weighted by column j of l.
// It keeps several sums at once, which share the loads of the weights.
func combineRows(dst, x, l []float64, n, j int) {
	l = l[:len(x)]
	i := 0
	for ; i+4 <= len(dst); i += 4 {
		var s0, s1, s2, s3 float64
		for at := j; at < len(l); at += n {
			w, v := l[at], x[at+1+i:at+5+i]
			s0, s1, s2, s3 = s0+w*v[0], s1+w*v[1], s2+w*v[2], s3+w*v[3]
		}
		dst[i], dst[i+1], dst[i+2], dst[i+3] = s0, s1, s2, s3
	}
	for ; i < len(dst); i++ {
		sum := 0.0
		for at := j; at < len(l); at += n {
			sum += l[at] * x[at+1+i]
		}
		dst[i] = sum
	}
}

// addRows adds to dst the first count rows of x, weighted by coef[0], coef[step], ….
func addRows(dst, x []float64, stride int, coef []float64, step, count int) {
	var buffer [32]float64
	for start := 0; start < count; start += len(buffer) {
		packed := buffer[:min(len(buffer), count-start)]
		for k := range packed {
			packed[k] = coef[(start+k)*step]
		}
		vec.MatVec(dst, x[start*stride:], stride, packed)
	}
}
