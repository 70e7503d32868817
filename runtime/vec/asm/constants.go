package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
)

// A constantPool is a file's read-only data.
type constantPool struct {
	words   []uint64
	offsets map[string]int
}

const poolName = "constants"

// A constant is the same bits in every lane. It is a memory operand where an instruction allows one.
type constant uint64

// Asm makes a constant an operand. It is placed in the pool before anything prints it.
func (c constant) Asm() string { return fmt.Sprintf("%#x", uint64(c)) }

func number(x float64) constant { return constant(math.Float64bits(x)) }

const signBit = constant(1 << 63)

// table addresses words in the pool.
func (g *gen) table(words ...uint64) operand.Mem {
	p, key := &g.pool, fmt.Sprint(words)
	if p.offsets == nil {
		p.offsets = map[string]int{}
	}
	if _, ok := p.offsets[key]; !ok {
		p.offsets[key] = 8 * len(p.words)
		p.words = append(p.words, words...)
	}
	return operand.NewDataAddr(operand.NewStaticSymbol(poolName), p.offsets[key])
}

// inMemory addresses c: one word to broadcast, or a whole vector where operands cannot broadcast.
func (g *gen) inMemory(c constant) operand.Mem {
	if g.evex {
		return g.table(uint64(c))
	}
	return g.table(slices.Repeat([]uint64{uint64(c)}, g.width)...)
}

// hold loads a value once, ahead of the function's body.
func (g *gen) hold(key string, load func() value) value {
	if g.held[key] == nil {
		lanes := g.lanes
		g.lanes = g.width
		g.heldLoads = append(g.heldLoads, g.capture(func() { g.held[key] = load() })...)
		g.lanes = lanes
	}
	return resize(g.held[key], g.lanes)
}

// heldTable holds a vector of different words.
func (g *gen) heldTable(words []uint64) value {
	return g.hold(fmt.Sprint(words), func() value { return g.copy(g.table(words...)) })
}

// placeConstants puts the loads of held values at node start, and makes operands from the pool broadcast.
func (g *gen) placeConstants(start int) {
	g.fn.Nodes = slices.Insert(g.fn.Nodes, start, g.heldLoads...)
	if !g.evex {
		return
	}
	for _, ins := range g.fn.Instructions() {
		if len(ins.Operands) > 2 && readsPool(ins) {
			ins.Suffixes = slices.Insert(slices.Clone(ins.Suffixes), 0, "BCST")
		}
	}
}

func readsPool(ins *ir.Instruction) bool {
	return slices.ContainsFunc(ins.Operands, func(op operand.Op) bool {
		m, ok := op.(operand.Mem)
		return ok && m.Symbol.Name == poolName
	})
}

func (g *gen) writeConstants() {
	g.StaticGlobal(poolName)
	g.DataAttributes(attr.RODATA | attr.NOPTR)
	for _, w := range g.pool.words {
		g.AppendDatum(operand.U64(w))
	}
}
