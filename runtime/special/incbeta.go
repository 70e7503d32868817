package special

import "math"

// LogBetaI returns the log of the regularised incomplete beta function: the
// mass of Beta(a, b) up to x, for a, b ≥ 0. The caller passes y = 1 − x, and
// only the smaller of the two needs all its digits; the upper tail is
// LogBetaI(b, a, y, x). An a of 0 puts all mass below any x, and a b of 0
// above. The slopes are 0 wherever an argument is 0 or Inf.
func LogBetaI(a, b, x, y float64) float64 { return lowerBetaTail(a, b, x, y).log }

// LogBetaISlopeA returns the partial of LogBetaI in a.
func LogBetaISlopeA(a, b, x, y float64) float64 { return lowerBetaTail(a, b, x, y).slopeA }

// LogBetaISlopeB returns the partial of LogBetaI in b.
func LogBetaISlopeB(a, b, x, y float64) float64 { return lowerBetaTail(a, b, x, y).slopeB }

func lowerBetaTail(a, b, x, y float64) tail {
	const slack = 1e-9 // far more than rounding puts between x + y and 1
	switch {
	case !(min(a, b, x, y) >= 0 && math.Abs(x+y-1) < slack) || a+b == 0 || math.IsInf(min(a, b), 1):
		return undefinedTail()
	case x <= y:
		return betaTail(a, b, x).side(false)
	}
	t := betaTail(b, a, y).side(true)
	return tail{log: t.log, slopeA: t.slopeB, slopeB: t.slopeA}
}

// betaTail returns a tail whose log has enough digits to give the other, for x ≤ ½.
func betaTail(a, b, x float64) tail {
	switch {
	case a == 0:
		return emptyTail(true)
	case b == 0 || x == 0 || math.IsInf(a, 1):
		return emptyTail(false)
	case math.IsInf(b, 1):
		return emptyTail(true)
	case b*x <= 1:
		return betaSeries(a, b, x)
	}
	return betaQuadrature(a, b, x)
}

// betaSeries sums I = xᵃ/(a·B(a, b))·(1 + a·Σ (1−b)ₙ·xⁿ/(n!(a+n))) (DLMF 8.17.7).
// Each factor's log shrinks with a, so 1 − I keeps its digits.
func betaSeries(a, b, x float64) tail {
	var sum, sumA, sumB float64
	term, termB := (1-b)*x, -x
	for n := 1.0; n < maxTerms && max(math.Abs(term), math.Abs(termB)/x) > negligible; n++ {
		share := a / (a + n)
		sum, sumA, sumB = sum+share*term, sumA+term*n/(a+n)/(a+n), sumB+share*termB
		step := x / (n + 1)
		term, termB = term*((n+1-b)*step), termB*((n+1-b)*step)-term*step
	}
	var logScale float64
	if a < 1 {
		logScale = LogRising(b, a) - LogRising(1, a)
	} else {
		logScale = -Log(a) - LogBeta(a, b)
	}
	logX := Log(x)
	return tail{
		log:    a*logX + logScale + Log1p(sum),
		slopeA: logX + Digamma(a+b) - Digamma(a+1) + sumA/(1+sum),
		slopeB: DigammaDiff(b, a) + sumB/(1+sum),
	}
}

// betaQuadrature integrates the density of logit x, which is log-concave, away from its mode, if no fraction will do.
func betaQuadrature(a, b, x float64) tail {
	y, total := 1-x, a+b
	lost := min(a, b) - (total - max(a, b)) // by rounding the total
	excess := math.FMA(total, x, -a) + lost*x
	logRatioA, devA := deviance(a, total*x, excess)
	logRatioB, devB := deviance(b, total*y, -excess)
	density := tail{
		log: (Log(a)+Log(b/total))/2 - halfLog2Pi - devA - devB -
			(stirlingError(a) + stirlingError(b) - stirlingError(total)),
		slopeA: logRatioA + (digammaGap(a) - digammaGap(total)),
		slopeB: logRatioB + (digammaGap(b) - digammaGap(total)),
		upper:  excess >= 0,
	}
	if moderate(a) && moderate(b) {
		return density.betaFraction(a, b, x, y)
	}
	slope, direction := math.Abs(excess), math.Copysign(1, excess)
	return density.integrate(slope, total*x*y, func(s float64) (drop, changeA, changeB float64) {
		// A step d in logit x changes log y by −log(y + x·eᵈ) = −x·d − bend.
		d := direction * s
		bend := Log1p(x*expExcess(y*d) + y*expExcess(-x*d))
		return slope*s + total*bend, y*d - bend, -x*d - bend
	})
}
