// Package polynomial fits a curve whose degree is unknown.
package polynomial

import "github.com/mcgen-dev/mcgen/ir/mc"

//go:generate go tool mcgen model.go

// Polynomial has a coefficient for each power of x up to the degree.
func Polynomial(m *mc.Model) {
	points, degrees := m.Dim("N"), m.Dim("D")
	x := m.Data("x", points)

	degree := m.Param("degree", mc.Categorical(m.Data("degree_prior", degrees)))
	powers := m.DimOf("powers", degree.Add(1))
	b := m.Param("b", mc.Normal(0, 1), powers)

	curve := mc.Sum(b.Mul(x.Pow(powers.Pos())), powers)
	m.Observe("y", mc.Normal(curve, m.Data("sigma")), m.Data("y", points))

	m.Move("birth_death", func(mv *mc.Move) {
		birth := mv.Aux("birth", mc.Bernoulli(0.5))
		mv.SetAux("birth", mc.Not(birth))
		mv.If(birth, func() {
			mv.Set(degree, degree.Add(1))
			mv.Set(b, b.Insert(degree.Add(1), mv.Aux("new", mc.Normal(0, 0.5))))
		}, func() {
			mv.Set(degree, degree.Sub(1))
			mv.Set(b, b.Delete(degree))
			mv.SetAux("new", b.Pick(powers, degree))
		})
	})
}
