// Package testmodel has hand-written posteriors with known answers, for testing the samplers.
package testmodel

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/mcgen-dev/mcgen/runtime/density"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// Must returns the model of a density that is known to be well formed.
func Must(f density.Func) *density.Model {
	model, err := density.New(f)
	if err != nil {
		panic(err)
	}
	return model
}

// Independent is a normal with mean zero and the given standard deviations.
func Independent(sds ...float64) *density.Model {
	return Must(density.Func{Dim: len(sds), LogProbGrad: func(x, grad []float64) float64 {
		vec.Div(grad, x, sds)
		vec.Div(grad, grad, sds)
		vec.Scale(grad, -1, grad)
		return 0.5 * vec.Dot(x, grad)
	}})
}

// Normal is a normal with mean zero and the given covariance.
func Normal(covariance *mat.SymDense) *density.Model {
	var precision mat.Dense
	if err := precision.Inverse(covariance); err != nil {
		panic(err)
	}
	precision.Scale(-1, &precision)
	dim, entries := covariance.SymmetricDim(), precision.RawMatrix().Data
	return Must(density.Func{Dim: dim, LogProbGrad: func(x, grad []float64) float64 {
		vec.MatVec(grad, entries, dim, x)
		return 0.5 * vec.Dot(x, grad)
	}})
}

// Spiked returns the covariance S·(I + Σₖ spikes[k]·uₖuₖᵀ)·S, for random unit
// vectors uₖ and a diagonal S that runs geometrically from 1 to spread.
func Spiked(dim int, spread float64, spikes ...float64) *mat.SymDense {
	random := rand.New(rand.NewPCG(1, 2))
	covariance, u := mat.NewSymDense(dim, nil), mat.NewVecDense(dim, nil)
	for i := range dim {
		covariance.SetSym(i, i, 1)
	}
	for _, spike := range spikes {
		for i := range dim {
			u.SetVec(i, random.NormFloat64())
		}
		covariance.SymRankOne(covariance, spike/mat.Dot(u, u), u)
	}
	for i := range dim {
		for j := i; j < dim; j++ {
			covariance.SetSym(i, j, covariance.At(i, j)*math.Pow(spread, float64(i+j)/float64(dim-1)))
		}
	}
	return covariance
}
