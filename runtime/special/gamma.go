package special

import "math"

// stirlingFrom is where the asymptotic series of log Γ and ψ reach full precision.
const stirlingFrom = 10

// LogGamma returns log |Γ(x)|.
func LogGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}

// Digamma returns ψ(x), the derivative of LogGamma. It is −Inf at 0 and NaN at
// the negative integers.
func Digamma(x float64) float64 {
	if x <= 0 {
		return reflectedDigamma(x)
	}
	// ψ(x) = ψ(x+1) − 1/x, with the reciprocals added over one denominator.
	num, den := 0.0, 1.0
	for ; x < stirlingFrom; x++ {
		num, den = num*x+den, den*x
	}
	return Log(x) - 0.5/x + stirlingErrorSlope(x) - num/den
}

// reflectedDigamma is ψ(x) = ψ(1 − x) − π/tan(πx), for x ≤ 0.
func reflectedDigamma(x float64) float64 {
	switch x {
	case 0:
		return math.Inf(-1)
	case math.Floor(x):
		return math.NaN()
	}
	return Digamma(1-x) - math.Pi/math.Tan(math.Pi*(x-math.Round(x)))
}

// stirlingErrorSlope is ψ(x) − log x + 1/(2x), for x ≥ stirlingFrom.
func stirlingErrorSlope(x float64) float64 {
	w := 1 / (x * x)
	return -w * (1.0/12 - w*(1.0/120-w*(1.0/252-w*(1.0/240-w*(1.0/132-w*(691.0/32760-w*(1.0/12)))))))
}
