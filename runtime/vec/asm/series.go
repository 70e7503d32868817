package main

import "math"

// Products here are converted with float64(…), which stops the compiler from fusing
// them, so that the coefficients are the same on whatever machine this program runs.

// economize shortens the power series Σ term(k)·xᵏ, k < terms, for x in [lo, hi]. It cancels
// the top term with a multiple of a Chebyshev polynomial for as long as the error
// stays under tolerance, which comes close to the best polynomial (Lanczos 1938).
func economize(term func(k int) float64, terms int, lo, hi, tolerance float64) []float64 {
	coef := make([]float64, terms)
	for k := range coef {
		coef[k] = term(k)
	}
	for n := terms - 1; ; n-- {
		t := chebyshev(n, lo, hi)
		multiple := coef[n] / t[n]
		if tolerance -= math.Abs(multiple); tolerance < 0 {
			return coef[:n+1]
		}
		for k := range n {
			coef[k] -= float64(multiple * t[k])
		}
	}
}

// chebyshev returns the coefficients of Tₙ, moved from [-1, 1] to [lo, hi], for n ≥ 1.
func chebyshev(n int, lo, hi float64) []float64 {
	shift, slope := -(hi+lo)/(hi-lo), 2/(hi-lo)
	before, t := []float64{1}, []float64{shift, slope}
	for range n - 1 {
		next := make([]float64, len(t)+1)
		for k, c := range t {
			next[k] += float64(2 * shift * c)
			next[k+1] += float64(2 * slope * c)
		}
		for k, c := range before {
			next[k] -= c
		}
		before, t = t, next
	}
	return t
}

// expSeries is (eʳ - 1 - r)/r² for |r| ≤ reach. Its error in eʳ is under 4e-17.
func expSeries(reach float64) []float64 {
	term := func(k int) float64 {
		factorial := 1.0
		for i := 2; i <= k+2; i++ {
			factorial *= float64(i)
		}
		return 1 / factorial
	}
	return economize(term, 16, -reach, reach, 4e-17/(reach*reach))
}

// atanhSeries is (2 atanh(s)/s - 2)/s², in powers of s², for |s| ≤ reach.
// Its relative error in atanh s is under 3e-17.
func atanhSeries(reach float64) []float64 {
	term := func(k int) float64 { return 2 / float64(2*k+3) }
	return economize(term, 20, 0, reach*reach, 6e-17/(reach*reach))
}

// bernoulli holds B₂, B₄, ….
var bernoulli = []float64{
	1.0 / 6, -1.0 / 30, 1.0 / 42, -1.0 / 30, 5.0 / 66, -691.0 / 2730,
	7.0 / 6, -3617.0 / 510, 43867.0 / 798, -174611.0 / 330, 854513.0 / 138,
}

// stirlingSeries is Σ B₂ₖ/divisor(2k) · z^(2-2k), in powers of 1/z², for z ≥ stirlingFrom.
func stirlingSeries(divisor func(twoK int) int) []float64 {
	term := func(k int) float64 { return bernoulli[k] / float64(divisor(2*k+2)) }
	return economize(term, len(bernoulli), 0, 1.0/(stirlingFrom*stirlingFrom), 5e-16)
}
