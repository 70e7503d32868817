package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"
)

// A value is a vector of float64s: a register, a constant or memory.
// Operations leave their operands alone unless they say otherwise.
type value = operand.Op

// A mask is a truth per lane: a mask register, or a vector of all-ones and zeros.
type mask = operand.Op

// resize views a register as the narrowest one with that many lanes.
func resize(v value, lanes int) value {
	r, ok := v.(reg.Vec)
	switch {
	case !ok:
		return v
	case lanes == 8:
		return r.AsZ()
	case lanes == 4:
		return r.AsY()
	}
	return r.AsX()
}

func (g *gen) newValue() value { return resize(g.ZMM(), g.lanes) }

func (g *gen) newMask() mask {
	if g.evex {
		return g.K()
	}
	return g.newValue()
}

// source returns v as an instruction's last input, which may be memory.
func (g *gen) source(v value) operand.Op {
	if c, ok := v.(constant); ok {
		return g.inMemory(c)
	}
	return resize(v, g.lanes)
}

// register returns v in a register that must not be overwritten.
func (g *gen) register(v value) value {
	if operand.IsRegister(v) {
		return resize(v, g.lanes)
	}
	if c, ok := v.(constant); ok && g.evex {
		return g.hold(c.Asm(), func() value { return g.copy(c) })
	}
	return g.copy(v)
}

// copy returns v in a new register.
func (g *gen) copy(v value) value {
	c, isConstant := v.(constant)
	if isConstant && c != 0 {
		return g.broadcast(g.inMemory(c))
	}
	dst := g.newValue()
	if isConstant {
		g.VXORPD(dst, dst, dst)
	} else {
		g.VMOVUPD(g.source(v), dst)
	}
	return dst
}

// broadcast loads one float64 into every lane.
func (g *gen) broadcast(m operand.Mem) value {
	dst := g.newValue()
	if g.lanes <= 2 {
		g.VMOVDDUP(m, dst)
	} else {
		g.VBROADCASTSD(m, dst)
	}
	return dst
}

type instruction = func(ops ...operand.Op)

// unary applies ins to x, after any immediate.
func (g *gen) unary(ins instruction, x value, immediate ...operand.Op) value {
	dst := g.newValue()
	ins(append(immediate, g.register(x), dst)...)
	return dst
}

func (g *gen) binary(ins instruction, x, y value) value {
	dst := g.newValue()
	ins(g.source(y), g.register(x), dst)
	return dst
}

// update overwrites x with ins applied to x and y.
func (g *gen) update(ins instruction, x, y value) {
	ins(g.source(y), g.register(x), g.register(x))
}

func (g *gen) add(x, y value) value { return g.binary(g.VADDPD, x, y) }
func (g *gen) sub(x, y value) value { return g.binary(g.VSUBPD, x, y) }
func (g *gen) mul(x, y value) value { return g.binary(g.VMULPD, x, y) }
func (g *gen) div(x, y value) value { return g.binary(g.VDIVPD, x, y) }
func (g *gen) and(x, y value) value { return g.binary(g.VANDPD, x, y) }
func (g *gen) or(x, y value) value  { return g.binary(g.VORPD, x, y) }
func (g *gen) neg(x value) value    { return g.binary(g.VXORPD, x, signBit) }
func (g *gen) abs(x value) value    { return g.and(x, ^signBit) }

// withSignOf sets the sign bit of v wherever x has it.
func (g *gen) withSignOf(x, v value) value { return g.or(v, g.and(x, signBit)) }

// atLeast and atMost clamp x and keep a NaN, for the processor returns its last input if either is one.
func (g *gen) atLeast(lo float64, x value) value { return g.binary(g.VMAXPD, number(lo), x) }
func (g *gen) atMost(hi float64, x value) value  { return g.binary(g.VMINPD, number(hi), x) }

// min is Go's min: taking both orders lets a NaN or a negative zero through from either side.
func (g *gen) min(x, y value) value {
	return g.or(g.binary(g.VMINPD, x, y), g.binary(g.VMINPD, y, x))
}

// addProduct overwrites acc with acc + x*y, rounded once, and returns it.
func (g *gen) addProduct(acc, x, y value) value {
	g.VFMADD231PD(g.source(y), g.register(x), g.register(acc))
	return acc
}

// mulAdd overwrites acc with acc*x + y, rounded once, and returns it.
func (g *gen) mulAdd(acc, x, y value) value {
	g.VFMADD213PD(g.source(y), g.register(x), g.register(acc))
	return acc
}

// fma returns x*y + z, rounded once.
func (g *gen) fma(x, y, z value) value { return g.addProduct(g.copy(z), x, y) }

// polynomial returns Σ coef[k]·xᵏ by Horner's rule.
func (g *gen) polynomial(x value, coef []float64) value {
	p := g.copy(number(coef[len(coef)-1]))
	for k := len(coef) - 2; k >= 0; k-- {
		g.mulAdd(p, x, number(coef[k]))
	}
	return p
}

func (g *gen) floor(x value) value {
	const downQuietly = operand.U8(0b1001)
	if g.evex {
		return g.unary(g.VRNDSCALEPD, x, downQuietly)
	}
	dst := g.newValue()
	g.VROUNDPD(downQuietly, g.register(x), dst)
	return dst
}

// A predicate is VCMPPD's immediate. Only those that say "not" hold for NaN.
type predicate uint8

const (
	equal     predicate = 0x00
	notEqual  predicate = 0x04
	less      predicate = 0x11
	lessEq    predicate = 0x12
	notLess   predicate = 0x15
	notLessEq predicate = 0x16
)

func (g *gen) compare(x value, p predicate, y value) mask {
	m := g.newMask()
	g.VCMPPD(operand.U8(p), g.source(y), g.register(x), m)
	return m
}

// choose returns x where m holds and y elsewhere.
func (g *gen) choose(m mask, x, y value) value {
	dst := g.newValue()
	if g.evex {
		blend := must(x86.VBLENDMPD(g.source(x), g.register(y), m, dst))
		blend.Inputs = blend.Operands[:3] // avo takes dst for an input too, live since the function began
		g.Instruction(blend)
	} else {
		g.VBLENDVPD(m, g.source(x), g.register(y), dst)
	}
	return dst
}

// keep returns x where m holds and 0 elsewhere.
func (g *gen) keep(m mask, x value) value {
	if !g.evex {
		return g.and(m, x)
	}
	dst := g.newValue()
	g.VMOVAPD_Z(g.register(x), m, dst)
	return dst
}

// jumpIfAny jumps if m holds in any lane.
func (g *gen) jumpIfAny(m mask, to operand.LabelRef) {
	if g.evex {
		g.KORTESTB(m, m)
	} else {
		g.VTESTPD(m, m)
	}
	g.JNE(to)
}

// upperHalf returns the lanes of v beyond the current ones, of which v has twice as many.
func (g *gen) upperHalf(v value) value {
	dst, whole := g.newValue(), resize(v, 2*g.lanes)
	switch {
	case g.lanes == 4:
		g.VEXTRACTF64X4(operand.U8(1), whole, dst)
	case g.lanes == 1:
		g.VUNPCKHPD(whole, whole, dst)
	case g.evex:
		g.VEXTRACTF64X2(operand.U8(1), whole, dst)
	default:
		g.VEXTRACTF128(operand.U8(1), whole, dst)
	}
	return dst
}
