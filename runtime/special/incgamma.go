package special

import "math"

// LogGammaP returns the log of the regularised lower incomplete gamma function:
// the mass of Gamma(a, 1) up to x, for a, x ≥ 0. A shape of 0 puts all mass
// below any x. The slopes are 0 wherever a or x is 0 or Inf.
func LogGammaP(a, x float64) float64 { return gammaTail(a, x).side(false).log }

// LogGammaQ returns the log of the mass that LogGammaP leaves out.
func LogGammaQ(a, x float64) float64 { return gammaTail(a, x).side(true).log }

// LogGammaPShapeSlope returns the partial of LogGammaP in a.
func LogGammaPShapeSlope(a, x float64) float64 { return gammaTail(a, x).side(false).slopeA }

// LogGammaQShapeSlope returns the partial of LogGammaQ in a.
func LogGammaQShapeSlope(a, x float64) float64 { return gammaTail(a, x).side(true).slopeA }

// gammaTail returns a tail whose log has enough digits to give the other.
func gammaTail(a, x float64) tail {
	switch {
	case !(a >= 0 && x >= 0) || math.IsInf(min(a, x), 1):
		return undefinedTail()
	case a == 0 || math.IsInf(x, 1):
		return emptyTail(true)
	case x == 0 || math.IsInf(a, 1):
		return emptyTail(false)
	case x <= 1:
		return gammaSeries(a, x)
	}
	return gammaQuadrature(a, x)
}

// gammaSeries sums P = xᵃ/Γ(1+a)·(1 + a·Σ (−x)ⁿ/(n!(a+n))) (DLMF 8.7.1). Each
// factor's log shrinks with a, so 1 − P keeps its digits.
func gammaSeries(a, x float64) tail {
	var sum, sumA float64
	for n, term := 1.0, -x; n < maxTerms && math.Abs(term) > negligible; n++ {
		share := term / (a + n)
		sum, sumA = sum+a*share, sumA+share*n/(a+n)
		term *= -x / (n + 1)
	}
	logX := Log(x)
	return tail{log: a*logX - LogRising(1, a) + Log1p(sum), slopeA: logX - Digamma(1+a) + sumA/(1+sum)}
}

// gammaQuadrature integrates the density of log x, which is log-concave, away from its mode, if no fraction will do.
func gammaQuadrature(a, x float64) tail {
	logRatio, dev := deviance(a, x, x-a)
	density := tail{
		log:    Log(a)/2 - halfLog2Pi - stirlingError(a) - dev,
		slopeA: logRatio + digammaGap(a),
		upper:  x >= a,
	}
	if moderate(a) {
		return density.gammaFraction(a, x)
	}
	slope, direction := math.Abs(x-a), math.Copysign(1, x-a)
	return density.integrate(slope, x, func(s float64) (drop, changeA, changeB float64) {
		return slope*s + x*expExcess(direction*s), direction * s, 0
	})
}
