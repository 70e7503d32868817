package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var reductionKernels = []kernel{
	{"sum", "(x []float64) float64", sum},
	{"dot", "(x, y []float64) float64", dots},
	{"dot2", "(w, x, y []float64) (wx, wy float64)", dots},
	{"dot3", "(w, x, y, z []float64) (wx, wy, wz float64)", dots},
	{"dot4", "(w, x1, x2, x3, x4 []float64) (wx1, wx2, wx3, wx4 float64)", dots},
	{"maxOf", "(x []float64) float64", maxOf},
	{"maxRelativeError", "(e, x, y []float64, floor, rate float64) float64", maxRelativeError},
	{"sumLog", "(x []float64) float64", sumLog},
	{"sumSoftplus", "(logistic, x []float64) float64", sumSoftplus},
	{"bitsUnlikeOne", "(x []float64) float64", bitsUnlikeOne},
	{"dotLog", "(w, x []float64) float64", dotLog},
	{"dotSoftplus", "(logistic, w, x []float64) float64", dotSoftplus},
}

// A fold reduces the rows to several results. Each of unroll vectors has accumulators of its own.
type fold struct {
	unroll  int
	start   []value           // each accumulator's first value
	step    func(acc []value) // takes in the current vector
	combine func(acc, other []value)
}

func (g *gen) copies(vs []value) []value {
	out := make([]value, len(vs))
	for i, v := range vs {
		out[i] = g.copy(v)
	}
	return out
}

// foldVectors folds the whole vectors into one set of accumulators.
// order is g.inTurn or g.interleaved.
func (g *gen) foldVectors(f fold, order func(int, func(int))) []value {
	accs := make([][]value, f.unroll)
	for u := range accs {
		accs[u] = g.copies(f.start)
	}
	// After the loop the first set holds everything, so a short call need not combine any.
	g.wholeVectors(f.unroll, func(count int) {
		if count == f.unroll {
			order(count, func(u int) { f.step(accs[u]) })
		} else {
			g.inTurn(count, func(int) { f.step(accs[0]) })
		}
	}, func() {
		for half := f.unroll / 2; half > 0; half /= 2 {
			for u := range half {
				f.combine(accs[u], accs[u+half])
			}
		}
	})
	return accs[0]
}

// halve combines the upper lanes of the accumulators into the current, lower ones.
func (g *gen) halve(acc []value, combine func(acc, other []value)) {
	upper := make([]value, len(acc))
	for i, v := range acc {
		upper[i] = g.upperHalf(v)
	}
	combine(acc, upper)
}

// foldInPieces leaves the results in the first lanes. It takes in the tail while it narrows.
func (g *gen) foldInPieces(f fold) []value {
	acc := g.foldVectors(f, g.inTurn)
	g.narrowing(func() {
		g.halve(acc, f.combine)
		g.piece(g.lanes, func() { f.step(acc) })
	})
	return acc
}

// foldMasked leaves a result in every lane.
func (g *gen) foldMasked(f fold) []value {
	acc := g.foldVectors(f, g.interleaved)
	g.maskedTail(func() { f.step(acc) })
	return acc
}

func (g *gen) addEach(acc, other []value) {
	for i := range acc {
		g.update(g.VADDPD, acc[i], other[i])
	}
}

// sumLanes leaves the sum of v's lanes in its first.
func (g *gen) sumLanes(v value) value {
	g.narrowing(func() { g.halve([]value{v}, g.addEach) })
	return v
}

func zeros(n int) []value {
	vs := make([]value, n)
	for i := range vs {
		vs[i] = number(0)
	}
	return vs
}

func sum(g *gen) {
	s, _ := g.arguments()
	step := func(acc []value) { g.update(g.VADDPD, acc[0], g.at(s[0])) }
	g.returns(g.foldInPieces(fold{unroll: 4, start: zeros(1), step: step, combine: g.addEach})...)
}

func dots(g *gen) {
	s, _ := g.arguments()
	g.returns(g.dots(s[0], s[1:])...)
}

// dots returns w's product with each column.
func (g *gen) dots(w reg.Register, columns []reg.Register) []value {
	unroll := 4
	if len(columns) > 2 {
		unroll = 2
	}
	step := func(acc []value) {
		weight := g.load(w)
		for i, column := range columns {
			g.addProduct(acc[i], weight, g.at(column))
		}
	}
	return g.foldInPieces(fold{unroll: unroll, start: zeros(len(columns)), step: step, combine: g.addEach})
}

func (g *gen) lower(acc, other []value) { g.VMOVAPD(g.min(acc[0], other[0]), g.register(acc[0])) }

// maxOf is -min(-x).
func maxOf(g *gen) {
	s, _ := g.arguments()
	step := func(acc []value) { g.lower(acc, []value{g.neg(g.load(s[0]))}) }
	least := g.foldInPieces(fold{unroll: 4, start: []value{number(math.Inf(1))}, step: step, combine: g.lower})
	g.lanes = 1
	g.returns(g.neg(least[0]))
}

