package mc

import "math"

// Flat has log density 0 everywhere. It is improper.
func Flat() Dist {
	return univariate("Flat", func([]Expr) law { return flat(reals) })
}

// HalfFlat has log density 0 for x ≥ 0. It is improper.
func HalfFlat() Dist {
	return univariate("HalfFlat", func([]Expr) law { return flat(nonNegatives) })
}

// FlatOn has log density 0 from lower to upper; an open end is math.Inf. Unlike
// Uniform it has no −log(upper − lower), which matters when the ends are parameters.
func FlatOn(lower, upper any) Dist {
	return univariate("FlatOn", func(x []Expr) law {
		l := flat(interval{lower: x[0], upper: x[1]})
		l.args = ends(x[0], x[1], false)
		return l
	}, lower, upper)
}

func flat(s interval) law {
	return law{support: s, flat: true, improper: s.lower.is(-inf) || s.upper.is(inf), logProb: func(Expr) Expr { return num(0) }}
}

// ends describes the ends of a range that may be open.
func ends(lower, upper Expr, orEqual bool) []argument {
	last := above("upper end", upper, lower, orEqual)
	if lower.is(-inf) && !upper.is(-inf) || upper.is(inf) && !lower.is(inf) {
		last = extended("upper end", upper)
	}
	return []argument{extended("lower end", lower), last}
}

// Uniform has density 1/(upper − lower) from lower to upper.
func Uniform(lower, upper any) Dist {
	return univariate("Uniform", func(x []Expr) law { return uniform(x[0], x[1]) }, lower, upper)
}

func uniform(lower, upper Expr) law {
	width := upper.Sub(lower)
	return law{
		args:    []argument{finite("lower end", lower), above("upper end", upper, lower, false).and(isFinite(upper))},
		support: interval{lower: lower, upper: upper},
		logProb: func(Expr) Expr { return Log(width).Neg() },
		logCDF:  func(x Expr) Expr { return Log(x.Sub(lower).Div(width)) },
		logCCDF: func(x Expr) Expr { return Log(upper.Sub(x).Div(width)) },
		draw:    func(r source) Expr { return lower.Add(width.Mul(r.uniform())) },
	}
}

// Beta has mean a/(a + b).
func Beta(a, b any) Dist {
	return univariate("Beta", func(x []Expr) law {
		a, b := x[0], x[1]
		return law{
			args: []argument{positive("a", a), positive("b", b)}, support: unitInterval,
			observed: func(x Expr) []requirement { return append(awayFrom(0, a)(x), awayFrom(1, b)(x)...) },
			logProb: func(x Expr) Expr {
				return weigh(a.Sub(1), Log(x)).Add(weigh(b.Sub(1), Log1p(x.Neg()))).Sub(logBeta(a, b))
			},
			logCDF:  func(x Expr) Expr { return logBetaI(a, b, x, Sub(1, x)) },
			logCCDF: func(x Expr) Expr { return logBetaI(b, a, Sub(1, x), x) },
			draw:    func(r source) Expr { return Logistic(r.logitBeta(a, b)) },
		}
	}, a, b)
}

// VonMises is an angle with direction mu and concentration kappa. Its density
// is periodic, and a parameter with this prior lies between −π and π.
func VonMises(mu, kappa any) Dist {
	return univariate("VonMises", func(x []Expr) law {
		mu, kappa := x[0], x[1]
		return law{
			args: []argument{finite("mu", mu), nonNegative("kappa", kappa)}, support: circle{reals},
			logProb: func(x Expr) Expr { return kappa.Mul(Cos(x.Sub(mu))).Sub(logI0(kappa), math.Log(2*math.Pi)) },
			draw: func(r source) Expr {
				angle := mu.Add(drawVonMises(r, kappa))
				return atan2(Sin(angle), Cos(angle))
			},
		}
	}, mu, kappa)
}

// drawVonMises rejects draws from a wrapped Cauchy (Best and Fisher 1979). Each
// is accepted with probability over 0.65, so all 64 fail with probability under 1e-29.
func drawVonMises(r source, kappa Expr) Expr {
	tau := Sqrt(Square(kappa).Mul(4).Add(1)).Add(1)
	rho := kappa.Mul(2).Div(tau.Add(Sqrt(tau.Mul(2))))
	attempts := r.repeats(64)
	r = r.with(attempts)
	half := r.uniform().Sub(0.5).Mul(math.Pi)
	angle := atan2(Sub(1, rho).Mul(Sin(half)), rho.Add(1).Mul(Cos(half))).Mul(2)
	c := tau.Add(Sqrt(tau.Mul(2))).Div(4).Mul(Square(rho).Add(1)).Sub(kappa.Mul(Cos(angle)))
	accepted := Le(r.uniform(), c.Mul(Exp(Sub(1, c))))
	return total(Where(And(accepted, Not(runningSum(accepted, attempts))), angle, 0), attempts)
}
