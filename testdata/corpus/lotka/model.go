// Package lotka holds the posteriordb posterior hudson_lynx_hare-lotka_volterra.
package lotka

import (
	"math"

	"github.com/mcgen-dev/mcgen/ir/mc"
)

// Lotka fits the Lotka-Volterra equations to counts of hare and lynx pelts.
func Lotka(m *mc.Model) {
	years, species, rates := m.Dim("N"), m.DimOf("species", 2), m.DimOf("rates", 4)
	prior := mc.Normal(mc.Stack(rates, 1, 0.05, 1, 0.05), mc.Stack(rates, 0.5, 0.05, 0.5, 0.05))
	theta := m.Param("theta", prior.Truncated(0, math.Inf(1)), rates)
	start := m.Param("z_init", mc.LogNormal(math.Log(10), 1), species)
	sigma := m.Param("sigma", mc.LogNormal(-1, 1), species)

	z := mc.ODE(start, 0, m.Data("ts", years), func(_, z mc.Expr) mc.Expr {
		prey, predators := z.At(0), z.At(1)
		return mc.Stack(species, theta.At(0).Sub(theta.At(1).Mul(predators)).Mul(prey), theta.At(3).Mul(prey).Sub(theta.At(2)).Mul(predators))
	}, mc.ODEOptions{RelTol: 1e-5, AbsTol: 1e-3, MaxSteps: 500})
	m.Observe("y_init", mc.LogNormal(mc.Log(start), sigma), m.Data("y_init", species))
	m.Observe("y", mc.LogNormal(mc.Log(z), sigma), m.Data("y", years, species))
}
