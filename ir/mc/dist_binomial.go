package mc

import "github.com/mcgen-dev/mcgen/ir"

// Bernoulli is 1 with probability p, else 0.
func Bernoulli(p any) Dist {
	return univariate("Bernoulli", func(x []Expr) law { return binomial(num(1), x[0]) }, p)
}

// BernoulliLogit is Bernoulli(logistic(eta)), accurate at any eta.
func BernoulliLogit(eta any) Dist {
	return univariate("BernoulliLogit", func(x []Expr) law { return binomialLogit(num(1), x[0]) }, eta)
}

// Binomial counts the successes in n trials of probability p.
func Binomial(n, p any) Dist {
	return univariate("Binomial", func(x []Expr) law { return binomial(x[0], x[1]) }, n, p)
}

// BinomialLogit is Binomial(n, logistic(eta)), accurate at any eta.
func BinomialLogit(n, eta any) Dist {
	return univariate("BinomialLogit", func(x []Expr) law { return binomialLogit(x[0], x[1]) }, n, eta)
}

func binomial(n, p Expr) law {
	if p.node != nil && p.node.Op == ir.Logistic {
		return binomialLogit(n, p.model.expr(p.node.Args[0], p))
	}
	if p.node != nil && p.node.Op == ir.Exp && p.node.Args[0].Op == ir.LogPhi {
		return binomialProbit(n, p.model.expr(p.node.Args[0].Args[0], p))
	}
	l := successes(n, p, Sub(1, p), probability("p", p))
	l.logProb = func(k Expr) Expr { return weigh(k, Log(p)).Add(weigh(n.Sub(k), Log1p(p.Neg())), logChoose(n, k)) }
	return l
}

// binomialLogit scores the rarer outcome's count against its own logit, so that nothing large cancels.
func binomialLogit(n, eta Expr) law {
	l := successes(n, Logistic(eta), Logistic(eta.Neg()), extended("eta", eta))
	l.logProb = func(k Expr) Expr {
		if n.is(1) {
			return Softplus(Sub(1, Mul(2, k)).Mul(eta)).Neg()
		}
		logit := Where(Gt(Mul(2, k), n), -1, 1).Mul(eta)
		return weigh(Min(k, n.Sub(k)), logit).Sub(weigh(n, Softplus(logit))).Add(logChoose(n, k))
	}
	return l
}

// binomialProbit scores each outcome by its own tail, since 1 − Φ(eta) is 0 from eta = 9 on.
func binomialProbit(n, eta Expr) law {
	l := successes(n, Phi(eta), Phi(eta.Neg()), extended("eta", eta))
	l.logProb = func(k Expr) Expr {
		if n.is(1) {
			return logPhi(Mul(2, k).Sub(1).Mul(eta))
		}
		return weigh(k, logPhi(eta)).Add(weigh(n.Sub(k), logPhi(eta.Neg())), logChoose(n, k))
	}
	return l
}

// successes is a binomial law, less its mass. The probability of failure is q.
func successes(n, p, q Expr, chance argument) law {
	return law{
		args: []argument{trials("n", n), chance}, support: countsTo(n),
		logCDF:  func(k Expr) Expr { return logBetaI(n.Sub(k), k.Add(1), q, p) },
		logCCDF: func(k Expr) Expr { return logBetaI(k.Add(1), n.Sub(k), p, q) },
		draw:    func(r source) Expr { return r.binomial(n, p) },
	}
}

func logChoose(n, k Expr) Expr {
	if n.is(1) {
		return num(0)
	}
	return Log1p(n).Neg().Sub(logBeta(n.Sub(k).Add(1), k.Add(1)))
}

// BetaBinomial is Binomial(n, p) for p ~ Beta(a, b).
func BetaBinomial(n, a, b any) Dist {
	return newDist("BetaBinomial", []any{n, a, b}, func(at site, x []Expr) law {
		n, a, b := x[0], x[1], x[2]
		l := law{
			args: []argument{trials("n", n), positive("a", a), positive("b", b)}, support: countsTo(n),
			logProb: func(k Expr) Expr {
				return logRising(a, k).Add(logRising(b, n.Sub(k))).Sub(logRising(a.Add(b), n)).Add(logChoose(n, k))
			},
			draw: func(r source) Expr { return r.binomial(n, Logistic(r.logitBeta(a, b))) },
		}
		if n.sound().static() { // the tails are added up, at a cost of the largest n for each value
			between := func(lower, upper Expr) Expr {
				return at.logSum("count", Max(MaxOver(n), 0).Add(1), func(k Expr) Expr {
					return Where(And(Gt(k, lower), Le(k, upper)), l.logProb(Min(k, n)), -inf)
				})
			}
			l.logCDF = func(k Expr) Expr { return between(num(-1), k) }
			l.logCCDF = func(k Expr) Expr { return between(k, n) }
		}
		return l
	})
}
