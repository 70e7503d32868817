// Package gp holds the posteriordb posterior gp_pois_regr-gp_pois_regr.
package gp

import "github.com/mcgen-dev/mcgen/ir/mc"

// GP has Poisson counts around a latent Gaussian process, non-centred.
func GP(m *mc.Model) {
	points := m.Dim("N")
	rho, alpha := m.Param("rho", mc.Gamma(25, 4)), m.Param("alpha", mc.HalfNormal(2))
	z := m.Param("f_tilde", mc.Normal(0, 1), points)

	c := mc.ExpQuad(mc.Distance(m.Data("x", points), points), alpha, rho).Add(mc.Identity(points).Mul(1e-10))
	f := m.Deterministic("f", mc.Dot(mc.Cholesky(c, points), z.At(points.Twin().Pos())))
	m.Observe("k", mc.PoissonLog(f), m.IntData("k", points))
}
