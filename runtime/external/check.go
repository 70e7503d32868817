package external

import (
	"errors"
	"fmt"
	"math"

	"github.com/mcgen-dev/mcgen/runtime/internal/central"
	"github.com/mcgen-dev/mcgen/runtime/internal/guard"
)

// CheckGradient compares f.Gradient with central differences of f.Value at x, one slice
// for each input. Its error names the first input and position, from 0, where they disagree.
func (f Func) CheckGradient(x ...[]float64) (err error) {
	defer guard.CatchPanic(&err)
	if f.Value == nil || f.Gradient == nil {
		return errors.New("checking a gradient needs both Value and Gradient")
	}
	c := NewCaller(f)
	c.moveTo(x)
	value := c.value()
	if !finite(value) {
		return fmt.Errorf("the value is %v; check the gradient at a point inside the support", value)
	}
	c.gradient()
	for input, grad := range c.grad.cutLike(x) {
		for i, given := range grad {
			slope, doubt := c.difference(&c.point.parts[input][i], value)
			if !finite(doubt) {
				return fmt.Errorf("input %d, position %d: the value is not finite just beside %v; check the gradient further inside the support",
					input, i, x[input][i])
			}
			if !(math.Abs(given-slope) <= doubt) {
				return fmt.Errorf("input %d, position %d: the gradient is %.8g, but central differences give %.8g", input, i, given, slope)
			}
		}
	}
	return nil
}

// difference returns the slope along one entry of the point, and how far a right derivative may lie from it.
func (c *Caller) difference(entry *float64, value float64) (slope, doubt float64) {
	const relativeTolerance, valueError = 1e-5, 1e-14
	h := central.Step(*entry)
	slope = central.Difference(entry, h, c.value)
	truncation := math.Abs(central.Difference(entry, 2*h, c.value) - slope) // three times that of slope
	rounding := valueError * max(1, math.Abs(value)) / h
	return slope, relativeTolerance*math.Abs(slope) + truncation + rounding
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
