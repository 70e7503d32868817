package main

import "math"

// Stirling's series serve from stirlingFrom up. A smaller x is moved up by that much, using
// Γ(x + 8) = P·Γ(x), where P = x(x + 1)…(x + 7) = y(y + 12)·(y + 6)(y + 10) and y = x(x + 7).
const stirlingFrom = 8

// requirePositive falls back unless every x is positive and far from overflow and underflow.
func (g *gen) requirePositive(x value) {
	x = g.padded(x, 1)
	g.jumpIfAny(g.compare(x, less, number(0x1p-1000)), fallback)
	g.jumpIfAny(g.compare(x, notLessEq, number(0x1p1000)), fallback)
}

// shiftUp returns the argument z of the series, and where it differs from x.
func (g *gen) shiftUp(x value) (z, shift value, shifted mask) {
	shifted = g.compare(x, less, number(stirlingFrom))
	shift = g.keep(shifted, number(stirlingFrom))
	return g.add(x, shift), shift, shifted
}

// risingFactors returns y and the two halves of P.
func (g *gen) risingFactors(x value) (y, outer, inner value) {
	y = g.mul(x, g.add(x, number(7)))
	return y, g.mul(y, g.add(y, number(12))), g.mul(g.add(y, number(6)), g.add(y, number(10)))
}

// logGamma is (z - ½) log z - z + ½ log 2π + series - log P. Near the zeros those terms are ten
// times the result, so z⁸/e⁸ is moved from the first two into P, which leaves all of them near 1.
func (g *gen) logGamma(x value) value {
	const (
		halfLog2Pi = 0.91893853320467274178032973640562
		e2         = math.E * math.E
	)
	x = g.padded(x, 1)
	z, shift, shifted := g.shiftUp(x)
	_, outer, inner := g.risingFactors(x)
	power := g.mul(z, z)
	power = g.mul(power, power)
	ratio := g.div(g.mul(g.mul(outer, number(e2*e2*e2*e2)), inner), g.mul(power, power))
	logRatio := g.logOfParts(g.frexpNormal(g.choose(shifted, ratio, number(1))))

	inverse := g.div(number(1), z)
	series := g.polynomial(g.mul(inverse, inverse), stirlingSeries(func(twoK int) int { return twoK * (twoK - 1) }))
	rest := g.sub(g.mulAdd(series, inverse, number(halfLog2Pi)), logRatio)
	lead := g.mulAdd(g.logOfParts(g.frexpNormal(z)), g.sub(x, number(0.5)), g.sub(shift, z))
	return g.add(lead, rest)
}

// digamma is log z - 1/(2z) - series - P′/P.
func (g *gen) digamma(x value) value {
	x = g.padded(x, 1)
	z, _, shifted := g.shiftUp(x)
	y, outer, inner := g.risingFactors(x)
	halfSlope := g.addProduct(g.mul(g.add(y, number(6)), inner), g.add(y, number(8)), outer) // ½ dP/dy
	slope := g.mul(halfSlope, g.fma(x, number(4), number(14)))
	steps := g.keep(shifted, g.div(slope, g.mul(outer, inner)))

	inverse := g.div(number(1), z)
	series := g.polynomial(g.mul(inverse, inverse), stirlingSeries(func(twoK int) int { return twoK }))
	rest := g.mulAdd(g.mulAdd(series, inverse, number(0.5)), inverse, steps)
	return g.sub(g.logOfParts(g.frexpNormal(z)), rest)
}
