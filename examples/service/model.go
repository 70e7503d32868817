package main

import (
	"math"

	"github.com/mcgen-dev/mcgen/ir/mc"
)

//go:generate go tool mcgen model.go

// Experiment has a row for each variant and day. A day's rate scatters around its variant's,
// so that a noisy week does not pass for a sure win.
func Experiment(m *mc.Model) {
	rows, variants := m.Dim("rows"), m.Dim("variants")
	rate := m.Param("rate", mc.Beta(1, 1), variants).At(m.Factor("variant", variants, rows))
	steadiness := m.Param("steadiness", mc.LogNormal(math.Log(1000), 1.5))
	daily := mc.BetaBinomial(m.IntData("visitors", rows), rate.Mul(steadiness), mc.Sub(1, rate).Mul(steadiness))
	m.Observe("conversions", daily, m.IntData("conversions", rows))
}
