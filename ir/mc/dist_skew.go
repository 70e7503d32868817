package mc

import "math"

// SkewNormal has location xi, scale omega and slant alpha: density 2·φ(z)·Φ(alpha·z)/omega.
func SkewNormal(xi, omega, alpha any) Dist {
	return newDist("SkewNormal", []any{xi, omega, alpha}, func(at site, x []Expr) law {
		alpha := x[2]
		return standard{
			args:    []argument{finite("alpha", alpha)},
			logProb: func(z Expr) Expr { return logSkewDensity(z, alpha) },
			logCDF:  func(z Expr) Expr { return logSkewCDF(at, z, alpha) },
			logCCDF: func(z Expr) Expr { return logSkewCDF(at, z.Neg(), alpha.Neg()) },
			draw:    func(r source) Expr { return alpha.Mul(Abs(r.normal())).Add(r.normal()).Div(Sqrt(Square(alpha).Add(1))) },
		}.at(finite("xi", x[0]), positive("omega", x[1]))
	})
}

func logSkewDensity(z, alpha Expr) Expr {
	return standardNormal().logProb(z).Add(logPhi(alpha.Mul(z)), math.Ln2)
}

// logSkewCDF builds each quadrant of (z, alpha) from the thin tail G = F(−|z|; |alpha|),
// by F(z; α) + F(z; −α) = 2Φ(z) and F(z; α) = 1 − F(−z; −α). G is at most Φ(−|z|), so nothing cancels.
func logSkewCDF(at site, z, alpha Expr) Expr {
	left, leansLeft := Le(z, 0), Lt(alpha, 0)
	h := Where(left, z.Neg(), z)
	thin := logThinTail(at, h, Where(leansLeft, alpha.Neg(), alpha))
	return Where(left,
		Where(leansLeft, logDiffExp(logPhi(h.Neg()).Add(math.Ln2), thin), thin),
		Where(leansLeft, log1mExp(thin), LogAddExp(Log(Erf(h.Div(math.Sqrt2))), thin)))
}

// logThinTail integrates the density of slant a ≥ 0 below −h ≤ 0, by the trapezoid
// rule in t, at a depth of exp(t − e⁻ᵗ) times the length over which the tail falls.
func logThinTail(at site, h, a Expr) Expr {
	const nodes, first, step = 60, -3.5, 0.125
	steepness := Sqrt(Square(a).Add(1))
	logLength := Log(steepness.Mul(h.Mul(steepness).Add(1))).Neg()
	return at.logSum("node", Add(nodes), func(i Expr) Expr {
		t := i.Mul(step).Add(first)
		logDepth := t.Sub(Exp(t.Neg()))
		logWeight := logDepth.Add(Softplus(t.Neg()), math.Log(step))
		return logSkewDensity(h.Add(Exp(logLength).Mul(Exp(logDepth))).Neg(), a).Add(logWeight)
	}).Add(logLength)
}
