package special

import "math"

// millsFrom is the x below which Φ(x) comes from its asymptotic series.
const millsFrom = -20

// LogPhi returns log Φ(x), the log of the standard normal distribution function.
func LogPhi(x float64) float64 {
	switch {
	case x > 0:
		return Log1p(-phi(-x))
	case x > millsFrom:
		return Log(phi(x))
	}
	return -x/2*x - halfLog2Pi - Log(-x/millsSeries(x))
}

// LogPhiSlope returns φ(x)/Φ(x). It is 0 at both infinities.
func LogPhiSlope(x float64) float64 {
	switch {
	case x > millsFrom:
		return Exp(-x/2*x-halfLog2Pi) / phi(x)
	case math.IsInf(x, -1):
		return 0
	}
	return -x / millsSeries(x)
}

func phi(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }

// millsSeries is −x·Φ(x)/φ(x) = 1 − 1/x² + 3/x⁴ − 15/x⁶ + …, for x ≤ millsFrom.
func millsSeries(x float64) float64 {
	w, sum := 1/(x*x), 1.0
	for k := 19.0; k > 0; k -= 2 {
		sum = 1 - k*w*sum
	}
	return sum
}
