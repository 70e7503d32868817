package trend

import "github.com/mcgen-dev/mcgen/ir/mc"

// Trend is a damped local linear trend, whose states a Kalman filter integrates out.
func Trend(m *mc.Model) {
	t, s := m.Dim("T"), m.DimOf("state", 2)
	y := m.Data("y", t)

	noise := m.Param("noise", mc.HalfNormal(2))
	drift := m.Param("drift", mc.HalfNormal(1), s)
	damping := m.Param("damping", mc.Beta(8, 2))

	move := mc.Stack(s, mc.Stack(s.Twin(), 1, 1), mc.Stack(s.Twin(), 0, damping))
	start := []any{mc.Broadcast(0, s), mc.Stack(s, 100, 1).Mul(mc.Identity(s))}
	ahead := mc.ScanMany(t, start, func(state []mc.Expr) []mc.Expr {
		mean, cov := state[0], state[1]
		cross := cov.Pick(s.Twin(), 0)
		gain := cross.Div(cross.At(0).Add(mc.Square(noise)))
		mean, cov = mean.Add(gain.Mul(y.Sub(mean.At(0)))), cov.Sub(mc.Outer(gain, cross, s))
		cov = mc.MatMul(mc.MatMul(move, cov, s), mc.Transpose(move, s), s)
		return []mc.Expr{mc.MatMul(move, mean, s), cov.Add(mc.Square(drift).Mul(mc.Identity(s)))}
	})
	variance := ahead[1].Pick(s, 0).Pick(s.Twin(), 0).Add(mc.Square(noise))
	m.Observe("y", mc.Normal(ahead[0].Pick(s, 0), mc.Sqrt(variance)), y)
}
