package mc

import "math"

// MvNormal has mean mu and covariance sigma, whose rows are the event dim and columns its twin.
func MvNormal(mu, sigma any) Dist {
	return newDist("MvNormal", []any{mu, sigma}, func(at site, x []Expr) law {
		d := at.eventDim("MvNormal", false, x[0], x[1])
		l, matrix := covariance("Sigma", x[1], d)
		return mvNormal(x[0], l, d, matrix)
	})
}

// MvNormalCholesky is MvNormal with covariance L·Lᵀ, for a lower-triangular l.
func MvNormalCholesky(mu, l any) Dist {
	return newDist("MvNormalCholesky", []any{mu, l}, func(at site, x []Expr) law {
		d := at.eventDim("MvNormalCholesky", false, x[0], x[1])
		x[1].needMatrix("L", d)
		return mvNormal(x[0], x[1], d, within("L", x[1], lowerFactors{d}, d, d.Twin()))
	})
}

// covariance returns the Cholesky factor of a matrix argument, and describes the argument.
func covariance(name string, sigma Expr, d Dim) (l Expr, a argument) {
	sigma.needMatrix(name, d)
	return factor(sigma, d), within(name, sigma, covariances{d}, d, d.Twin())
}

func (x Expr) needMatrix(name string, d Dim) {
	if !x.dims.Has(d.dim) || !x.dims.Has(d.Twin().dim) {
		fail("%s must be a matrix over %s and its Twin(), but %s", name, d, x.shape()).see(x.declared(), "%q is declared here", x.String()).
			try("declare it over both; for a diagonal matrix, multiply it by mc.Identity(dim)")
	}
}

func mvNormal(mu, l Expr, d Dim, matrix argument) law {
	f := &family{
		location: mu, scale: Sqrt(total(Square(l), d.Twin())), standard: standardNormal().logProb,
		colour: func(z Expr) Expr { return mu.Add(timesVector(l, z, d)) },
		whiten: func(x Expr) Expr { return solveLower(l, x.Sub(mu), d) },
		inTurn: &serial{scale: l.rename(d.Twin(), d), pull: func(deviation Expr) Expr {
			// Each element in turn adds its column of l to what is in store for all the later ones.
			later := d.spare(l, deviation)
			share := l.Div(l.rename(d.Twin(), d).rename(d, d.Twin())).rename(d, later).rename(d.Twin(), d)
			return runningSum(share.Mul(deviation), d).rename(later, d)
		}},
	}
	return law{
		args: []argument{finite("mu", mu), matrix}, support: reals, event: []Dim{d}, family: f,
		logProb: func(x Expr) Expr { return total(f.standard(f.whiten(x)), d).Sub(logDiagonal(l, d)) },
		draw:    func(r source) Expr { return f.colour(r.normal()) },
	}
}

// MvStudentT has nu degrees of freedom, location mu and scale matrix sigma.
func MvStudentT(nu, mu, sigma any) Dist {
	return newDist("MvStudentT", []any{nu, mu, sigma}, func(at site, x []Expr) law {
		nu, mu, d := x[0], x[1], at.eventDim("MvStudentT", false, x[1], x[2])
		nu.needNoDim("the nu of MvStudentT", d)
		l, matrix := covariance("Sigma", x[2], d)
		halfSize := d.Size().Div(2)
		return law{
			args: []argument{positive("nu", nu), finite("mu", mu), matrix}, support: reals, event: []Dim{d},
			logProb: func(x Expr) Expr {
				distance := total(Square(solveLower(l, x.Sub(mu), d)), d)
				return logRising(nu.Div(2), halfSize).
					Sub(halfSize.Mul(Log(nu.Mul(math.Pi))), logDiagonal(l, d), nu.Div(2).Add(halfSize).Mul(Log1p(distance.Div(nu))))
			},
			draw: func(r source) Expr {
				return mu.Add(timesVector(l, r.normal(), d).Div(Sqrt(r.without(d).chiSquaredRatio(nu))))
			},
		}
	})
}

// ZeroSumNormal is a Normal(0, sd) vector given that it adds up to 0. Its
// density is that of the K − 1 dimensions in which it is free.
func ZeroSumNormal(sd any) Dist {
	return newDist("ZeroSumNormal", []any{sd}, func(at site, x []Expr) law {
		sd, d := x[0], at.eventDim("ZeroSumNormal", false, Expr{})
		sd.needNoDim("the sd of ZeroSumNormal", d)
		return law{
			args: []argument{positive("sd", sd)}, support: zeroSum{d}, event: []Dim{d},
			family: shiftedAndScaled(num(0), sd, standardNormal().logProb),
			logProb: func(x Expr) Expr {
				return total(Square(x.Div(sd)), d).Mul(-0.5).Sub(d.Size().Sub(1).Mul(Log(sd).Add(logSqrt2Pi)))
			},
			draw: func(r source) Expr {
				z := r.normal()
				return sd.Mul(z.Sub(Mean(z, d)))
			},
		}
	})
}

