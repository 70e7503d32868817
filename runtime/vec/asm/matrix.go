package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var matrixKernels = []kernel{
	{"matVec", "(dst, x []float64, stride int, coef []float64)", matVec},
	{"addScaledMatVec", "(dst, base []float64, a float64, x []float64, stride int, coef []float64)", addScaledMatVec},
	{"matVec4", "(dst []float64, rows int, x []float64, stride int, coef []float64, columns int)", matVec4},
	{"matTVec", "(acc, x []float64, stride int, w []float64)", matTVec},
}

// A matrix with columns farStride bytes apart is too large for the caches, and is more streams than
// the processor follows by itself. So matVec asks for each column's next block while it reads this one.
const (
	farStride  = 1 << 19
	blockBytes = 256 * 8
	cacheLine  = 64
)

// matrix loads the shape of x, with its stride in bytes. It falls back
// if the matrix is empty or does not lie within x.
func (g *gen) matrix(rowsOf, columnsOf string) (columns, stride reg.Register) {
	g.n, columns = g.length(rowsOf), g.length(columnsOf)
	stride = g.Load(g.Param("stride"), g.GP64())
	g.TESTQ(g.n, g.n)
	g.JEQ(fallback)
	g.TESTQ(stride, stride)
	g.JLT(fallback)
	end := g.copyOf(columns)
	g.DECQ(end)
	g.JLT(fallback)
	g.IMULQ(stride, end)
	g.JO(fallback)
	g.ADDQ(g.n, end)
	g.CMPQ(end, address(g.Param("x").Len()))
	g.JHI(fallback)
	g.SHLQ(operand.U8(3), stride)
	return columns, stride
}

// addColumns adds the columns, times coef, to a band of vectors, which stays in registers.
func (g *gen) addColumns(band []value, x, coef, columns, stride reg.Register, prefetch bool) {
	column, k, loop := g.GP64(), g.zeroed(), g.newLabel("column")
	g.LEAQ(g.element(x), column)
	g.Label(string(loop))
	c := g.broadcast(operand.Mem{Base: coef, Index: k, Scale: 8})
	for u, acc := range band {
		g.addProduct(acc, c, g.vectorAt(operand.Mem{Base: column, Disp: 8 * u * g.width}))
		if prefetch && 8*u*g.width%cacheLine == 0 {
			g.PREFETCHT1(operand.Mem{Base: column, Disp: 8*u*g.width + blockBytes})
		}
	}
	g.ADDQ(stride, column)
	g.INCQ(k)
	g.CMPQ(k, columns)
	g.JLT(loop)
}

func matVec(g *gen) {
	columns, stride := g.matrix("dst", "coef")
	dst, x, coef := g.base("dst"), g.base("x"), g.base("coef")
	pass := func(prefetch bool) {
		g.eachInPieces(8, func(count int) {
			band := make([]value, count)
			g.inTurn(count, func(u int) { band[u] = g.load(dst) })
			g.addColumns(band, x, coef, columns, stride, prefetch)
			g.inTurn(count, func(u int) { g.store(dst, band[u]) })
		})
	}
	far, done := g.newLabel("far"), g.newLabel("done")
	g.CMPQ(stride, operand.U32(farStride))
	g.JGE(far)
	pass(false)
	g.JMP(done)
	g.Label(string(far))
	pass(true)
	g.Label(string(done))
}

// matVec4 loads each vector of x once for four results. MatVec4 has checked its arguments.
func matVec4(g *gen) {
	const results = 4
	g.n = g.Load(g.Param("rows"), g.GP64())
	columns, stride := g.Load(g.Param("columns"), g.GP64()), g.Load(g.Param("stride"), g.GP64())
	g.SHLQ(operand.U8(3), stride)
	dst, x, coef := g.base("dst"), g.base("x"), g.base("coef")
	g.eachInPieces(g.width/2, func(count int) {
		sums := g.copies(zeros(results * count))
		column, weights, left, loop := g.GP64(), g.copyOf(coef), g.copyOf(columns), g.newLabel("column")
		g.LEAQ(g.element(x), column)
		g.Label(string(loop))
		band := make([]value, count)
		for u := range band {
			band[u] = g.register(g.vectorAt(operand.Mem{Base: column, Disp: 8 * u * g.width}))
		}
		for r := range results {
			c := g.broadcast(operand.Mem{Base: weights, Disp: 8 * r})
			for u, v := range band {
				g.addProduct(sums[r*count+u], c, v)
			}
		}
		g.ADDQ(stride, column)
		g.ADDQ(stride, weights)
		g.DECQ(left)
		g.JNE(loop)
		out := g.copyOf(dst)
		for r := range results {
			g.inTurn(count, func(u int) { g.store(out, sums[r*count+u]) })
			g.ADDQ(stride, out)
		}
	})
}

func addScaledMatVec(g *gen) {
	columns, stride := g.matrix("dst", "coef")
	g.CMPQ(address(g.Param("base").Len()), g.n)
	g.JLT(fallback)
	dst, base, x, coef := g.base("dst"), g.base("base"), g.base("x"), g.base("coef")
	a := g.broadcast(address(g.Param("a")))
	g.eachInPieces(8, func(count int) {
		band := g.copies(zeros(count))
		g.addColumns(band, x, coef, columns, stride, false)
		g.inTurn(count, func(u int) { g.store(dst, g.mulAdd(band[u], a, g.at(base))) })
	})
}

func matTVec(g *gen) {
	columns, stride := g.matrix("w", "acc")
	acc, x, w := g.base("acc"), g.base("x"), g.base("w")
	g.inGroups(columns, func(count int) {
		group := make([]reg.Register, count)
		for k := range group {
			group[k] = g.copyOf(x)
			g.ADDQ(stride, x)
		}
		g.addToNext(acc, g.dots(w, group))
	})
}
