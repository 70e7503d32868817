package special

import "math"

// Softplus returns log(1 + eˣ).
func Softplus(x float64) float64 {
	return max(x, 0) + Log1p(Exp(-math.Abs(x)))
}

// Logistic returns 1/(1 + e⁻ˣ).
func Logistic(x float64) float64 {
	e := Exp(-math.Abs(x))
	if x >= 0 {
		return 1 / (1 + e)
	}
	return e / (1 + e)
}

// SoftplusLogistic returns Softplus(x) and its derivative Logistic(x) from one exponential.
func SoftplusLogistic(x float64) (softplus, logistic float64) {
	e := Exp(-math.Abs(x))
	if x >= 0 {
		return x + Log1p(e), 1 / (1 + e)
	}
	return Log1p(e), e / (1 + e)
}

// Logit returns log(p/(1 − p)), the inverse of Logistic.
func Logit(p float64) float64 {
	if p < 0.25 || p > 0.75 {
		return Log(p / (1 - p))
	}
	return Log1p((2*p - 1) / (1 - p))
}

// Log1mExp returns log(1 − eˣ) for x ≤ 0, as in Mächler (2012).
func Log1mExp(x float64) float64 {
	if x > -math.Ln2 {
		return Log(-math.Expm1(x))
	}
	return Log1p(-Exp(x))
}

// LogAddExp returns log(eˣ + eʸ).
func LogAddExp(x, y float64) float64 {
	if x == y { // also equal infinities, whose difference is NaN
		return x + math.Ln2
	}
	return max(x, y) + Log1p(Exp(-math.Abs(x-y)))
}
