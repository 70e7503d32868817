package mc

import "github.com/mcgen-dev/mcgen/ir"

// Categorical is position k, from 0, with probability p[k].
func Categorical(p any) Dist {
	return newDist("Categorical", []any{p}, func(at site, x []Expr) law {
		d := at.eventDim("Categorical", true, x[0])
		return categorical(Log(x[0]), d, within("p", x[0], simplex{d}, d))
	})
}

// CategoricalLogit is Categorical(softmax(eta)).
func CategoricalLogit(eta any) Dist {
	return newDist("CategoricalLogit", []any{eta}, func(at site, x []Expr) law {
		d := at.eventDim("CategoricalLogit", true, x[0])
		eta := Broadcast(x[0], d)
		return categorical(eta.Sub(LogSumExp(eta, d)), d, extended("eta", eta).along(d))
	})
}

func categorical(logP Expr, d Dim, a argument) law {
	d.needSome()
	logP = Broadcast(logP, d)
	return law{
		args: []argument{a}, support: countsTo(d.Size().Sub(1)), into: d,
		logProb: func(k Expr) Expr { return logP.gather(d, Where(d.holds(k), k, 0)) },
		logCDF:  func(k Expr) Expr { return LogSumExp(Where(Le(d.Pos(), k), logP, -inf), d) },
		logCCDF: func(k Expr) Expr { return LogSumExp(Where(Gt(d.Pos(), k), logP, -inf), d) },
		draw:    func(r source) Expr { return r.category(Exp(logP), d) },
	}
}

// OrderedLogistic is a grade from 0 to the number of cuts, with P(X ≤ k) = logistic(cuts[k] − eta).
func OrderedLogistic(eta, cuts any) Dist {
	return newDist("OrderedLogistic", []any{eta, cuts}, func(at site, x []Expr) law {
		d := at.eventDim("OrderedLogistic", true, x[1])
		eta, cuts := x[0], Broadcast(x[1], d)
		logBelow := func(k Expr) Expr { return Softplus(eta.Sub(cuts.PickOr(d, k, inf))).Neg() }
		logAbove := func(k Expr) Expr { return Softplus(cuts.PickOr(d, k, -inf).Sub(eta)).Neg() }
		return law{
			args: []argument{finite("eta", eta), within("cuts", cuts, increasing{reals, d}, d)}, support: countsTo(d.Size()),
			// logistic(b) − logistic(a) = logistic(b)·logistic(−a)·(1 − e^(a−b))
			logProb: func(k Expr) Expr {
				return logBelow(k).Add(logAbove(k.Sub(1)), log1mExp(previous(cuts, d, -inf).Sub(cuts)).PickOr(d, k, 0))
			},
			logCDF: logBelow, logCCDF: logAbove,
			draw: func(r source) Expr { return total(Lt(cuts, eta.Add(Logit(r.uniform()))), d) },
		}
	})
}

// OrderedProbit is a grade from 0 to the number of cuts, with P(X ≤ k) = Φ(cuts[k] − eta).
func OrderedProbit(eta, cuts any) Dist {
	return newDist("OrderedProbit", []any{eta, cuts}, func(at site, x []Expr) law {
		d := at.eventDim("OrderedProbit", true, x[1])
		eta, cuts := x[0], Broadcast(x[1], d)
		upper := func(k Expr) Expr { return cuts.PickOr(d, k, inf).Sub(eta) }
		lower := func(k Expr) Expr { return cuts.PickOr(d, k.Sub(1), -inf).Sub(eta) }
		return law{
			args: []argument{finite("eta", eta), within("cuts", cuts, increasing{reals, d}, d)}, support: countsTo(d.Size()),
			// Φ(b) − Φ(a) = Φ(−a) − Φ(−b), and the pair that lies lower keeps its digits.
			logProb: func(k Expr) Expr {
				a, b := lower(k), upper(k)
				return logDiffExp(logPhi(Min(b, a.Neg())), logPhi(Min(a, b.Neg())))
			},
			logCDF:  func(k Expr) Expr { return logPhi(upper(k)) },
			logCCDF: func(k Expr) Expr { return logPhi(lower(k.Add(1)).Neg()) },
			draw:    func(r source) Expr { return total(Lt(cuts, eta.Add(r.normal())), d) },
		}
	})
}

