package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These kernels serve tables so small that they fit in registers. They take a multiple
// of 8 rows. No entry of at is ever an address, so a wrong one cannot reach other memory.
var indexKernels = []kernel{
	{"gatherSmall", "(dst []float64, at []int32, table []float64)", gatherSmall},
	{"scatterSmall", "(x []float64, at []int32, table []float64)", scatterSmall},
}

// indexed loads the arguments, and falls back if the table has more than limit entries.
func (g *gen) indexed(rowsName string, limit int) (rows, at, table, size reg.Register) {
	g.n, size = g.length(rowsName), g.length("table")
	g.CMPQ(size, imm(limit))
	g.JGT(fallback)
	g.CMPQ(address(g.Param("at").Len()), g.n)
	g.JLT(fallback)
	return g.base(rowsName), g.base("at"), g.base("table"), size
}

// positions loads the current vector of at, as 64-bit integers.
func (g *gen) positions(at reg.Register) value {
	dst := g.newValue()
	g.VPMOVZXDQ(operand.Mem{Base: at, Index: g.row, Scale: 4, Disp: 4 * g.offset}, dst)
	return dst
}

func (g *gen) compareIntegers(ins instruction, x, y value) mask {
	m := g.newMask()
	ins(g.source(y), g.register(x), m)
	return m
}

// A page is the part of a table that one permutation reaches.
func (g *gen) pageSize() int {
	if g.evex {
		return 2 * g.width
	}
	return g.width
}

// loadTable returns the first entries of a table as vectors, with zeros past its size.
func (g *gen) loadTable(table, size reg.Register, entries int) []value {
	sizes := g.newValue()
	g.VMOVQ(size, resize(sizes, 1))
	g.VPBROADCASTQ(resize(sizes, 1), sizes)
	var vectors []value
	for lo := 0; lo < entries; lo += g.width {
		positions := make([]uint64, g.width)
		for i := range positions {
			positions[i] = uint64(lo + i)
		}
		valid := g.compareIntegers(g.VPCMPGTQ, sizes, g.copy(g.table(positions...)))
		vectors = append(vectors, g.loadMasked(valid, operand.Mem{Base: table, Disp: 8 * lo}))
	}
	return vectors
}

// lookUp returns the table's entries at j, taking each from the page that holds it.
func (g *gen) lookUp(table []value, j value) value {
	selector := j
	if !g.evex { // VPERMD moves halves of float64s: 2j and 2j + 1
		low := g.binary(g.VPADDQ, j, j)
		selector = g.or(g.or(low, g.unary(g.VPSLLQ, low, operand.U8(32))), constant(1<<32))
	}
	var result value
	for lo := 0; lo < len(table)*g.width; lo += g.pageSize() {
		var entry value
		if page := table[lo/g.width:]; g.evex {
			entry = g.copy(selector)
			g.VPERMI2PD(page[1], page[0], entry)
		} else {
			entry = g.binary(g.VPERMD, selector, page[0])
		}
		if lo > 0 {
			entry = g.choose(g.compareIntegers(g.VPCMPGTQ, j, constant(lo-1)), entry, result)
		}
		result = entry
	}
	return result
}

// gatherSmall has a loop for each power of two pages, up to where plain loads are as fast.
func gatherSmall(g *gen) {
	limit := g.pageSize() * g.width / 2
	dst, at, table, size := g.indexed("dst", limit)
	done := g.newLabel("done")
	for entries := g.pageSize(); entries <= limit; entries *= 2 {
		larger := g.newLabel("larger")
		g.CMPQ(size, imm(entries))
		g.JGT(larger)
		vectors := g.loadTable(table, size, entries)
		g.wholeVectors(2, func(count int) {
			g.inTurn(count, func(int) { g.store(dst, g.lookUp(vectors, g.positions(at))) })
		}, nil)
		g.JMP(done)
		g.Label(string(larger))
	}
	g.Label(string(done))
}

// addWhere adds x to acc in the lanes where m holds.
func (g *gen) addWhere(m mask, acc, x value) {
	if g.evex {
		g.VADDPD(x, acc, m, acc)
	} else {
		g.update(g.VADDPD, acc, g.keep(m, x))
	}
}

// scatterSmall sums each entry's rows in a register, so no addition waits for a store.
// Its cost grows with the table, so it takes only the very smallest.
func scatterSmall(g *gen) {
	x, at, table, size := g.indexed("x", g.width+2)
	next := g.copy(constant(0))
	g.inGroups(size, func(count int) {
		entries := make([]value, count)
		for k := range entries {
			entries[k] = g.copy(next)
			g.update(g.VPADDQ, next, constant(1))
		}
		step := func(acc []value) {
			j, v := g.positions(at), g.load(x)
			for k, entry := range entries {
				g.addWhere(g.compareIntegers(g.VPCMPEQQ, j, entry), acc[k], v)
			}
		}
		sums := g.foldVectors(fold{unroll: 2, start: zeros(count), step: step, combine: g.addEach}, g.inTurn)
		g.narrowing(func() { g.halve(sums, g.addEach) })
		g.addToNext(table, sums)
	})
}
