// Package glmm holds the posteriordb posterior GLMM_data-GLMM1_model.
package glmm

import "github.com/mcgen-dev/mcgen/ir/mc"

// GLMM gives the bird counts of each site a centred random effect.
func GLMM(m *mc.Model) {
	counts, sites := m.Dim("nobs"), m.Dim("nsite")
	site := m.Index1("obssite", sites, counts)

	mu := m.Param("mu_alpha", mc.Normal(0, 10))
	sd := m.Param("sd_alpha", mc.FlatOn(0, 5))
	alpha := m.Param("alpha", mc.Normal(mu, sd), sites)
	m.Observe("obs", mc.PoissonLog(alpha.At(site)), m.IntData("obs", counts))
}
