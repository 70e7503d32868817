// Package survival is a Weibull model of times to an event, some of them censored.
// Its data are simulated, with shape = 1.5, baseline = 2 and effect = 0.7.
package survival

import (
	"math"

	"github.com/mcgen-dev/mcgen/ir/mc"
)

//go:generate go tool mcgen model.go

// Survival lets a treatment stretch time. Where censored is 1, the event is known only to come later.
func Survival(m *mc.Model) {
	patients := m.Dim("N")
	time, censored, treated := m.Data("time", patients), m.IntData("censored", patients), m.Data("treated", patients)

	shape := m.Param("shape", mc.LogNormal(0, 1))
	baseline := m.Param("baseline", mc.Normal(0, 5))
	effect := m.Param("effect", mc.Normal(0, 1))
	m.Deterministic("hazard_ratio", mc.Exp(shape.Mul(effect).Neg()))

	scale := mc.Exp(baseline.Add(effect.Mul(treated)))
	lastSeen := mc.Where(censored, time, math.Inf(1))
	m.Observe("time", mc.Weibull(shape, scale).Censored(math.Inf(-1), lastSeen), time)
}
