package special

import "math"

// Square returns x².
func Square(x float64) float64 { return x * x }

// hugeRoot is where 1 + x² has long been x² to every digit, and will soon overflow.
const hugeRoot = 1e100

// Log1pSquare returns log(1 + x²), which is finite for every finite x.
func Log1pSquare(x float64) float64 {
	if math.Abs(x) > hugeRoot {
		return 2 * Log(math.Abs(x))
	}
	return Log1p(x * x)
}

// Log1pSquareSlope returns its derivative, 2x/(1 + x²).
func Log1pSquareSlope(x float64) float64 {
	if math.Abs(x) > hugeRoot {
		return 2 / x
	}
	return 2 * x / (1 + x*x)
}

// Min is the builtin min, which a user's package may have redeclared.
func Min(x, y float64) float64 { return min(x, y) }

// Max is the builtin max, which a user's package may have redeclared.
func Max(x, y float64) float64 { return max(x, y) }

// RejectNaN returns the log density x, or -Inf if it is NaN: a point at which
// the model is undefined is impossible.
func RejectNaN(x float64) float64 {
	if math.IsNaN(x) {
		return math.Inf(-1)
	}
	return x
}
