package ir

import "math"

// An Interval bounds a node's values in exact arithmetic, so exp is positive
// and finite although it may underflow or overflow. The passes use it to drop
// checks that cannot fail and care that is not needed.
type Interval struct {
	Lo, Hi float64
	Strict bool // neither end is reached
	Wild   bool // may also be infinite or NaN
}

// Common intervals.
var (
	Anything    = Interval{Lo: math.Inf(-1), Hi: math.Inf(1), Wild: true}
	Finite      = Interval{Lo: math.Inf(-1), Hi: math.Inf(1), Strict: true}
	NonNegative = Interval{Lo: 0, Hi: math.Inf(1)}
	Positive    = Interval{Lo: 0, Hi: math.Inf(1), Strict: true}
	Unit        = Interval{Lo: 0, Hi: 1}
)

// Exactly holds only v.
func Exactly(v float64) Interval {
	if math.IsNaN(v) {
		return Anything
	}
	return Interval{Lo: v, Hi: v, Wild: math.IsInf(v, 0)}
}

// Above reports whether every value exceeds v.
func (a Interval) Above(v float64) bool { return a.Lo > v || a.Lo == v && a.Strict && !a.Wild }

// Below reports whether every value is less than v.
func (a Interval) Below(v float64) bool { return a.neg().Above(-v) }

// NonZero reports whether 0 is ruled out.
func (a Interval) NonZero() bool { return a.Above(0) || a.Below(0) }

func (a Interval) neg() Interval {
	a.Lo, a.Hi = -a.Hi, -a.Lo
	return a
}

func (a Interval) add(b Interval) Interval {
	return spanning(a.Strict || b.Strict, a.Lo+b.Lo, a.Hi+b.Hi)
}

func (a Interval) mul(b Interval) Interval {
	end := func(x, y float64) float64 {
		if x == 0 || y == 0 {
			return 0
		}
		return x * y
	}
	strict := a.Strict && (b.Strict || b.NonZero()) || b.Strict && a.NonZero()
	return spanning(strict, end(a.Lo, b.Lo), end(a.Lo, b.Hi), end(a.Hi, b.Lo), end(a.Hi, b.Hi))
}

func (a Interval) div(b Interval) Interval {
	if b.Below(0) {
		return a.neg().div(b.neg())
	}
	if !b.Above(0) {
		return Anything
	}
	return a.mul(spanning(b.Strict, 1/math.Abs(b.Lo), 1/b.Hi))
}

func (a Interval) abs() Interval {
	switch {
	case a.Lo >= 0:
		return a
	case a.Hi <= 0:
		return a.neg()
	}
	return Interval{Hi: max(-a.Lo, a.Hi)}
}

func (a Interval) hull(b Interval) Interval {
	return Interval{min(a.Lo, b.Lo), max(a.Hi, b.Hi), a.Strict && b.Strict, a.Wild || b.Wild}
}

// ofSum bounds a sum of any number of values from a.
func (a Interval) ofSum() Interval {
	sum := a.mul(NonNegative)
	sum.Wild = a.Wild
	return sum
}

func spanning(strict bool, ends ...float64) Interval {
	a := Interval{Lo: math.Inf(1), Hi: math.Inf(-1), Strict: strict}
	for _, end := range ends {
		if math.IsNaN(end) {
			return Anything
		}
		a.Lo, a.Hi = min(a.Lo, end), max(a.Hi, end)
	}
	// Rounding may have merged the ends.
	a.Strict = strict && a.Lo < a.Hi
	return a
}

// monotone bounds a strictly monotone function that is finite strictly between lo and hi.
func monotone(f func(float64) float64, lo, hi float64) func([]Interval) Interval {
	return func(x []Interval) Interval {
		a := x[0]
		tame := (math.IsInf(lo, 0) || a.Above(lo)) && (math.IsInf(hi, 0) || a.Below(hi))
		image := spanning(a.Strict && tame, f(max(a.Lo, lo)), f(min(a.Hi, hi)))
		image.Wild = image.Wild || !tame
		return image
	}
}

// always bounds a function whose values lie in a, whatever its finite arguments.
func always(a Interval) func([]Interval) Interval { return func([]Interval) Interval { return a } }

// finiteIfPositive bounds a function that is finite when all its arguments are positive.
func finiteIfPositive(x []Interval) Interval {
	for _, a := range x {
		if !a.Above(0) {
			return Anything
		}
	}
	return Finite
}

// ordered bounds the comparison x[0] < x[1], or ≤ if orEqual.
func ordered(orEqual bool) func([]Interval) Interval {
	return func(x []Interval) Interval {
		a, b := x[0], x[1]
		if !a.Wild && !b.Wild && (a.Hi < b.Lo || a.Hi == b.Lo && (orEqual || a.Strict || b.Strict)) {
			return Exactly(1)
		}
		return Unit
	}
}
