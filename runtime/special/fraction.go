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

// gammaFraction turns t, the log of xᵃe⁻ˣ/Γ(a), into the lower tail (DLMF 8.7.1) or the upper.
func (t tail) gammaFraction(a, x float64) tail {
	if x > a+3 {
		ratio, slope := upperGammaRatio(a, 1/x)
		return tail{log: t.log - Log(x*ratio), slopeA: t.slopeA - slope, upper: true}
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

// upperGammaRatio is xᵃ⁻¹e⁻ˣ/Γ(a, x) at x = 1/r, and the slope of its log in a. It is the even part
// of DLMF 8.9.1, b₀ + d₁/(b₁ + d₂/(b₂ + …)), with bₙ = 1 + (2n + 1 − a)·r and dₙ = n(a − n)·r².
func upperGammaRatio(a, r float64) (ratio, slope float64) {
	top, topA, lastTop, lastTopA := 1+(1-a)*r, -r, 1.0, 0.0
	bottom, bottomA, lastBottom, lastBottomA := 1.0, 0.0, 0.0, 0.0
	for n, product := 1.0, 1.0; n < maxTerms && product > negligible*top*lastBottom; n++ {
		b, dA := 1+(2*n+1-a)*r, n*r*r
		d := dA * (a - n)
		top, topA, lastTop, lastTopA = b*top+d*lastTop, b*topA+(d*lastTopA+dA*lastTop-r*top), top, topA
		bottom, bottomA, lastBottom, lastBottomA = b*bottom+d*lastBottom, b*bottomA+(d*lastBottomA+dA*lastBottom-r*bottom), bottom, bottomA
		product *= math.Abs(d) + dA/64
	}
	return top / bottom, topA/top - bottomA/bottom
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