// maxRelativeError has 0·y among its terms so that an infinite y cannot hide an error.
func maxRelativeError(g *gen) {
	s, k := g.arguments()
	step := func(acc []value) {
		x, y := g.load(s[1]), g.load(s[2])
		scale := g.mulAdd(g.add(g.abs(x), g.abs(g.sub(y, x))), k[1], k[0])
		g.lower(acc, []value{g.or(g.div(g.addProduct(g.load(s[0]), y, g.copy(number(0))), scale), signBit)})
	}
	least := g.foldInPieces(fold{unroll: 2, start: zeros(1), step: step, combine: g.lower})
	g.lanes = 1
	g.returns(g.abs(least[0]))
}

// limitFactors falls back, to Go code that splits the call, if a product of the rows could overflow.
func (g *gen) limitFactors() {
	g.compareWithConstant("CMPQ", g.n, "maxFactors")
	g.JGT(fallback)
}

// sumLog multiplies the mantissas and adds the exponents.
func sumLog(g *gen) {
	s, _ := g.arguments()
	g.limitFactors()
	combine := func(acc, other []value) {
		g.update(g.VMULPD, acc[0], other[0])
		g.update(g.VADDPD, acc[1], other[1])
	}
	step := func(acc []value) {
		m, k := g.frexp(g.padded(g.load(s[0]), 1))
		combine(acc, []value{m, k})
	}
	acc := g.foldMasked(fold{unroll: g.streams(), start: []value{number(1), number(0)}, step: step, combine: combine})
	g.narrowing(func() { g.halve(acc, combine) })
	g.lanes = 1
	m, k := g.frexpNormal(acc[0])
	g.returns(g.logOfParts(m, g.add(k, acc[1])))
}

// sumSoftplus is Σ max(x, 0) + log Π(1 + e), with e = e^-|x|. It carries the product
// less one, which costs no more and keeps the digits of a tiny sum.
func sumSoftplus(g *gen) {
	s, _ := g.arguments()
	g.limitFactors()
	step := func(acc []value) {
		x := g.load(s[1])
		g.update(g.VADDPD, acc[1], g.positivePart(x))
		e := g.padded(g.expNegAbs(x), 0)
		factor := g.add(e, number(1))
		g.mulAdd(acc[0], factor, e)
		g.store(s[0], g.logisticFrom(g.load(s[1]), e, factor)) // keeping x would cost a register
	}
	combine := func(acc, other []value) {
		g.mulAdd(acc[0], g.add(other[0], number(1)), other[0])
		g.update(g.VADDPD, acc[1], other[1])
	}
	acc := g.foldMasked(fold{unroll: g.streams(), start: zeros(2), step: step, combine: combine})
	g.returns(g.sumLanes(g.add(g.log1p(acc[0]), acc[1])))
}

// bitsUnlikeOne sets each bit in which some element differs from 1.
func bitsUnlikeOne(g *gen) {
	s, _ := g.arguments()
	one := g.copy(number(1))
	combine := func(acc, other []value) { g.update(g.VORPD, acc[0], other[0]) }
	step := func(acc []value) { combine(acc, []value{g.binary(g.VXORPD, one, g.at(s[0]))}) }
	g.returns(g.foldInPieces(fold{unroll: 4, start: zeros(1), step: step, combine: combine})...)
}

// weightedSum adds up weight·v, to which a zero weight adds nothing. The lanes past a tail have such weights.
func (g *gen) weightedSum(term func() (weight, v value)) value {
	step := func(acc []value) {
		weight, v := term()
		g.addProduct(acc[0], weight, g.unlessZero(weight, v))
	}
	return g.sumLanes(g.foldMasked(fold{unroll: g.streams(), start: zeros(1), step: step, combine: g.addEach})[0])
}

func dotLog(g *gen) {
	s, _ := g.arguments()
	g.returns(g.weightedSum(func() (weight, v value) {
		v = g.log(g.load(s[1]))
		return g.load(s[0]), v
	}))
}

func dotSoftplus(g *gen) {
	s, _ := g.arguments()
	g.returns(g.weightedSum(func() (weight, v value) {
		e := g.expNegAbs(g.load(s[2]))
		v = g.softplusFrom(g.load(s[2]), e) // keeping x would cost a register
		logistic := g.logisticFrom(g.load(s[2]), e, g.add(e, number(1)))
		weight = g.load(s[1])
		g.store(s[0], logistic)
		return weight, v
	}))
}

// addToNext adds the first lane of each of vs to the float64s at p, and moves p past them.
func (g *gen) addToNext(p reg.Register, vs []value) {
	for k, v := range vs {
		m, total := operand.Mem{Base: p, Disp: 8 * k}, g.XMM()
		g.VADDSD(m, resize(v, 1), total)
		g.VMOVSD(total, m)
	}
	g.ADDQ(imm(8*len(vs)), p)
}
