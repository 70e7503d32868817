// Package random holds the primitives behind a model's random draws.
// Each returns NaN for an argument outside its domain, which never includes an infinity.
package random

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"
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

func gamma(r *rand.Rand, shape float64) float64 {
	return distuv.Gamma{Alpha: shape, Beta: 1, Src: r}.Rand()
}
