package vec

import "github.com/mcgen-dev/mcgen/runtime/special"

// LogRising sets dst = log Γ(x + n) - log Γ(x), to about 12 digits however large x is.
// Near its zeros the error is small in absolute terms only.
func LogRising(dst, x, n []float64) { difference(dst, x, n, false) }

// DigammaDiff sets dst = ψ(x + n) - ψ(x), likewise.
func DigammaDiff(dst, x, n []float64) { difference(dst, x, n, true) }

// difference subtracts the results of two kernel calls, and goes back to
// the careful scalar function for each row in which they would cancel.
func difference(dst, x, n []float64, slope bool) {
	const (
		chunk         = 128
		largestX      = 256
		leastPositive = 0x1p-1000
	)
	careful := special.LogRising
	if slope {
		careful = special.DigammaDiff
	}
	var buffer [2 * chunk]float64
	for lo := 0; lo < len(dst); lo += chunk {
		size := min(chunk, len(dst)-lo)
		out, x, n, both := dst[lo:][:size], first(x[lo:], size), first(n[lo:], size), buffer[:2*size]
		start, end := both[:size], both[size:][:size]
		copy(start, x)
		Add(end, x, n)
		if slope {
			Digamma(both, both)
		} else {
			LogGamma(both, both)
		}
		for i := range out {
			if x[i] >= leastPositive && x[i] <= largestX && (n[i] >= 0.5 || n[i] == 0) {
				out[i] = end[i] - start[i]
			} else {
				out[i] = careful(x[i], n[i])
			}
		}
	}
}
