// Package central takes derivatives by central differences.
package central

import "math"

// Step returns the half-width of the difference at x.
func Step(x float64) float64 { return 1e-6 * max(1, math.Abs(x)) }

// Difference returns the slope of f between *x − h and *x + h. It restores *x, which f reads.
func Difference(x *float64, h float64, f func() float64) float64 {
	centre := *x
	*x = centre + h
	above := f()
	*x = centre - h
	below := f()
	*x = centre
	return (above - below) / ((centre + h) - (centre - h))
}

// Gradient sets grad to the slopes of f along each entry of x, which f reads.
func Gradient(grad, x []float64, f func() float64) {
	for i := range x {
		grad[i] = Difference(&x[i], Step(x[i]), f)
	}
}
