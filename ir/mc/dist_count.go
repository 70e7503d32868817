package mc

import "github.com/mcgen-dev/mcgen/ir"

// Poisson has mean lambda.
func Poisson(lambda any) Dist {
	return univariate("Poisson", func(x []Expr) law { return poisson(x[0], Log(x[0]), nonNegative("lambda", x[0])) }, lambda)
}

// PoissonLog is Poisson(exp(eta)).
func PoissonLog(eta any) Dist {
	return univariate("PoissonLog", func(x []Expr) law { return poisson(Exp(x[0]), x[0], extended("eta", x[0])) }, eta)
}

func poisson(mean, logMean Expr, a argument) law {
	return law{
		args: []argument{a}, support: counts,
		logProb: func(k Expr) Expr { return weigh(k, logMean).Sub(mean, logFactorial(k)) },
		logCDF:  func(k Expr) Expr { return apply(ir.LogGammaQ, k.Add(1), mean) },
		logCCDF: func(k Expr) Expr { return apply(ir.LogGammaP, k.Add(1), mean) },
		draw:    func(r source) Expr { return r.poisson(mean) },
	}
}

// NegBinomial has mean mu and variance mu + mu²/phi.
func NegBinomial(mu, phi any) Dist {
	return univariate("NegBinomial", func(x []Expr) law {
		mu, phi := x[0], x[1]
		if mu.node != nil && mu.node.Op == ir.Exp {
			return negBinomialLog(mu.model.expr(mu.node.Args[0], mu), phi)
		}
		return negBinomial(mu, phi, Log(mu).Sub(Log(phi)), Log1p(mu.Div(phi)), nonNegative("mu", mu))
	}, mu, phi)
}

// NegBinomialLog is NegBinomial(exp(eta), phi), accurate at any eta.
func NegBinomialLog(eta, phi any) Dist {
	return univariate("NegBinomialLog", func(x []Expr) law { return negBinomialLog(x[0], x[1]) }, eta, phi)
}

func negBinomialLog(eta, phi Expr) law {
	logRatio := eta.Sub(Log(phi))
	return negBinomial(Exp(eta), phi, logRatio, Softplus(logRatio), extended("eta", eta))
}

// negBinomial takes log(mu/phi) and log(1 + mu/phi) in whichever form is stable.
func negBinomial(mu, phi, logRatio, log1pRatio Expr, mean argument) law {
	p, q := Logistic(logRatio.Neg()), Logistic(logRatio)
	return law{
		args: []argument{mean, positive("phi", phi)}, support: counts,
		logProb: func(k Expr) Expr {
			return weigh(k, logRatio).Sub(k.Add(phi).Mul(log1pRatio)).Add(logRising(phi, k)).Sub(logFactorial(k))
		},
		logCDF:  func(k Expr) Expr { return logBetaI(phi, k.Add(1), p, q) },
		logCCDF: func(k Expr) Expr { return logBetaI(k.Add(1), phi, q, p) },
		draw:    func(r source) Expr { return r.poisson(mu.Mul(Exp(r.logGamma(phi))).Div(phi)) },
	}
}

// Geometric counts the failures before the first success of probability p.
func Geometric(p any) Dist {
	return univariate("Geometric", func(x []Expr) law {
		p := x[0]
		logMiss := Log1p(p.Neg())
		logProb := func(k Expr) Expr { return apply(ir.LogGeometric, k, p) }
		if p.node != nil && p.node.Op == ir.Logistic {
			eta := p.model.expr(p.node.Args[0], p)
			logMiss = Softplus(eta).Neg()
			logProb = func(k Expr) Expr { return weigh(k, logMiss).Sub(Softplus(eta.Neg())) }
		}
		return law{
			args: []argument{arg("p", p, And(Gt(p, 0), Le(p, 1)), "be above 0 and at most 1")}, support: counts,
			logProb: logProb,
			logCDF:  func(k Expr) Expr { return log1mExp(k.Add(1).Mul(logMiss)) },
			logCCDF: func(k Expr) Expr { return k.Add(1).Mul(logMiss) },
			draw:    func(r source) Expr { return Floor(Log(r.uniform()).Div(logMiss)) },
		}
	}, p)
}

// DiscreteUniform gives the same mass to each integer from lower to upper, both included.
func DiscreteUniform(lower, upper any) Dist {
	return univariate("DiscreteUniform", func(x []Expr) law {
		lower, upper := x[0], x[1]
		first, last := finite("lower end", lower), above("upper end", upper, lower, true).and(isFinite(upper))
		first.count, last.count = true, true
		size := upper.Sub(lower).Add(1)
		return law{
			args: []argument{first, last}, support: interval{lower: lower, upper: upper, integer: true},
			logProb: func(Expr) Expr { return Log(size).Neg() },
			logCDF:  func(k Expr) Expr { return Log(k.Sub(lower).Add(1).Div(size)) },
			logCCDF: func(k Expr) Expr { return Log(upper.Sub(k).Div(size)) },
			draw:    func(r source) Expr { return lower.Add(Floor(size.Mul(r.uniform()))) },
		}
	}, lower, upper)
}
