package main

import (
	"fmt"
	"go/token"
	"go/types"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// gen writes the kernels of one target.
type gen struct {
	*build.Context
	target
	pool constantPool
	body
}

// body is the state of the function being written.
type body struct {
	kernel kernel
	fn     *ir.Function
	labels int
	n      reg.Register // the kernel's length

	held      map[string]value // constants kept in registers
	heldLoads []ir.Node        // their loads, which go ahead of the body

	row    reg.Register // the loop's position
	offset int          // rows from there to the vector being written
	lanes  int          // of that vector: the target's width, or fewer in a tail
	tail   mask         // its valid lanes, in a masked tail
}

// Both labels lead to the next version of the kernel.
const (
	fallback    = operand.LabelRef("fallback")    // the arguments do not suit this one
	unsupported = operand.LabelRef("unsupported") // the processor does not, so no vector instruction may run
)

func newGen(t target) *gen {
	g := &gen{Context: build.NewContext(), target: t}
	g.ConstraintExpr("!purego")
	return g
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (k kernel) types() *types.Signature {
	return must(types.Eval(token.NewFileSet(), nil, token.NoPos, "func"+k.signature)).Type.(*types.Signature)
}

func (g *gen) function(k kernel) {
	g.Function(k.name + g.suffix)
	g.Attributes(attr.NOSPLIT)
	g.Pragma("noescape")
	g.SignatureExpr("func" + k.signature)
	functions := must(g.Result()).Functions()
	g.body = body{kernel: k, fn: functions[len(functions)-1], lanes: g.width, held: map[string]value{}}

	g.compareWithConstant("CMPB", symbol("active"), g.name)
	g.JB(unsupported)
	start := len(g.fn.Nodes)
	k.write(g)
	g.placeConstants(start)
	g.VZEROUPPER()
	g.RET()

	g.Label(string(fallback))
	g.VZEROUPPER()
	g.Label(string(unsupported))
	g.Instruction(&ir.Instruction{Opcode: "JMP", Operands: []operand.Op{symbol(k.name + g.next)}, IsTerminal: true})
}

// compareWithConstant compares x with a constant of package vec, which go_asm.h defines.
func (g *gen) compareWithConstant(opcode string, x operand.Op, name string) {
	g.Instruction(&ir.Instruction{
		Opcode:   opcode,
		Operands: []operand.Op{x, operand.LabelRef("$const_" + name)},
		Inputs:   []operand.Op{x},
	})
}

// symbol addresses a name in package vec.
func symbol(name string) operand.Mem {
	return operand.NewDataAddr(operand.Symbol{Name: "·" + name}, 0)
}

func address(c gotypes.Component) operand.Mem { return must(c.Resolve()).Addr }

func (g *gen) length(slice string) reg.Register { return g.Load(g.Param(slice).Len(), g.GP64()) }

func (g *gen) base(slice string) reg.Register { return g.Load(g.Param(slice).Base(), g.GP64()) }

// arguments loads every parameter, in order: pointers to the slices and broadcasts of
// the scalars. The first slice sets the length; if another is shorter, the kernel falls back.
func (g *gen) arguments() (slices []reg.Register, scalars []value) {
	var inputs []string
	for p := range g.kernel.types().Params().Variables() {
		if _, ok := p.Type().(*types.Slice); !ok {
			scalars = append(scalars, g.broadcast(address(g.Param(p.Name()))))
			continue
		}
		if g.n == nil {
			g.n = g.length(p.Name())
		} else {
			g.CMPQ(address(g.Param(p.Name()).Len()), g.n)
			g.JLT(fallback)
			inputs = append(inputs, p.Name())
		}
		slices = append(slices, g.base(p.Name()))
	}
	if len(inputs) > 0 {
		g.fetchAhead(inputs, slices[1:])
	}
	return slices, scalars
}

// fetchAhead asks for the next block of each input that is a block of a column too long for the caches.
func (g *gen) fetchAhead(inputs []string, bases []reg.Register) {
	done := g.newLabel("fetched")
	g.CMPQ(g.n, imm(blockBytes/8))
	g.JNE(done)
	for i, name := range inputs {
		near, loop := g.newLabel("near"), g.newLabel("fetch")
		g.CMPQ(address(g.Param(name).Cap()), imm(farStride/8))
		g.JLT(near)
		at := g.copyOf(imm(-blockBytes))
		g.Label(string(loop))
		g.PREFETCHT1(operand.Mem{Base: bases[i], Index: at, Scale: 1, Disp: 2 * blockBytes})
		g.ADDQ(imm(cacheLine), at)
		g.JNE(loop)
		g.Label(string(near))
	}
	g.Label(string(done))
}

// returns sets the results to the first lanes of vs.
func (g *gen) returns(vs ...value) {
	for i, v := range vs {
		g.VMOVSD(resize(v, 1), address(g.ReturnIndex(i)))
	}
}

func (g *gen) newLabel(name string) operand.LabelRef {
	g.labels++
	return operand.LabelRef(fmt.Sprint(name, g.labels))
}

// copyOf returns a new general register that holds r.
func (g *gen) copyOf(r operand.Op) reg.Register {
	c := g.GP64()
	g.MOVQ(r, c)
	return c
}

// zeroed returns a new general register that holds 0.
func (g *gen) zeroed() reg.Register {
	r := g.GP64()
	g.XORL(r.As32(), r.As32())
	return r
}

func imm(n int) operand.Op { return operand.I32(n) }
