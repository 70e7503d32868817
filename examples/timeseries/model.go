// Package timeseries is a random walk seen through noise, with the walk summed out by
// a Kalman filter. Its data are simulated, with drift_sd = 0.5 and noise_sd = 1.
package timeseries

import "github.com/mcgen-dev/mcgen/ir/mc"

//go:generate go tool mcgen model.go

// LocalLevel is level[t+1] ~ Normal(level[t], drift_sd) and y[t] ~ Normal(level[t], noise_sd), from level[0] ~ Normal(0, 10).
func LocalLevel(m *mc.Model) {
	t := m.Dim("T")
	y := m.Data("y", t)

	drift := mc.Square(m.Param("drift_sd", mc.HalfNormal(2)))
	noise := mc.Square(m.Param("noise_sd", mc.HalfNormal(2)))

	// The mean and the variance of the level, given all that came before.
	level := mc.ScanMany(t, []any{0, 100}, func(state []mc.Expr) []mc.Expr {
		mean, variance := state[0], state[1]
		gain := variance.Div(variance.Add(noise))
		return []mc.Expr{mean.Add(gain.Mul(y.Sub(mean))), gain.Mul(noise).Add(drift)}
	})
	m.Observe("y", mc.Normal(level[0], mc.Sqrt(level[1].Add(noise))), y)
}
