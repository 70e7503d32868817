package special

import "math"

// Square returns x².
func Square(x float64) float64 { return x * x }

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
