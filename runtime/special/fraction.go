package special

import "math"

// For moderate shapes a tail is its density times a sum or a continued fraction of a few dozen
// terms, which is several times cheaper than quadrature and nearly as exact.
func moderate(shape float64) bool { return shape >= 0.25 && shape <= 50 }

// A graded is a number with its partials in the shapes a and b.
type graded struct{ value, a, b float64 }

// plusProduct is x + y·z.
func (x graded) plusProduct(y, z graded) graded {
	return graded{x.value + y.value*z.value, x.a + y.value*z.a + y.a*z.value, x.b + y.value*z.b + y.b*z.value}
}

// overFraction divides t by 1 + d₁/(1 + d₂/(1 + …)), of which pair gives d₂ₘ₊₁ and d₂ₘ₊₂.
func (t tail) overFraction(pair func(m float64) (odd, even graded)) tail {
	top, lastTop, bottom, lastBottom := graded{value: 1}, graded{value: 1}, graded{value: 1}, graded{}
	// Convergents differ by Π d/(bottom·lastBottom). A d of 0 ends the value, but not the partials.
	product := 1.0
	size := func(d graded) float64 { return math.Abs(d.value) + (math.Abs(d.a)+math.Abs(d.b))/64 }
	for m := 0.0; m < maxTerms && product > negligible*math.Abs(top.value*lastBottom.value) || m == 0; m++ {
		odd, even := pair(m)
		lastTop, lastBottom = top.plusProduct(odd, lastTop), bottom.plusProduct(odd, lastBottom)
		top, bottom = lastTop.plusProduct(even, top), lastBottom.plusProduct(even, bottom)
		product *= size(odd) * size(even)
	}
	return tail{t.log + Log(bottom.value/top.value),
		t.slopeA + (bottom.a/bottom.value - top.a/top.value), t.slopeB + (bottom.b/bottom.value - top.b/top.value), t.upper}
}

// gammaFraction turns t, the log of xᵃe⁻ˣ/Γ(a), into the lower tail (DLMF 8.7.1) or the upper (DLMF 8.9.1).
func (t tail) gammaFraction(a, x float64) tail {
	if t.upper = x > a+3; t.upper {
		t.log -= Log(x)
		return t.overFraction(func(m float64) (odd, even graded) {
			return graded{value: (m + 1 - a) / x, a: -1 / x}, graded{value: (m + 1) / x}
		})
	}
	term, harmonic := 1/a, 1/a
	sum, sumA := term, term*harmonic
	for n := a + 1; term > negligible*sum; n++ {
		step := 1 / n
		term, harmonic = term*(x*step), harmonic+step
		sum, sumA = sum+term, sumA+term*harmonic
	}
	return tail{log: t.log + Log(sum), slopeA: t.slopeA - sumA/sum}
}

// betaFraction turns t, the log of xᵃyᵇ/B(a, b), into the tail for which DLMF 8.17.22 converges fast.
func (t tail) betaFraction(a, b, x, y float64) tail {
	if t.upper = x*(a+b+2) > a+1; t.upper {
		a, b, x, t.slopeA, t.slopeB = b, a, y, t.slopeB, t.slopeA
	}
	t.log, t.slopeA = t.log-Log(a), t.slopeA-1/a
	t = t.overFraction(func(m float64) (odd, even graded) {
		r0, r1, r2 := 1/(a+2*m), 1/(a+2*m+1), 1/(a+2*m+2)
		scale := -x * r0 * r1
		odd.value, odd.b = scale*(a+m)*(a+b+m), scale*(a+m)
		odd.a = scale*(2*a+b+2*m) - odd.value*(r0+r1)
		even.b = x * r1 * r2 * (m + 1)
		even.value = even.b * (b - m - 1)
		even.a = -even.value * (r1 + r2)
		return odd, even
	})
	if t.upper {
		t.slopeA, t.slopeB = t.slopeB, t.slopeA
	}
	return t
}