// Multinomial shares n trials among the positions of a dim, with probabilities p.
func Multinomial(n, p any) Dist {
	return newDist("Multinomial", []any{n, p}, func(at site, x []Expr) law {
		d := at.countsDim("Multinomial", x[0], x[1])
		n, p := x[0], Broadcast(x[1], d)
		n.needNoDim("the n of Multinomial", d)
		return law{
			args: []argument{trials("n", n), within("p", p, simplex{d}, d)}, support: partition{counts, d, n}, event: []Dim{d},
			logProb: func(k Expr) Expr { return total(weigh(k, Log(p)).Sub(logFactorial(k)), d).Add(logFactorial(n)) },
			draw:    func(r source) Expr { return r.multinomial(n, p, d) },
		}
	})
}

// countsDim is the event dim of counts that add up to n. It cannot be one that n varies over.
func (at site) countsDim(name string, n, shares Expr) Dim {
	if rest := shares.ownDims().Without(n.dims...); len(rest) > 0 {
		shares.dims = rest
	}
	if rest := at.dims.Without(n.dims...); len(rest) > 0 {
		at.dims = rest
	}
	return at.eventDim(name, false, shares)
}

// multinomial gives each position a binomial share of the trials that are left.
func (r source) multinomial(n, p Expr, d Dim) Expr {
	share := Min(apply(ir.WeighDiv, p, remainingSum(p, d)), 1)
	left := scan(ir.Scan, d, []any{n.spread(r.model, r.without(d).dims...)}, func(left []Expr) []Expr {
		return []Expr{left[0].Sub(r.binomial(left[0], share))}
	})[0]
	return left.Sub(left.PickOr(d, d.Pos().Add(1), 0))
}

// DirichletMultinomial is Multinomial(n, p) for p ~ Dirichlet(alpha).
func DirichletMultinomial(n, alpha any) Dist {
	return newDist("DirichletMultinomial", []any{n, alpha}, func(at site, x []Expr) law {
		n, alpha, d := x[0], x[1], at.countsDim("DirichletMultinomial", x[0], x[1])
		n.needNoDim("the n of DirichletMultinomial", d)
		return law{
			args: []argument{trials("n", n), positive("alpha", alpha)}, support: partition{counts, d, n}, event: []Dim{d},
			logProb: func(k Expr) Expr {
				return total(logRising(alpha, k).Sub(logFactorial(k)), d).Add(logFactorial(n)).Sub(logRising(total(alpha, d), n))
			},
			draw: func(r source) Expr { return r.multinomial(n, Softmax(r.logGamma(alpha), d), d) },
		}
	})
}

// Dirichlet is a vector that adds up to 1, with mean alpha/Σalpha. Its density is that of all elements but the last.
func Dirichlet(alpha any) Dist {
	return newDist("Dirichlet", []any{alpha}, func(at site, x []Expr) law {
		d, alpha := at.eventDim("Dirichlet", false, x[0]), x[0]
		return law{
			args: []argument{positive("alpha", alpha)}, support: simplex{d}, event: []Dim{d}, observed: awayFrom(0, alpha),
			logProb: func(x Expr) Expr {
				return total(weigh(alpha.Sub(1), Log(x)).Sub(LogGamma(alpha)), d).Add(LogGamma(total(alpha, d)))
			},
			draw: func(r source) Expr { return Softmax(r.logGamma(alpha), d) },
		}
	})
}

// Softmax is eˣ scaled to add up to 1 along d.
func Softmax(x any, d Dim) Expr { return Exp(Sub(x, LogSumExp(x, d))) }

// needNoDim fails if x, which must be one number for a whole vector, varies along it.
func (x Expr) needNoDim(role string, dims ...Dim) {
	if along := x.sound().dims.Shared(axesOf(dims)...); len(along) > 0 {
		fail("%s cannot vary over %s, but %s does", role, along, x).try("give one value for the whole of %s", along)
	}
}
