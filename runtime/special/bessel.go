package special

import "math"

// hankelFrom is where the asymptotic series of I₀ and I₁ reach full precision.
const hankelFrom = 20

// LogI0 returns the log of the modified Bessel function I₀(x).
func LogI0(x float64) float64 {
	x = math.Abs(x)
	switch {
	case x < hankelFrom:
		i0Less1, _ := besselSeries(x)
		return Log1p(i0Less1)
	case math.IsInf(x, 1):
		return x
	}
	return x - halfLog2Pi - Log(x)/2 + Log(hankelSeries(0, x))
}

// LogI0Slope returns I₁(x)/I₀(x).
func LogI0Slope(x float64) float64 {
	size := math.Abs(x)
	if size < hankelFrom {
		i0Less1, i1 := besselSeries(x)
		return i1 / (1 + i0Less1)
	}
	return math.Copysign(hankelSeries(1, size)/hankelSeries(0, size), x)
}

// besselSeries sums I₀ = Σ (x²/4)ᵏ/k!² and I₁ = x/2·Σ (x²/4)ᵏ/(k!(k+1)!), for |x| < hankelFrom.
func besselSeries(x float64) (i0Less1, i1 float64) {
	term, sum := 1.0, 1.0
	for k := 1.0; k < maxTerms && term > negligible*i0Less1; k++ {
		term *= x * x / (4 * k * k)
		i0Less1 += term
		sum += term / (k + 1)
	}
	return i0Less1, x / 2 * sum
}

// hankelSeries is I_order(x)·√(2πx)/eˣ, for x ≥ hankelFrom (DLMF 10.40.1).
func hankelSeries(order, x float64) float64 {
	term, sum := 1.0, 1.0
	for k := 1.0; k < 2*hankelFrom && math.Abs(term) > negligible; k++ {
		term *= ((2*k-1)*(2*k-1) - 4*order*order) / (8 * k * x)
		sum += term
	}
	return sum
}