// LKJCholesky is the Cholesky factor of a correlation matrix whose density is
// proportional to its determinant to the power eta − 1. Declare it over a dim and its twin.
func LKJCholesky(eta any) Dist {
	return newDist("LKJCholesky", []any{eta}, func(at site, x []Expr) law {
		eta, d := x[0], at.eventDim("LKJCholesky", false, Expr{}, Expr{dims: at.dims})
		eta.needNoDim("the eta of LKJCholesky", d, d.Twin())
		row, size, s := d.Pos(), d.Size(), correlationFactors{lowerFactors{d}}
		return law{
			args: []argument{positive("eta", eta)}, support: s, event: []Dim{d, d.Twin()},
			logProb: func(l Expr) Expr {
				top := eta.Add(size.Sub(1).Div(2))
				normaliser := logRising(top.Sub(row.Div(2)), row.Div(2)).Sub(row.Mul(math.Log(math.Pi) / 2))
				power := size.Sub(row, 3).Add(eta.Mul(2))
				return total(Where(Gt(row, 0), power.Mul(Log(Diagonal(l, d))).Add(normaliser), 0), d)
			},
			// The partial correlations in column j are independent, each 2·Beta(b, b) − 1 with b = eta + (K − 2 − j)/2.
			draw: func(r source) Expr {
				b := eta.Add(Max(size.Sub(2, d.Twin().Pos()), 0).Div(2))
				l, _ := s.transform([]Dim{d, d.Twin()}).constrain(triangleOf(d, false).list(r.logitBeta(b, b).Div(2)))
				return l
			},
		}
	})
}

// Wishart is a covariance matrix with nu degrees of freedom and mean nu·s. Its density is that of the lower triangle.
func Wishart(nu, s any) Dist {
	return newDist("Wishart", []any{nu, s}, func(at site, x []Expr) law {
		d := at.eventDim("Wishart", false, Expr{}, x[1])
		onFactor := wishartFactor("Wishart", x[0], x[1], d)
		l := onFactor
		l.support = covariances{d}
		l.logProb = func(x Expr) Expr { return onFactor.logProb(factor(x, d)).Sub(logSquaringJacobian(factor(x, d), d)) }
		l.draw = func(r source) Expr { return timesTranspose(onFactor.draw(r), d) }
		return l
	})
}

// WishartCholesky is the lower Cholesky factor of a Wishart(nu, s) matrix.
func WishartCholesky(nu, s any) Dist {
	return newDist("WishartCholesky", []any{nu, s}, func(at site, x []Expr) law {
		return wishartFactor("WishartCholesky", x[0], x[1], at.eventDim("WishartCholesky", false, Expr{}, x[1]))
	})
}

// wishartFactor is Bartlett's decomposition: L = chol(s)·A, where A is lower
// triangular, with standard normals below a diagonal of χ(nu − i).
func wishartFactor(name string, nu, s Expr, d Dim) law {
	nu.needNoDim("the nu of "+name, d, d.Twin())
	scale, matrix := covariance("S", s, d)
	size, freedom := d.Size(), nu.Sub(d.Pos())
	return law{
		args:    []argument{arg("nu", nu, Gt(nu, size.Sub(1)), "be above {}", size.Sub(1)).and(isFinite(nu)), matrix},
		support: lowerFactors{d}, event: []Dim{d, d.Twin()},
		logProb: func(l Expr) Expr {
			perRow := freedom.Sub(1).Mul(Log(Diagonal(l, d))).
				Sub(LogGamma(freedom.Div(2)), freedom.Div(2).Sub(1).Mul(math.Ln2), d.Pos().Mul(logSqrt2Pi))
			return total(perRow, d).Sub(total(Square(solveLower(scale, l, d)), d, d.Twin()).Div(2), nu.Mul(logDiagonal(scale, d)))
		},
		draw: func(r source) Expr {
			chi := Sqrt(r.without(d.Twin()).chiSquaredRatio(freedom).Mul(freedom))
			a := Where(Identity(d), chi, Where(Lt(d.Twin().Pos(), d.Pos()), r.normal(), 0))
			return MatMul(scale, a, d)
		},
	}
}
