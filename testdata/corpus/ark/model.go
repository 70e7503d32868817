// Package ark holds the posteriordb posterior arK-arK.
package ark

import "github.com/mcgen-dev/mcgen/ir/mc"

// Ark is an autoregression of order K, given its first K values.
func Ark(m *mc.Model) {
	times, lags := m.Dim("T"), m.Dim("K")
	y := m.Data("y", times)
	t := m.DimOf("fitted", times.Size().Sub(lags.Size())).Pos().Add(lags.Size())
	past := y.At(t.Sub(lags.Pos().Add(1)))

	alpha := m.Param("alpha", mc.Normal(0, 10))
	beta := m.Param("beta", mc.Normal(0, 10), lags)
	sigma := m.Param("sigma", mc.HalfCauchy(2.5))
	m.Observe("y", mc.Normal(alpha.Add(mc.Dot(beta, past)), sigma), y.At(t))
}
