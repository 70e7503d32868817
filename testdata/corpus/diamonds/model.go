// Package diamonds holds the posteriordb posterior diamonds-diamonds.
package diamonds

import "github.com/mcgen-dev/mcgen/ir/mc"

// Diamonds regresses log price on centred, correlated predictors.
func Diamonds(m *mc.Model) {
	rows, columns := m.Dim("N"), m.Dim("K")
	slopes := m.DimOf("slopes", columns.Size().Sub(1)) // the first column is all ones
	x := m.Data("X", rows, columns).Pick(columns, slopes.Pos().Add(1))
	z := x.Sub(mc.Mean(x, rows))

	b := m.Param("b", mc.Normal(0, 1), slopes)
	intercept := m.Param("Intercept", mc.StudentT(3, 8, 10))
	sigma := m.Param("sigma", mc.HalfStudentT(3, 10))
	m.Observe("Y", mc.Normal(intercept.Add(mc.Dot(z, b)), sigma), m.Data("Y", rows))
}
