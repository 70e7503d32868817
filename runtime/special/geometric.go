package special

import "math"

// LogGeometric returns log(p·(1 − p)ᵏ).
func LogGeometric(k, p float64) float64 {
	if !(p >= 0 && p <= 1 && k >= 0) {
		return math.NaN()
	}
	return Log(p) + Weigh(k, Log1p(-p))
}

// LogGeometricSlope returns its derivative in p, 1/p − k/(1 − p). The two parts
// cancel near the mode, so (k + 1)·p is taken from 1 before it is rounded.
func LogGeometricSlope(k, p float64) float64 {
	switch {
	case !(p >= 0 && p <= 1 && k >= 0):
		return math.NaN()
	case k == 0:
		return 1 / p
	}
	return math.FMA(-(k+1), p, 1) / (p * (1 - p))
}
