package mc

import (
	"math"

	"github.com/mcgen-dev/mcgen/ir"
)

var logSqrt2Pi = 0.5 * math.Log(2*math.Pi)

func standardNormal() standard {
	return standard{
		logProb:    func(z Expr) Expr { return Mul(-0.5, Square(z)).Sub(logSqrt2Pi) },
		logCDF:     logPhi,
		logCentral: func(z Expr) Expr { return Log(Erf(z.Div(math.Sqrt2))) },
		draw:       source.normal,
	}.mirrored()
}

func logPhi(z Expr) Expr { return apply(ir.LogPhi, z) }

// Normal has mean mu and standard deviation sigma.
func Normal(mu, sigma any) Dist {
	return univariate("Normal", func(x []Expr) law { return standardNormal().at(finite("mu", x[0]), positive("sigma", x[1])) }, mu, sigma)
}

// HalfNormal is the size of a Normal(0, sigma).
func HalfNormal(sigma any) Dist {
	return univariate("HalfNormal", func(x []Expr) law { return standardNormal().half(positive("sigma", x[0])) }, sigma)
}

// LogNormal is eˣ for x ~ Normal(mu, sigma).
func LogNormal(mu, sigma any) Dist {
	return univariate("LogNormal", func(x []Expr) law {
		normal := standardNormal().at(finite("mu", x[0]), positive("sigma", x[1]))
		return law{
			args: normal.args, support: positives, family: normal.family,
			logProb: func(x Expr) Expr { return normal.logProb(Log(x)).Sub(Log(x)) },
			logCDF:  func(x Expr) Expr { return normal.logCDF(Log(x)) },
			logCCDF: func(x Expr) Expr { return normal.logCCDF(Log(x)) },
			draw:    func(r source) Expr { return Exp(normal.draw(r)) },
		}
	}, mu, sigma)
}

// hugeZ is where 1 + z² has long been z² to every digit, and will soon overflow.
const hugeZ = 1e100

func standardCauchy() standard {
	return standard{
		logProb: func(z Expr) Expr { return log1pSquare(z).Neg().Sub(math.Log(math.Pi)) },
		logCDF: func(z Expr) Expr {
			return Where(Lt(z, -hugeZ), Log(z.Neg()).Neg(), Log(atan2(1, z.Neg()))).Sub(math.Log(math.Pi))
		},
		logCentral: func(z Expr) Expr { return Log(atan2(z, 1).Div(math.Pi / 2)) },
		draw:       func(r source) Expr { return r.normal().Div(r.normal()) },
	}.mirrored()
}

// Cauchy has median mu and scale sigma.
func Cauchy(mu, sigma any) Dist {
	return univariate("Cauchy", func(x []Expr) law { return standardCauchy().at(finite("mu", x[0]), positive("sigma", x[1])) }, mu, sigma)
}

// HalfCauchy is the size of a Cauchy(0, sigma).
func HalfCauchy(sigma any) Dist {
	return univariate("HalfCauchy", func(x []Expr) law { return standardCauchy().half(positive("sigma", x[0])) }, sigma)
}

func standardT(nu Expr) standard {
	half := nu.Div(2)
	logPeak := logBeta(half, 0.5).Add(Log(nu).Div(2)).Neg()
	return standard{
		args:    []argument{positive("nu", nu)},
		logProb: func(z Expr) Expr { return Mul(half.Add(0.5).Neg(), Log1p(Square(z).Div(nu))).Add(logPeak) },
		// F(−|z|) = ½·I(ν/2, ½) at ν/(ν + z²). That form has no slope at 0, where the tangent takes over.
		logCDF: func(z Expr) Expr {
			sum := Square(z).Add(nu)
			logTail := logBetaI(half, 0.5, nu.Div(sum), Square(z).Div(sum)).Sub(math.Ln2)
			return Where(Lt(Abs(z), 1e-12), z.Mul(2, Exp(logPeak)).Sub(math.Ln2), Where(Lt(z, 0), logTail, log1mExp(logTail)))
		},
		logCentral: func(z Expr) Expr {
			sum := Square(z).Add(nu)
			return logBetaI(0.5, half, Square(z).Div(sum), nu.Div(sum))
		},
		draw: func(r source) Expr { return r.normal().Div(Sqrt(r.chiSquaredRatio(nu))) },
	}.mirrored()
}

// StudentT has nu degrees of freedom, location mu and scale sigma.
func StudentT(nu, mu, sigma any) Dist {
	return univariate("StudentT", func(x []Expr) law { return standardT(x[0]).at(finite("mu", x[1]), positive("sigma", x[2])) }, nu, mu, sigma)
}

// HalfStudentT is the size of a StudentT(nu, 0, sigma).
func HalfStudentT(nu, sigma any) Dist {
	return univariate("HalfStudentT", func(x []Expr) law { return standardT(x[0]).half(positive("sigma", x[1])) }, nu, sigma)
}

// Laplace has density exp(−|x − mu|/b)/(2b).
func Laplace(mu, b any) Dist {
	return univariate("Laplace", func(x []Expr) law {
		return standard{
			logProb: func(z Expr) Expr { return Abs(z).Neg().Sub(math.Ln2) },
			logCDF:  func(z Expr) Expr { return Where(Lt(z, 0), z.Sub(math.Ln2), Log1p(Exp(z.Neg()).Mul(-0.5))) },
			draw:    func(r source) Expr { return r.exponential().Sub(r.exponential()) },
		}.mirrored().at(finite("mu", x[0]), positive("b", x[1]))
	}, mu, b)
}

// LogisticDist has P(X ≤ x) = logistic((x − mu)/s).
func LogisticDist(mu, s any) Dist {
	return univariate("LogisticDist", func(x []Expr) law {
		return standard{
			logProb: logLogisticSlope,
			logCDF:  func(z Expr) Expr { return Softplus(z.Neg()).Neg() },
			draw:    func(r source) Expr { return Logit(r.uniform()) },
		}.mirrored().at(finite("mu", x[0]), positive("s", x[1]))
	}, mu, s)
}

// Gumbel is that of the maximum: P(X ≤ x) = exp(−exp(−(x − mu)/beta)).
func Gumbel(mu, beta any) Dist {
	return univariate("Gumbel", func(x []Expr) law {
		return standard{
			logProb: func(z Expr) Expr { return z.Neg().Sub(Exp(z.Neg())) },
			logCDF:  func(z Expr) Expr { return Exp(z.Neg()).Neg() },
			logCCDF: func(z Expr) Expr { return logFailure(z.Neg()) },
			draw:    func(r source) Expr { return Log(r.exponential()).Neg() },
		}.at(finite("mu", x[0]), positive("beta", x[1]))
	}, mu, beta)
}

// logFailure is log(1 − exp(−H)) for the cumulative hazard H = exp(logHazard).
// Below e⁻⁴⁰ that is log H to every digit, and H itself would soon underflow.
func logFailure(logHazard Expr) Expr {
	return Where(Lt(logHazard, -40), logHazard, log1mExp(Exp(logHazard).Neg()))
}
