package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
)

// frexp writes x = m·2ᵏ with m in [0.75, 1.5), so that log x = log m + k·ln 2.
// That holds for zero, negative, infinite and NaN x too, as k or m is then not finite.
func (g *gen) frexp(x value) (m, k value) {
	if g.evex {
		return g.frexpNormal(x)
	}
	const lift = 54 // makes a denormal number normal
	denormal := g.compare(x, less, number(0x1p-1022))
	m, k = g.frexpNormal(g.choose(denormal, g.mul(x, number(1<<lift)), x))
	k = g.add(k, g.keep(denormal, number(-lift)))
	k = g.add(k, g.keep(g.compare(x, equal, number(0)), number(math.Inf(-1))))
	k = g.add(k, g.keep(g.compare(x, notLess, number(math.Inf(1))), x))
	return m, g.or(k, g.compare(x, less, number(0))) // all ones is a NaN
}

// frexpNormal is frexp for x that is known to be positive, finite and normal.
func (g *gen) frexpNormal(x value) (m, k value) {
	if g.evex {
		const fromThreeQuarters, nanIfNegative = 0b11, 0b11 << 2
		m = g.unary(g.VGETMANTPD, x, operand.U8(fromThreeQuarters|nanIfNegative))
		return m, g.sub(g.unary(g.VGETEXPPD, x), g.unary(g.VGETEXPPD, m))
	}
	// The offset carries into the exponent from a mantissa of 1.5 up.
	shifted := g.binary(g.VPADDQ, x, number(1)-number(0.75))
	m = g.binary(g.VPADDQ, g.and(shifted, constant(1<<52-1)), number(0.75))
	k = g.or(g.unary(g.VPSRLQ, shifted, mantissaBits), number(rounder))
	return m, g.sub(k, number(rounder+exponentBias))
}

// log1pUpTo returns log(1 + f) for f in [-0.25, hi], hi ≥ 0.5. With s = f/(2 + f) it is
// 2 atanh s = f + s·(s²·series - f), where the rounding of s touches only the lesser term.
func (g *gen) log1pUpTo(hi float64, f value) value {
	s := g.div(f, g.add(f, number(2)))
	s2 := g.mul(s, s)
	p := g.polynomial(s2, atanhSeries(hi/(2+hi)))
	g.VFMSUB213PD(f, s2, p)
	return g.mulAdd(p, s, f)
}

// logOfParts returns log(m·2ᵏ), for frexp's m.
func (g *gen) logOfParts(m, k value) value {
	return g.addProduct(g.log1pUpTo(0.5, g.sub(m, number(1))), k, number(math.Ln2))
}

func (g *gen) log(x value) value { return g.logOfParts(g.frexp(x)) }

// log1p is log u + c/u, where u is 1 + x rounded and c is what the rounding lost.
// c matters only for small x, so max(1 - x, 0) will do for 1/u.
func (g *gen) log1p(x value) value {
	u := g.add(x, number(1))
	lost := g.sub(x, g.sub(u, number(1)))
	lost = g.binary(g.VMINPD, lost, number(1)) // for infinite x, turns NaN into 1
	correction := g.mul(lost, g.positivePart(g.sub(number(1), x)))
	return g.withSignOf(x, g.add(g.log(u), correction))
}
