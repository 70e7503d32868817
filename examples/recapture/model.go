// Package recapture estimates survival from the years in which marked animals were seen.
// Its data are simulated, with mu = 0.8, beta = 0.5 and p = 0.6.
package recapture

import "github.com/mcgen-dev/mcgen/ir/mc"

//go:generate go tool mcgen model.go

// Recapture is a Cormack-Jolly-Seber model, in which survival depends on the year and the animal's weight.
func Recapture(m *mc.Model) {
	animals, t := m.Dim("I"), m.Dim("T")
	gaps := m.DimOf("gap", t.Size().Sub(1))
	seen := m.IntData("seen", animals, t)
	last := mc.MaxOver(seen.Mul(t.Pos()), t)
	first := mc.MinOver(mc.Where(seen, t.Pos(), t.Size()), t)

	mu, beta := m.Param("mu", mc.Normal(0, 1.5)), m.Param("beta", mc.Normal(0, 1))
	tau := m.Param("tau", mc.HalfNormal(1))
	year := m.Param("year", mc.Normal(mu, tau), gaps)
	p := m.Param("p", mc.Uniform(0, 1))

	// Between its first sighting and its last, an animal is known to be alive.
	phi := mc.Logistic(year.Add(beta.Mul(m.Data("weight", animals))))
	alive := mc.And(mc.Ge(gaps.Pos(), first), mc.Lt(gaps.Pos(), last))
	m.Potential("survived", mc.Where(alive, mc.Log(phi), 0))
	m.ObserveIf(alive, "seen", mc.Bernoulli(p), seen.Pick(t, gaps.Pos().Add(1)))

	// After that it either dies, or lives and is missed each year.
	arrives := phi.PickOr(gaps, t.Pos().Sub(1), 0)
	unseen := mc.ScanBack(t, mc.Broadcast(1, animals), func(later mc.Expr) mc.Expr {
		return mc.Sub(1, arrives).Add(arrives.Mul(mc.Sub(1, p), later))
	})
	m.Potential("vanished", mc.Log(unseen.Pick(t, last)))
}
