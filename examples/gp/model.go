// Package gp is a Gaussian-process regression, with the function summed out. Its
// data are simulated, with amplitude = 1.5, length = 1 and noise = 0.3.
package gp

import "github.com/mcgen-dev/mcgen/ir/mc"

//go:generate go tool mcgen model.go

// GP is y = f(x) + noise, where f is smooth.
func GP(m *mc.Model) {
	points := m.Dim("N")
	distance := mc.Distance(m.Data("x", points), points)

	amplitude := m.Param("amplitude", mc.HalfNormal(2))
	length := m.Param("length", mc.InvGamma(5, 5))
	noise := m.Param("noise", mc.HalfNormal(1))

	covariance := mc.ExpQuad(distance, amplitude, length).Add(mc.Square(noise).Mul(mc.Identity(points)))
	m.Observe("y", mc.MvNormal(0, covariance), m.Data("y", points))
}
