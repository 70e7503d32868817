package main

import "math"

var normalKernels = []kernel{
	{"logPhi", ofOne, dear((*gen).logPhi)},
	{"logPhiSlope", ofOne, dear((*gen).logPhiSlope)},
	{"log1mExp", ofOne, dear((*gen).log1mExp)},
}

const tailPivot = 5

// tailSeries is (a + 5)·Φ(-a)·exp(a²/2) for every a ≥ 0, in powers of (a - 5)/(a + 5), to within 2e-17.
// It is mpmath's chebyfit on [-1, 1], at 50 digits.
var tailSeries = []float64{
	0.769193049750063, -0.6653825028900568, 0.49530561596998063, -0.31353315667128584,
	0.16502036617018967, -0.06911863870695671, 0.02079506680331947, -0.002993376760347635,
	-0.0007978694284287862, 0.0005448989774454366, -5.9375585163440916e-05, -4.976236467507681e-05,
	1.6680843519640492e-05, 3.979457180792049e-06, -2.768861633372941e-06, -3.337060350835977e-07,
	4.334561019475754e-07, 3.87533092243584e-08, -6.740161179772032e-08, -7.068045653980906e-09,
	9.268659037027118e-09, 1.322102962781694e-09, -7.842796363635921e-10, -1.4191921893580604e-10,
}

// scaledTail returns Φ(-|x|)·exp(x²/2), which neither overflows nor underflows.
func (g *gen) scaledTail(x value) value {
	inverse := g.div(number(1), g.add(g.abs(x), number(tailPivot)))
	return g.mul(g.polynomial(g.fma(inverse, number(-2*tailPivot), number(1)), tailSeries), inverse)
}

func (g *gen) halfSquare(x value) value { return g.mul(g.mul(x, number(0.5)), x) }

// lostFrom returns what log u lacks of log(1 - q), where u is 1 - q rounded and q is at most ½.
func (g *gen) lostFrom(u, q value) value { return g.sub(g.sub(number(1), u), q) }

// logPhi is log tail - x²/2 below 0, and log(1 - tail·exp(-x²/2)) above.
func (g *gen) logPhi(x value) value {
	tail := g.scaledTail(x)
	q := g.mul(g.expNegAbs(g.halfSquare(x)), tail)
	u, negative := g.sub(number(1), q), g.compare(x, less, number(0))
	rest := g.choose(negative, g.neg(g.halfSquare(x)), g.lostFrom(u, q))
	return g.add(g.log(g.choose(negative, tail, u)), rest)
}

// logPhiSlope is φ/Φ. Below 0 their exponentials cancel.
func (g *gen) logPhiSlope(x value) value {
	tail, e := g.scaledTail(x), g.expNegAbs(g.halfSquare(x))
	negative := g.compare(x, less, number(0))
	density := g.mul(g.choose(negative, number(1), e), number(1/(math.Sqrt2*math.SqrtPi)))
	slope := g.div(density, g.choose(negative, tail, g.sub(number(1), g.mul(e, tail))))
	return g.keep(g.compare(x, notEqual, number(math.Inf(-1))), slope)
}

// log1mExp is log(-expm1 x), and where eˣ is small, what that rounding lost.
func (g *gen) log1mExp(x value) value {
	u := g.neg(g.expm1(x))
	lost := g.keep(g.compare(x, less, number(-math.Ln2)), g.lostFrom(u, g.expNegAbs(x)))
	return g.add(g.log(u), lost)
}
