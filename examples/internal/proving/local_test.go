package proving_test

import (
	"math"
	"testing"

	"github.com/mcgen-dev/mcgen/examples/internal/judge"
	"github.com/mcgen-dev/mcgen/examples/internal/proving"
	"github.com/mcgen-dev/mcgen/runtime/dist"
	"github.com/mcgen-dev/mcgen/runtime/imh"
	"github.com/mcgen-dev/mcgen/runtime/special"
)

func TestRowsRescoredLocally(t *testing.T) {
	const spins, groups = 40, 16
	data := proving.LocalData{S: spins, G: groups, Spread: []float64{1, math.Sqrt(5)}}
	for i := range spins - 1 {
		data.Left, data.Right = append(data.Left, i), append(data.Right, i+1)
	}
	for i := range 3 * groups {
		data.Group, data.Y = append(data.Group, i*i%groups), append(data.Y, float64(i%5)-1)
	}
	for g := range groups {
		data.V = append(data.V, float64(g)/4)
	}
	type draw = proving.LocalDraw
	fit := judge.Fit(t, judge.Must(proving.NewLocal(data)), "default", 2500)

	// In an open chain the links are independent.
	for _, i := range []int{0, 20} {
		judge.Of(fit, func(d draw) float64 { return special.Bool(d.Spin[i] == d.Spin[i+1]) }).Mean(t, "agreement", 1/(1+math.Exp(-0.8)), 0.01)
	}
	for _, g := range []int{1, 2, 9} {
		p, total := make([]float64, 3), 0.0
		for label := range p {
			logP := dist.Binomial{N: 2, P: 0.4}.LogProb(float64(label))
			for i, y := range data.Y {
				logP += special.Bool(data.Group[i] == g) * dist.Normal{Mu: float64(label), Sigma: 2}.LogProb(y)
			}
			p[label] = math.Exp(logP)
			total += p[label]
		}
		judge.Of(fit, func(d draw) float64 { return float64(d.Label[g]) }).
			Probabilities(t, imh.At("label", g), []float64{p[0] / total, p[1] / total, p[2] / total}, nil)

		v := data.V[g]
		above := special.Logistic(dist.Normal{Sigma: math.Sqrt(5)}.LogProb(v) - dist.Normal{Sigma: 1}.LogProb(v))
		judge.Of(fit, func(d draw) float64 { return special.Bool(d.Level[g] > 0) }).Mean(t, imh.At("above", g), above, 0.02)
	}
}
