package special

const (
	// stirlingFrom is where the asymptotic series of log Γ and ψ reach full precision.
	stirlingFrom = 10

	halfLog2Pi = 0.91893853320467274178032973640562
)

// A series holds the coefficients of a polynomial, constant term first.
type series [8]float64

// With Bernoulli numbers B and w = 1/x², these are Σ B₂ₖ/(2k(2k−1))·wᵏ⁻¹ and Σ B₂ₖ/(2k)·wᵏ.
var (
	logGammaSeries = series{1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680, 1.0 / 1188, -691.0 / 360360, 1.0 / 156, -3617.0 / 122400}
	digammaSeries  = series{0, 1.0 / 12, -1.0 / 120, 1.0 / 252, -1.0 / 240, 1.0 / 132, -691.0 / 32760, 1.0 / 12}
)

func (c *series) at(w float64) float64 {
	w2 := w * w
	return c[0] + w*c[1] + w2*(c[2]+w*c[3]) + w2*w2*(c[4]+w*c[5]+w2*(c[6]+w*c[7]))
}

// secant returns (c(v) − c(u))/(v − u) without subtracting, so v may be as near u as it likes.
func (c *series) secant(u, v float64) float64 {
	var value, slope float64
	for i := len(c) - 1; i >= 0; i-- {
		value, slope = value*u+c[i], slope*v+value
	}
	return slope
}

// stirlingError returns log Γ(x) less Stirling's (x − ½)·log x − x + ½·log 2π.
func stirlingError(x float64) float64 {
	if x < stirlingFrom {
		return LogGamma(x) - ((x-0.5)*Log(x) - x + halfLog2Pi)
	}
	u := 1 / x
	return u * logGammaSeries.at(u*u)
}

// digammaGap returns log x − ψ(x), which is about 1/(2x) for a large x.
func digammaGap(x float64) float64 {
	if x < stirlingFrom {
		return Log(x) - Digamma(x)
	}
	u := 1 / x
	return u/2 + digammaSeries.at(u*u)
}
