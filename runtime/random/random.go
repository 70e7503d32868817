// Package random holds the primitives behind a model's random draws.
// Each returns NaN for an argument outside its domain, which never includes an infinity.
package random

import (
	"math"
	"math/rand/v2"
)

// Uniform draws from the open interval (0, 1).
func Uniform(r *rand.Rand) float64 { return (float64(r.Uint64()>>12) + 0.5) * 0x1p-52 }

// Normal draws from the standard normal distribution.
func Normal(r *rand.Rand) float64 { return r.NormFloat64() }

// LogGamma returns the log of a Gamma(shape, 1) draw, even if the draw itself would underflow.
func LogGamma(r *rand.Rand, shape float64) float64 {
	switch {
	case !(shape > 0 && shape <= math.MaxFloat64):
		return math.NaN()
	case shape <= 1: // Gamma(a) is Gamma(a + 1)·U^(1/a)
		return math.Log(gamma(r, shape+1)) + math.Log(Uniform(r))/shape
	}
	return math.Log(gamma(r, shape))
}

// gamma draws for a shape of at least 1, by Marsaglia and Tsang (2000): d·(1 + t)³ with t normal, thinned.
// Their test of 1 − v + log v is written in t. In v = (1 + t)³, as gonum has it, a large d magnifies
// the rounding of v, and the draws are biased on processors that fuse multiply and add.
func gamma(r *rand.Rand, shape float64) float64 {
	d := shape - 1.0/3
	c := 1 / (3 * math.Sqrt(d))
	for {
		x := r.NormFloat64()
		t := float64(x * c) // the conversion forbids fusing, so every use sees one value
		if t <= -1 {
			continue
		}
		u := r.Float64()
		if u < 1-0.0331*(x*x)*(x*x) || math.Log(u) < 0.5*x*x+d*(3*(math.Log1p(t)-t)-t*t*(3+t)) {
			v := 1 + t
			return d * (v * v * v)
		}
	}
}
