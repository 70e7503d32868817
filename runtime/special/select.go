// Package special holds the scalar functions that generated code and the
// reference interpreter call. Each keeps its digits where the textbook formula
// would cancel, overflow or underflow.
//
// A NaN argument, or one outside a function's domain, gives NaN. At the edge
// of the domain the result is the limit. A function named with Slope is a
// derivative of the function that its name begins with.
package special

// Bool returns 1 for true and 0 for false.
func Bool(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// Weigh returns x·y, but 0 if either is 0, even when the other is Inf or NaN.
func Weigh(x, y float64) float64 {
	if x == 0 || y == 0 {
		return 0
	}
	return x * y
}

// WeighDiv returns x/y, but 0 if x is 0, even when y is 0 or NaN.
func WeighDiv(x, y float64) float64 {
	if x == 0 {
		return 0
	}
	return x / y
}

// Where returns x if cond is not 0, and y otherwise.
func Where(cond, x, y float64) float64 {
	if cond != 0 {
		return x
	}
	return y
}

// Sign returns −1 for a negative x, 1 for a positive x, and otherwise x itself.
func Sign(x float64) float64 {
	switch {
	case x > 0:
		return 1
	case x < 0:
		return -1
	}
	return x
}
