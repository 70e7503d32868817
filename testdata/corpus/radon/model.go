// Package radon holds the posteriordb posterior radon_all-radon_variable_intercept_slope_noncentered.
package radon

import "github.com/mcgen-dev/mcgen/ir/mc"

// Radon gives each county its own non-centred intercept and slope.
func Radon(m *mc.Model) {
	homes, counties := m.Dim("N"), m.Dim("J")
	county := m.Index1("county_idx", counties, homes)
	floor := m.Data("floor_measure", homes)

	sigmaY := m.Param("sigma_y", mc.HalfNormal(1))
	sigmaAlpha := m.Param("sigma_alpha", mc.HalfNormal(1))
	sigmaBeta := m.Param("sigma_beta", mc.HalfNormal(1))
	alphaRaw := m.Param("alpha_raw", mc.Normal(0, 1), counties)
	betaRaw := m.Param("beta_raw", mc.Normal(0, 1), counties)
	muAlpha := m.Param("mu_alpha", mc.Normal(0, 10))
	muBeta := m.Param("mu_beta", mc.Normal(0, 10))

	alpha := m.Deterministic("alpha", muAlpha.Add(sigmaAlpha.Mul(alphaRaw)))
	beta := m.Deterministic("beta", muBeta.Add(sigmaBeta.Mul(betaRaw)))
	m.Observe("log_radon", mc.Normal(alpha.At(county).Add(beta.At(county).Mul(floor)), sigmaY), m.Data("log_radon", homes))
}
