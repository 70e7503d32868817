package main

import (
	"math"
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The rows that do not fill a vector are done in one of two ways. Cheap kernels take
// pieces of 4, 2 and 1 rows, since a masked store is not forwarded to the next
// kernel's load, which costs more than their work. Dear kernels take one masked vector.

// wholeVectors starts a pass over g.n rows and covers all that fill vectors. step handles
// count vectors: unroll of them in a loop, then half as many, and so on down to one.
// afterLoop, if not nil, runs only when the loop did.
func (g *gen) wholeVectors(unroll int, step func(count int), afterLoop func()) {
	g.row, g.lanes = g.zeroed(), g.width
	done, rest, loop := g.newLabel("tail"), g.newLabel("rest"), g.newLabel("loop")
	g.CMPQ(g.n, imm(g.width))
	g.JLT(done)
	end := g.copyOf(g.n)
	g.ANDQ(imm(-unroll*g.width), end)
	g.JEQ(rest)
	g.Label(string(loop))
	step(unroll)
	g.ADDQ(imm(unroll*g.width), g.row)
	g.CMPQ(g.row, end)
	g.JLT(loop)
	if afterLoop != nil {
		afterLoop()
	}
	g.Label(string(rest))
	for count := unroll / 2; count > 0; count /= 2 {
		g.piece(count*g.width, func() { step(count) })
	}
	g.Label(string(done))
}

// ifBit runs then if n has that bit.
func (g *gen) ifBit(n reg.Register, bit int, then func()) {
	skip := g.newLabel("skip")
	g.TESTQ(imm(bit), n)
	g.JEQ(skip)
	then()
	g.Label(string(skip))
}

// inGroups counts left down, taking four at a time, then two, then one.
func (g *gen) inGroups(left reg.Register, take func(count int)) {
	loop, rest := g.newLabel("groups"), g.newLabel("rest")
	g.Label(string(loop))
	g.CMPQ(left, imm(4))
	g.JLT(rest)
	take(4)
	g.SUBQ(imm(4), left)
	g.JMP(loop)
	g.Label(string(rest))
	g.ifBit(left, 2, func() { take(2) })
	g.ifBit(left, 1, func() { take(1) })
}

// piece covers a power of two rows, if the length has that bit.
func (g *gen) piece(rows int, step func()) {
	g.ifBit(g.n, rows, func() {
		step()
		if rows > 1 {
			g.ADDQ(imm(rows), g.row)
		}
	})
}

// narrowing runs f at each width below the target's, down to one lane.
func (g *gen) narrowing(f func()) {
	for g.lanes = g.width / 2; g.lanes > 0; g.lanes /= 2 {
		f()
	}
	g.lanes = g.width
}

// eachInPieces covers every row, ending with narrower vectors.
func (g *gen) eachInPieces(unroll int, step func(count int)) {
	g.wholeVectors(unroll, step, nil)
	g.narrowing(func() { g.piece(g.lanes, func() { step(1) }) })
}

// eachMasked covers every row, ending with a masked vector.
func (g *gen) eachMasked(unroll int, step func(count int)) {
	g.wholeVectors(unroll, step, nil)
	g.maskedTail(func() { step(1) })
}

func (g *gen) maskedTail(step func()) {
	done := g.newLabel("done")
	rows := g.copyOf(g.n)
	g.ANDQ(imm(g.width-1), rows)
	g.JEQ(done)
	g.tail = g.firstLanes(rows)
	step()
	g.tail = nil
	g.Label(string(done))
}

// firstLanes returns a mask of the first count lanes, from 0 to the width.
func (g *gen) firstLanes(count reg.Register) mask {
	if g.evex {
		bits, m := g.copyOf(operand.U32(0xff)), g.K()
		g.BZHIQ(count, bits, bits)
		g.KMOVQ(bits, m)
		return m
	}
	onesThenZeros := append(slices.Repeat([]uint64{math.MaxUint64}, g.width), make([]uint64, g.width)...)
	zeros, back := g.GP64(), g.copyOf(count)
	g.LEAQ(g.table(onesThenZeros...).Offset(8*g.width), zeros)
	g.NEGQ(back)
	return g.copy(operand.Mem{Base: zeros, Index: back, Scale: 8})
}

// capture returns what write emits instead of adding it to the function.
func (g *gen) capture(write func()) []ir.Node {
	before := g.fn.Nodes
	g.fn.Nodes = nil
	write()
	written := g.fn.Nodes
	g.fn.Nodes = before
	return written
}

// inTurn writes one vector's code after another's.
func (g *gen) inTurn(count int, vector func(u int)) {
	for u := range count {
		g.offset = u * g.width
		vector(u)
	}
	g.offset = 0
}

// interleaved alternates the instructions of count vectors, because the processor
// cannot look far enough ahead to overlap long dependent chains by itself.
func (g *gen) interleaved(count int, vector func(u int)) {
	var streams [][]ir.Node
	g.inTurn(count, func(u int) { streams = append(streams, g.capture(func() { vector(u) })) })
	for i := range streams[0] {
		for _, stream := range streams {
			g.fn.AddNode(stream[i])
		}
	}
}

// element addresses the current vector of a slice.
func (g *gen) element(slice reg.Register) operand.Mem {
	return operand.Mem{Base: slice, Index: g.row, Scale: 8, Disp: 8 * g.offset}
}

// at returns the current vector of a slice for a single use, as a memory operand if it can be one.
func (g *gen) at(slice reg.Register) value { return g.vectorAt(g.element(slice)) }

func (g *gen) vectorAt(m operand.Mem) value {
	switch {
	case g.tail != nil:
		return g.loadMasked(g.tail, m)
	case g.lanes == 1:
		return g.broadcast(m)
	}
	return m
}

// loadMasked touches only the memory of lanes where valid holds. The others read as 0.
func (g *gen) loadMasked(valid mask, m operand.Mem) value {
	dst := g.newValue()
	if g.evex {
		g.VMOVUPD_Z(m, valid, dst)
	} else {
		g.VMASKMOVPD(m, valid, dst)
	}
	return dst
}

func (g *gen) load(slice reg.Register) value { return g.register(g.at(slice)) }

// padded replaces the lanes of v that lie past the last row.
func (g *gen) padded(v value, pad float64) value {
	if g.tail == nil {
		return v
	}
	return g.choose(g.tail, v, number(pad))
}

func (g *gen) store(slice reg.Register, v value) {
	m, v := g.element(slice), g.register(v)
	switch {
	case g.tail != nil && g.evex:
		g.VMOVUPD(v, g.tail, m)
	case g.tail != nil:
		g.VMASKMOVPD(v, g.tail, m)
	case g.lanes == 1:
		g.VMOVSD(v, m)
	default:
		g.VMOVUPD(v, m)
	}
}
