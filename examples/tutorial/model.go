// Package tutorial holds the models of docs/tutorial.md: crop yields on several farms.
package tutorial

import "github.com/mcgen-dev/mcgen/ir/mc"

//go:generate go tool mcgen model.go

// Farms gives each farm its own yield at average rainfall.
func Farms(m *mc.Model) {
	plots, farms := m.Dim("N"), m.Dim("J")
	farm := m.Factor("farm", farms, plots)
	rain := m.Data("rain", plots)

	typical := m.Param("typical", mc.Normal(6, 2))
	spread := m.Param("spread", mc.HalfNormal(1))
	level := m.Param("level", mc.Normal(typical, spread), farms)
	slope := m.Param("slope", mc.Normal(0, 1))
	sigma := m.Param("sigma", mc.HalfNormal(1))

	expected := level.At(farm).Add(slope.Mul(rain.Sub(mc.Mean(rain))))
	m.Observe("yield", mc.Normal(expected, sigma), m.Data("yield", plots))
}

// Pooled takes all farms to be alike.
func Pooled(m *mc.Model) {
	plots := m.Dim("N")
	rain := m.Data("rain", plots)

	typical := m.Param("typical", mc.Normal(6, 2))
	slope := m.Param("slope", mc.Normal(0, 1))
	sigma := m.Param("sigma", mc.HalfNormal(1))

	expected := typical.Add(slope.Mul(rain.Sub(mc.Mean(rain))))
	m.Observe("yield", mc.Normal(expected, sigma), m.Data("yield", plots))
}
