package dist_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcgen-dev/mcgen/runtime/dist"
)

type ours interface {
	LogProb(float64) float64
	Rand(*rand.Rand) float64
}

type gonums interface {
	LogProb(float64) float64
	Mean() float64
	StdDev() float64
}

// The densities themselves are tested where they are defined; this checks that they come through generation.
func TestAgainstGonum(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		got  ours
		want gonums
	}{
		{dist.Normal{Mu: 1, Sigma: 2}, distuv.Normal{Mu: 1, Sigma: 2}},
		{dist.Gamma{Shape: 3, Rate: 2}, distuv.Gamma{Alpha: 3, Beta: 2}},
		{dist.Beta{A: 2, B: 5}, distuv.Beta{Alpha: 2, Beta: 5}},
		{dist.StudentT{Nu: 9, Mu: -1, Sigma: 3}, distuv.StudentsT{Nu: 9, Mu: -1, Sigma: 3}},
		{dist.Poisson{Lambda: 4}, distuv.Poisson{Lambda: 4}},
		{dist.Binomial{N: 7, P: 0.3}, distuv.Binomial{N: 7, P: 0.3}},
		{dist.Categorical{P: []float64{0.7, 0.3}}, distuv.Bernoulli{P: 0.3}},
		{dist.OrderedLogistic{Cuts: []float64{0}}, distuv.Bernoulli{P: 0.5}},
	} {
		const draws = 10_000
		mean := 0.0
		for range draws {
			x := c.got.Rand(r)
			if mean += x / draws; math.Abs(c.got.LogProb(x)-c.want.LogProb(x)) > 1e-12 {
				t.Fatalf("%#v: LogProb(%v) = %v, want %v", c.got, x, c.got.LogProb(x), c.want.LogProb(x))
			}
		}
		if z := (mean - c.want.Mean()) / c.want.StdDev() * math.Sqrt(draws); math.Abs(z) > 4 {
			t.Errorf("%#v: the mean is %.1f standard errors off", c.got, z)
		}
	}
}

func TestImpossibleValues(t *testing.T) {
	for _, c := range []struct {
		d ours
		x float64
	}{
		{dist.Normal{Sigma: -1}, 0}, {dist.Normal{Sigma: 1}, math.NaN()}, {dist.Poisson{Lambda: 1}, 0.5}, {dist.Beta{A: 1, B: 1}, 2},
		{dist.Categorical{}, 0}, {dist.Categorical{P: []float64{1}}, math.NaN()}, {dist.Categorical{P: []float64{1}}, 1},
		{dist.Categorical{P: []float64{0.2, 0.2}}, 1},
	} {
		if got := c.d.LogProb(c.x); !math.IsInf(got, -1) {
			t.Errorf("%#v: LogProb(%v) = %v, want -Inf", c.d, c.x, got)
		}
	}
}
