package mc

import "math"

// Distance is the Euclidean distance between each pair of the points x, as a
// matrix with rows d and columns d.Twin(). The coordinates of a point, if it has
// several, run over the dims named last.
func Distance(x any, d Dim, coordinates ...Dim) Expr {
	return with(x).over(append([]Dim{d}, coordinates...)...).do(func(_ *Model, x []Expr) Expr {
		x[0].needOwnDims("Distance", d.dim)
		gap := x[0].Sub(x[0].rename(d, d.Twin()))
		if len(coordinates) == 0 {
			return Abs(gap)
		}
		return Sqrt(Sum(Square(gap), coordinates...))
	})
}

// The kernels of Gaussian processes, as in Rasmussen and Williams (2006), chapter 4.
// Each is a covariance at distance r, with standard deviation sd and length scale rho.

// ExpQuad is the squared-exponential kernel, sd²·exp(−r²/(2·rho²)).
func ExpQuad(r, sd, rho any) Expr { return Square(sd).Mul(Exp(Square(r).Div(Square(rho).Mul(-2)))) }

// Matern12 is the exponential kernel, sd²·exp(−r/rho).
func Matern12(r, sd, rho any) Expr { return Square(sd).Mul(Exp(Div(r, rho).Neg())) }

// Matern32 is sd²·(1 + s)·exp(−s), where s = √3·r/rho.
func Matern32(r, sd, rho any) Expr {
	s := Mul(r, Div(math.Sqrt(3), rho))
	return Square(sd).Mul(s.Add(1), Exp(s.Neg()))
}

// Matern52 is sd²·(1 + s + s²/3)·exp(−s), where s = √5·r/rho.
func Matern52(r, sd, rho any) Expr {
	s := Mul(r, Div(math.Sqrt(5), rho))
	return Square(sd).Mul(s.Add(1, Square(s).Div(3)), Exp(s.Neg()))
}

// Periodic is sd²·exp(−2·sin²(π·r/period)/rho²).
func Periodic(r, sd, rho, period any) Expr {
	return ExpQuad(Sin(Mul(r, Div(math.Pi, period))).Mul(2), sd, rho)
}
