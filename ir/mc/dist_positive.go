package mc

import "github.com/mcgen-dev/mcgen/ir"

// Exponential has density rate·exp(−rate·x) for x ≥ 0, so its mean is 1/rate.
func Exponential(rate any) Dist {
	return univariate("Exponential", func(x []Expr) law {
		rate := x[0]
		return law{
			args: []argument{positive("rate", rate)}, support: nonNegatives,
			logProb: func(x Expr) Expr { return Log(rate).Sub(rate.Mul(x)) },
			logCDF:  func(x Expr) Expr { return log1mExp(rate.Mul(x).Neg()) },
			logCCDF: func(x Expr) Expr { return rate.Mul(x).Neg() },
			draw:    func(r source) Expr { return r.exponential().Div(rate) },
		}
	}, rate)
}

func gamma(shape, rate Expr, args ...argument) law {
	return law{
		args: args, support: nonNegatives, observed: awayFrom(0, shape),
		logProb: func(x Expr) Expr {
			return weigh(shape.Sub(1), Log(x)).Sub(rate.Mul(x)).Add(logGammaNormaliser(shape, rate))
		},
		logCDF:  func(x Expr) Expr { return apply(ir.LogGammaP, shape, rate.Mul(x)) },
		logCCDF: func(x Expr) Expr { return apply(ir.LogGammaQ, shape, rate.Mul(x)) },
		draw:    func(r source) Expr { return Exp(r.logGamma(shape)).Div(rate) },
	}
}

// logGammaNormaliser is log(rate^a/Γ(a)). At a large shape a, Stirling's series
// stands in for a·log a − a − log Γ(a), whose terms cancel.
func logGammaNormaliser(a, rate Expr) Expr {
	gap := Where(Lt(a, 1e4), a.Mul(Log(a).Sub(1)).Sub(LogGamma(a)), Log(a).Div(2).Sub(logSqrt2Pi, Div(1.0/12, a)))
	return a.Mul(Log(rate.Div(a)).Add(1)).Add(gap)
}

// awayFrom refuses an observation at the end of a support, where the density
// is 0 or infinite unless the shape is exactly 1.
func awayFrom(end float64, shape Expr) func(x Expr) []requirement {
	return func(x Expr) []requirement {
		holds := Ne(x, end)
		if shape.static() {
			holds = Or(holds, Eq(shape, 1))
		}
		return []requirement{{holds: holds, value: x, want: "not be {}, where the density is zero or infinite", bounds: []Expr{num(end)}}}
	}
}

// Gamma has mean shape/rate.
func Gamma(shape, rate any) Dist {
	return univariate("Gamma", func(x []Expr) law { return gamma(x[0], x[1], positive("shape", x[0]), positive("rate", x[1])) }, shape, rate)
}

// ChiSquared has nu degrees of freedom.
func ChiSquared(nu any) Dist {
	return univariate("ChiSquared", func(x []Expr) law { return gamma(x[0].Div(2), num(0.5), positive("nu", x[0])) }, nu)
}

// InvGamma is 1/x for x ~ Gamma(shape, rate = scale).
func InvGamma(shape, scale any) Dist {
	return univariate("InvGamma", func(x []Expr) law {
		shape, scale := x[0], x[1]
		return law{
			args: []argument{positive("shape", shape), positive("scale", scale)}, support: positives,
			logProb: func(x Expr) Expr {
				return logGammaNormaliser(shape, scale).Sub(shape.Add(1).Mul(Log(x)), scale.Div(x))
			},
			logCDF:  func(x Expr) Expr { return apply(ir.LogGammaQ, shape, scale.Div(x)) },
			logCCDF: func(x Expr) Expr { return apply(ir.LogGammaP, shape, scale.Div(x)) },
			draw:    func(r source) Expr { return scale.Mul(Exp(r.logGamma(shape).Neg())) },
		}
	}, shape, scale)
}

// Weibull has P(X > x) = exp(−(x/scale)^shape).
func Weibull(shape, scale any) Dist {
	return univariate("Weibull", func(x []Expr) law {
		shape, scale := x[0], x[1]
		logRatio := func(x Expr) Expr { return Log(x).Sub(Log(scale)) }
		// At x = 0 a power keeps the slope that the logarithm would lose; data needs no slope.
		hazard := func(x Expr) Expr {
			if x.static() {
				return Exp(shape.Mul(logRatio(x)))
			}
			return Pow(x.Div(scale), shape)
		}
		return law{
			args: []argument{positive("shape", shape), positive("scale", scale)}, support: nonNegatives, observed: awayFrom(0, shape),
			logProb: func(x Expr) Expr {
				return weigh(shape.Sub(1), logRatio(x)).Sub(hazard(x)).Add(Log(shape)).Sub(Log(scale))
			},
			logCDF:  func(x Expr) Expr { return logFailure(shape.Mul(logRatio(x))) },
			logCCDF: func(x Expr) Expr { return hazard(x).Neg() },
			draw:    func(r source) Expr { return scale.Mul(Pow(r.exponential(), Div(1, shape))) },
		}
	}, shape, scale)
}

// Pareto has P(X > x) = (xmin/x)^alpha for x ≥ xmin.
func Pareto(xmin, alpha any) Dist {
	return univariate("Pareto", func(x []Expr) law {
		xmin, alpha := x[0], x[1]
		logSurvival := func(x Expr) Expr { return alpha.Mul(Log(xmin).Sub(Log(x))) }
		return law{
			args: []argument{positive("xmin", xmin), positive("alpha", alpha)}, support: interval{lower: xmin, upper: num(inf)},
			logProb: func(x Expr) Expr { return logSurvival(x).Add(Log(alpha)).Sub(Log(x)) },
			logCDF:  func(x Expr) Expr { return log1mExp(logSurvival(x)) },
			logCCDF: logSurvival,
			draw:    func(r source) Expr { return xmin.Mul(Exp(r.exponential().Div(alpha))) },
		}
	}, xmin, alpha)
}
