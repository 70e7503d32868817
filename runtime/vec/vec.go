// Package vec holds the vector kernels that generated models call, one call per operation and block of rows.
//
// A kernel's length is that of its first slice. It panics if another slice is shorter, and ignores
// what lies beyond that length. An output may be the very same slice as an input, but must not
// otherwise overlap one. Kernels need no alignment and never allocate.
//
// On amd64 the kernels are AVX-512 or AVX2 assembly, written by the program in the asm folder;
// elsewhere, and with the build tag purego, they are plain Go. Results repeat exactly on one [Path],
// but may differ between paths in the last places. Exponentials and logarithms are within 4 ulps.
// Assembly cannot be preempted, so hand it long data a [Block] at a time.
package vec

import "unsafe"

// Block is the number of rows that generated code hands to a kernel at a time.
const Block = 256

const cacheLine = 64 // bytes

// PerLine is the number of float64s in a cache line, and in the widest vector.
const PerLine = cacheLine / 8

// Padded rounds a length up to whole cache lines.
func Padded(n int) int { return (n + PerLine - 1) / PerLine * PerLine }

// Make returns n zeros that start on a cache line, where kernels run fastest.
func Make(n int) []float64 {
	buf := make([]float64, n+PerLine)
	skip := int(-uintptr(unsafe.Pointer(&buf[0])) % cacheLine / 8)
	return buf[skip : skip+n : skip+n]
}

// first returns x[:n], but panics if x is shorter, whatever its capacity.
func first[T any](x []T, n int) []T { return x[:len(x):len(x)][:n] }

// carefully sets dst = f(x) unless every |x| is surely within the limit, and reports whether it did.
func carefully(dst, x []float64, limit float64, f func(float64) float64) bool {
	if x = first(x, len(dst)); Dot(x, x) <= limit*limit {
		return false
	}
	apply(dst, x, f)
	return true
}
