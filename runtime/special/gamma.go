package special

import "math"

// LogGamma returns log |Γ(x)|.
func LogGamma(x float64) float64 {
	switch {
	case x >= stirlingFrom && x <= math.MaxFloat64:
		return (x-0.5)*(Log(x)-1) + (halfLog2Pi - 0.5 + stirlingError(x))
	case x > 0 && x < 1e-300: // math.Log, behind math.Lgamma, is wrong for denormals on amd64
		return -Log(x)
	case x > 0 && x < stirlingFrom && x == float64(int(x)):
		return logGammaOfCount[int(x)]
	}
	value, _ := math.Lgamma(x)
	return value
}

// logGammaOfCount serves the factorials of small counts and sizes.
var logGammaOfCount = func() (table [stirlingFrom]float64) {
	for n := range table {
		table[n], _ = math.Lgamma(float64(n))
	}
	return table
}()

// Digamma returns ψ(x), the derivative of LogGamma. It is −Inf at 0 and NaN at
// the negative integers. Near its roots the error is absolute, about 1e-15.
func Digamma(x float64) float64 {
	if !(x > 0) {
		return reflectedDigamma(x)
	}
	// ψ(x) = ψ(x+1) − 1/x, with the reciprocals added over one denominator.
	num, den := 0.0, 1.0
	for ; x < stirlingFrom; x++ {
		num, den = num*x+den, den*x
	}
	return Log(x) - digammaGap(x) - num/den
}

// reflectedDigamma is ψ(x) = ψ(1 − x) − π/tan(πx), for x ≤ 0.
func reflectedDigamma(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x > math.Floor(x):
		return Digamma(1-x) - math.Pi/math.Tan(math.Pi*(x-math.Round(x)))
	}
	return math.NaN()
}

// LogRising returns log Γ(x+n) − log Γ(x), for x ≥ 0 and x+n ≥ 0. It keeps its
// digits however small n is beside x.
func LogRising(x, n float64) float64 {
	switch {
	case !(x >= 0 && x+n >= 0):
		return math.NaN()
	case n == 0:
		return 0
	case n < 0:
		return -LogRising(x+n, -n)
	case x+n > math.MaxFloat64:
		return n * Log(x+n)
	case x < stirlingFrom && 2*n >= min(x, 1):
		return LogGamma(x+n) - LogGamma(x)
	}
	// Γ(x) = Γ(x+1)/x moves x up to the series, at the price of Π(1 + n/x) = 1 + growth.
	price := 0.0
	if x < stirlingFrom {
		growth := 0.0
		for ; x < stirlingFrom; x++ {
			growth += n / x * (1 + growth)
		}
		price = Log1p(growth)
	}
	u, v := 1/x, 1/(x+n)
	errorChange := -n * u * v * (logGammaSeries.at(v*v) + u*(u+v)*logGammaSeries.secant(u*u, v*v))
	return n*Log(x+n) + ((x-0.5)*Log1p(n*u) - n) + errorChange - price
}

// DigammaDiff returns ψ(x+n) − ψ(x), the derivative of LogRising in x, on the same domain.
func DigammaDiff(x, n float64) float64 {
	switch {
	case !(x >= 0 && x+n >= 0):
		return math.NaN()
	case n == 0:
		return 0
	case n < 0:
		return -DigammaDiff(x+n, -n)
	case math.IsInf(n, 1):
		return Digamma(n) - Digamma(x)
	}
	sum := 0.0
	for ; x < stirlingFrom; x++ {
		sum += n / (x + n) / x
	}
	u, v := 1/x, 1/(x+n)
	return sum + Log1p(n*u) + n*u*v*(0.5+(u+v)*digammaSeries.secant(u*u, v*v))
}

// LogBeta returns log B(a, b) = log Γ(a) + log Γ(b) − log Γ(a+b), for a, b ≥ 0.
func LogBeta(a, b float64) float64 {
	a, b = min(a, b), max(a, b)
	switch {
	case a > 0 && math.IsInf(b, 1):
		return math.Inf(-1)
	case a == 0 && b <= math.MaxFloat64:
		return math.Inf(1)
	case !(a > 0):
		return math.NaN()
	case a < stirlingFrom:
		return LogGamma(a) - LogRising(b, a)
	}
	return halfLog2Pi - Log(b)/2 - (a-0.5)*Log1p(b/a) - b*Log1p(a/b) +
		(stirlingError(a) + stirlingError(b) - stirlingError(a+b))
}
