package main

import (
	"math"
	"math/big"

	"github.com/mmcloughlin/avo/operand"
)

const (
	expUnderflow = -746 // eˣ rounds to 0 from here down
	expOverflow  = 710  // and to +Inf from here up

	ln2High = 0x1.62e42fefa39efp-1 // ln 2 as a float64
	ln2Low  = math.Ln2 - ln2High

	// Adding rounder to a small number rounds it to an integer, left in the sum's low bits.
	rounder      = 0x1.8p52
	exponentBias = 1023
	mantissaBits = operand.U8(52)
)

// reduce writes x = n·ln 2 + r, where n is the nearest multiple of 1/steps. The low bits of
// count are n·steps. It overwrites x.
func (g *gen) reduce(x value, steps float64) (n, r, count value) {
	count = g.fma(x, number(math.Log2E), number(rounder/steps))
	n = g.sub(count, number(rounder/steps))
	g.addProduct(x, n, number(-ln2High))
	return n, g.addProduct(x, n, number(-ln2Low)), count
}

// expParts writes eˣ = m·2^⌊n⌋ with m near 1, for x in the range of exp. It overwrites x.
func (g *gen) expParts(x value) (m, n value) {
	if !g.evex {
		n, r, _ := g.reduce(x, 1)
		return g.polynomial(r, append([]float64{1, 1}, expSeries(math.Ln2/2)...)), n
	}
	// Two registers hold a table of 2^(j/16), which halves the polynomial.
	const steps = 16
	n, r, root := g.reduce(x, steps)
	roots := rootsOfTwo(steps)
	g.VPERMI2PD(g.heldTable(roots[g.width:]), g.heldTable(roots[:g.width]), root)
	slope := g.polynomial(r, append([]float64{1}, expSeries(math.Ln2/2/steps)...))
	return g.mulAdd(g.mul(slope, r), root, root), n
}

// rootsOfTwo returns the bits of 2^(j/steps), correctly rounded, for steps a power of two.
func rootsOfTwo(steps int) []uint64 {
	const precision = 128
	root := big.NewFloat(2).SetPrec(precision)
	for s := steps; s > 1; s /= 2 {
		root.Sqrt(root)
	}
	words := make([]uint64, steps)
	power := big.NewFloat(1).SetPrec(precision)
	for j := range words {
		rounded, _ := power.Float64()
		words[j] = math.Float64bits(rounded)
		power.Mul(power, root)
	}
	return words
}

// ldexp returns m·2ⁿ, overflowing and underflowing as a product does.
func (g *gen) ldexp(m, n value) value {
	if g.evex {
		return g.binary(g.VSCALEFPD, m, n)
	}
	// 2ⁿ may be out of range, but its two halves are not.
	const biased = rounder + exponentBias
	half := g.fma(n, number(0.5), number(biased))
	rest := g.add(g.sub(n, half), number(2*biased))
	return g.mul(g.mul(m, g.unary(g.VPSLLQ, half, mantissaBits)), g.unary(g.VPSLLQ, rest, mantissaBits))
}

// ldexpDown is ldexp for n ≤ 0.
func (g *gen) ldexpDown(m, n value) value {
	if g.evex {
		return g.ldexp(m, n)
	}
	raised := g.unary(g.VPSLLQ, g.add(n, number(rounder+exponentBias+64)), mantissaBits)
	return g.mul(g.mul(m, raised), number(0x1p-64))
}

func (g *gen) exp(x value) value {
	return g.ldexp(g.expParts(g.atLeast(expUnderflow, g.atMost(expOverflow, x))))
}

// expNegAbs returns e^-|x|.
func (g *gen) expNegAbs(x value) value {
	return g.ldexpDown(g.expParts(g.atLeast(expUnderflow, g.or(x, signBit))))
}

// expm1Parts writes eˣ = (1 + q)·2ⁿ, with q accurate even when it is tiny.
func (g *gen) expm1Parts(x value) (q, n value) {
	const negligible = -40 // eˣ - 1 rounds to -1
	n, r, _ := g.reduce(g.atLeast(negligible, x), 1)
	return g.mulAdd(g.polynomial(r, expSeries(math.Ln2/2)), g.mul(r, r), r), n
}

// expm1 is (q + 1 - 2⁻ⁿ)·2ⁿ, a form that does not overflow early.
func (g *gen) expm1(x value) value {
	q, n := g.expm1Parts(g.atMost(expOverflow, x))
	const negligible = 60 // 1 - 2⁻ⁿ rounds to 1
	inverse := g.ldexpDown(number(1), g.neg(g.atMost(negligible, n)))
	return g.withSignOf(x, g.ldexp(g.add(q, g.sub(number(1), inverse)), n))
}

// tanh is ∓t/(t + 2) with t = expm1(-2|x|).
func (g *gen) tanh(x value) value {
	q, n := g.expm1Parts(g.mul(g.abs(x), number(-2)))
	power := g.ldexpDown(number(1), n)
	t := g.mulAdd(q, power, g.sub(power, number(1)))
	return g.withSignOf(x, g.abs(g.div(t, g.add(t, number(2)))))
}

// logisticFrom returns 1/(1 + e⁻ˣ), given e = e^-|x| and 1 + e.
func (g *gen) logisticFrom(x, e, onePlusE value) value {
	return g.div(g.choose(g.compare(x, less, number(0)), e, number(1)), onePlusE)
}

func (g *gen) logistic(x value) value {
	e := g.expNegAbs(x)
	return g.logisticFrom(x, e, g.add(e, number(1)))
}

// softplusFrom returns log(1 + eˣ), given e = e^-|x|.
func (g *gen) softplusFrom(x, e value) value {
	return g.add(g.log1pUpTo(1, e), g.positivePart(x))
}

func (g *gen) positivePart(x value) value { return g.binary(g.VMAXPD, x, number(0)) }

func (g *gen) softplus(x value) value { return g.softplusFrom(x, g.expNegAbs(x)) }
