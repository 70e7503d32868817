package gp_test

import (
	"math"
	"testing"

	"github.com/mcgen-dev/mcgen/examples/gp"
	"github.com/mcgen-dev/mcgen/examples/internal/exampletest"
)

func TestRecoversTheTruth(t *testing.T) {
	exampletest.Recovers(t, gp.NewGP, map[string]float64{"amplitude": 1.5, "length": 1, "noise": 0.3})
}

func Benchmark500Points(b *testing.B) {
	x, y := make([]float64, 500), make([]float64, 500)
	for i := range x {
		x[i] = float64(i) / 50
		y[i] = math.Sin(x[i])
	}
	exampletest.Gradient(b, func() (*gp.GPModel, error) { return gp.NewGP(gp.GPData{X: x, Y: y}) })
}
