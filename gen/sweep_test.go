package gen_test

import (
	"math"
	"testing"

	"github.com/mcgen-dev/mcgen/gen/internal/trial/testdata/driver"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

// ridgeScenario has an intercept that trades off against three group effects, under
// priors that are far from flat, so that the ratio of a sweep matters. With
// v = σ² + se², the y are Normal(0, 11ᵀ + v·I), and quadrature over log precision does the rest.
func ridgeScenario() scenario {
	const se, sumY, sumSquares = 0.02, 1 + 2 + 4.5, 1 + 4 + 4.5*4.5
	var mass, precision, alpha float64
	for u := -12.0; u < 6; u += 0.001 {
		v := math.Exp(-u) + se*se
		weight := math.Exp(2*u-math.Exp(u)-(sumSquares-sumY*sumY/(v+3))/(2*v)) / (v * math.Sqrt(v+3))
		mass, precision, alpha = mass+weight, precision+weight*math.Exp(u), alpha+weight*sumY/(v+3)
	}
	return scenarioOf("Ridge", func(m *mc.Model) {
		groups := m.Dim("J")
		intercept := m.Param("alpha", mc.Normal(0, 1))
		u := m.Param("u", mc.Normal(0, mc.Div(1, mc.Sqrt(m.Param("precision", mc.Gamma(2, 1))))), groups)
		m.Observe("y", mc.Normal(intercept.Sub(u), se), m.Data("y", groups))
	}, check{driver.Request{Data: []byte(`{"y": [1, 2, 4.5]}`), Sample: true, Draws: 40_000}, func(t *testing.T, reply driver.Reply) {
		for i, want := range vector(alpha/mass, precision/mass) {
			if got := reply.Summary[i]; !(math.Abs(got.Mean-want) < 4*got.MCSE && got.MCSE < 0.005*want) {
				t.Errorf("%s has mean %.4f ± %.4f, want %.4f", got.Name, got.Mean, got.MCSE, want)
			}
		}
	}})
}
