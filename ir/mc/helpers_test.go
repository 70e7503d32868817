package mc_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/ir/interp"
	"github.com/mcgen-dev/mcgen/ir/mc"
	"github.com/mcgen-dev/mcgen/runtime/random"
)

var inf = math.Inf(1)

func build(t *testing.T, define func(*mc.Model)) *ir.Model {
	t.Helper()
	model, err := mc.Build("Test", define)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func envWith(in *ir.Input, values []float64) *interp.Env {
	return &interp.Env{Inputs: map[*ir.Input][]float64{in: values}}
}

// A drawHook gives the interpreter its random numbers.
type drawHook = func(op ir.Op, args []float64) float64

func honest(seed uint64) drawHook {
	r := rand.New(rand.NewPCG(seed, 1))
	return func(op ir.Op, x []float64) float64 {
		switch op {
		case ir.DrawUniform:
			return random.Uniform(r)
		case ir.DrawNormal:
			return random.Normal(r)
		case ir.DrawLogGamma:
			return random.LogGamma(r, x[0])
		case ir.DrawPoisson:
			return random.Poisson(r, x[0])
		}
		return random.Binomial(r, x[0], x[1])
	}
}

// planted is honest with a bug in every primitive, which the tests of draws must catch.
func planted(seed uint64) drawHook {
	draw := honest(seed)
	return func(op ir.Op, x []float64) float64 {
		switch op {
		case ir.DrawUniform:
			return math.Pow(draw(op, x), 2.5)
		case ir.DrawNormal:
			return 1.5*math.Pow(draw(op, x), 3) + 0.6
		case ir.DrawLogGamma:
			x[0] = 1.5*x[0] + 0.5
		case ir.DrawPoisson:
			x[0] *= 1.2
		case ir.DrawBinomial:
			x[1] = math.Pow(x[1], 1.3)
		}
		return draw(op, x)
	}
}

func within(got, want, tolerance float64) bool {
	return got == want || math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
}

// lowerMatrix is a 3×3 Cholesky factor with rows k.
func lowerMatrix(k mc.Dim) mc.Expr {
	return mc.Stack(k, mc.Stack(k.Twin(), 1.5, 0, 0), mc.Stack(k.Twin(), 0.9, 0.7, 0), mc.Stack(k.Twin(), -0.4, 0.5, 1.1))
}
