package mc

// AR1 is a stationary autoregression about mu: x[t] − mu is phi times
// x[t−1] − mu, plus a Normal(0, sigma) shock. The first has scale sigma/√(1 − phi²).
func AR1(mu, phi, sigma any) Dist {
	return newDist("AR1", []any{mu, phi, sigma}, func(at site, x []Expr) law {
		mu, phi, sigma, d := x[0], x[1], x[2], at.eventDim("AR1", false, Expr{})
		phi.needNoDim("the phi of AR1", d)
		widening := Exp(Eq(d.Pos(), 0).Mul(Log1p(Square(phi).Neg()).Div(-2)))
		return normalSeries(mu, phi, sigma.Mul(widening), d,
			finite("mu", mu), arg("phi", phi, Lt(Abs(phi), 1), "lie strictly between -1 and 1"), positive("sigma", sigma))
	})
}

// RandomWalk starts at a Normal(mu, sd) and takes Normal(0, sigma) steps. A mu
// that varies along the walk is the mean at each position, and so gives it a drift.
func RandomWalk(mu, sd, sigma any) Dist {
	return newDist("RandomWalk", []any{mu, sd, sigma}, func(at site, x []Expr) law {
		mu, sd, sigma, d := x[0], x[1], x[2], at.eventDim("RandomWalk", false, Expr{})
		sd.needNoDim("the sd of RandomWalk", d)
		return normalSeries(mu, num(1), Where(Eq(d.Pos(), 0), sd, sigma), d, finite("mu", mu), positive("sd", sd), positive("sigma", sigma))
	})
}

// normalSeries is the law of x[t] = mu[t] + phi·(x[t−1] − mu[t−1]) + scale[t]·z[t], whose first element has no lag.
func normalSeries(mu, phi, scale Expr, d Dim, args ...argument) law {
	pull := func(shock Expr) Expr {
		none := Add(0).spread(d.model, shock.Mul(phi).sound().dims.Without(d.dim)...)
		return Scan(d, none, func(pull Expr) Expr { return phi.Mul(pull.Add(shock)) })
	}
	f := &family{
		location: mu, scale: scale, standard: standardNormal().logProb, inTurn: &serial{scale, pull},
		colour: func(z Expr) Expr { return mu.Add(pull(scale.Mul(z)), scale.Mul(z)) },
		whiten: func(x Expr) Expr { return x.Sub(mu, phi.Mul(previous(x.Sub(mu), d, 0))).Div(scale) },
	}
	return law{
		args: args, support: reals, event: []Dim{d}, family: f,
		logProb: func(x Expr) Expr { return total(f.standard(f.whiten(x)).Sub(Log(scale)), d) },
		draw:    func(r source) Expr { return f.colour(r.normal()) },
	}
}
