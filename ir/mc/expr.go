package mc

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/mcgen-dev/mcgen/ir"
)

// An Expr is a number for each position along some named dims. The zero Expr
// is not usable: start a running sum with mc.Add(0).
type Expr struct {
	model *Model // nil for a plain number
	node  *ir.Node

	isNumber bool
	number   float64

	dims    ir.Dims // may hold dims along which node is constant
	scans   ir.Dims // the dims of the enclosing scans whose state it reads
	integer bool
	into    *ir.Dim // the dim that its values are certain to be positions of
	counter bool    // it is a Dim's Pos

	param *param // set if it is a parameter itself
	edits *edits // set by Insert, Delete and Replace

	broken  bool // made from a mistake
	pending Mistakes
}

var inf = math.Inf(1)

func num(v float64) Expr { return Expr{isNumber: true, number: v} }

// String writes the expression as a formula.
func (x Expr) String() string {
	switch {
	case x.node != nil:
		return ir.Formula(x.node)
	case x.isNumber:
		return strings.TrimPrefix(strconv.FormatFloat(x.number, 'g', -1, 64), "+")
	}
	return "?"
}

// is reports whether x is the number v.
func (x Expr) is(v float64) bool { return x.isNumber && x.number == v || x.node != nil && x.node.Is(v) }

// static reports whether x is known once the data is.
func (x Expr) static() bool { return x.isNumber || x.node.Static() }

// ownDims are the dims that x can be reduced or picked along.
func (x Expr) ownDims() ir.Dims { return x.dims.Without(x.scans...) }

// declared is where x was declared, if it is data or a parameter.
func (x Expr) declared() ir.Pos {
	if x.node != nil && x.node.Op == ir.Read {
		return x.node.Input.Pos
	}
	return ir.Pos{}
}

// in returns x as a node of m.
func (x Expr) in(m *Model) *ir.Node {
	if x.sound().isNumber {
		return m.ir.Graph.Const(x.number)
	}
	return x.node
}

// expr wraps a node that has the dims of the given operands, as well as its own.
func (m *Model) expr(node *ir.Node, from ...Expr) Expr {
	x := Expr{model: m, node: node, dims: node.Dims}
	for _, operand := range from {
		x.dims, x.scans = x.dims.With(operand.dims...), x.scans.With(operand.scans...)
	}
	return x
}

func (x Expr) asInteger(integer bool) Expr {
	x.integer = integer
	return x
}

// operand turns what the user passed into an Expr.
func operand(x any) Expr {
	if e, ok := x.(Expr); ok {
		if e.node == nil && !e.isNumber && !e.broken {
			fail("an operand is an mc.Expr that was never set").try("assign it first; to start a running sum, use mc.Add(0)")
		}
		return e
	}
	switch v := reflect.ValueOf(x); {
	case v.CanInt():
		return num(float64(v.Int())).asInteger(true)
	case v.CanUint():
		return num(float64(v.Uint())).asInteger(true)
	case v.CanFloat():
		if math.IsNaN(v.Float()) {
			fail("an operand is NaN").try("check the Go arithmetic that made it")
		}
		return num(v.Float())
	}
	remedy := "pass an mc.Expr or a Go number"
	switch x.(type) {
	case Dim:
		remedy = "use the dim's Size() or Pos()"
	case Dist:
		remedy = "declare a variable with that prior: m.Param(name, prior)"
	case []float64, []int, []Expr, []any:
		remedy = "make it an expression with mc.Stack, or declare it with m.Data"
	}
	fail("an operand has type %T", x).try("%s", remedy)
	return Expr{}
}

// A call is the model, operands and dims given to one function of the DSL.
type call struct {
	model    *Model
	operands []any
	dims     []Dim
	edited   bool // the operands may have edits
}

// with starts a call from its operands.
func with(operands ...any) call { return call{operands: operands} }

// with starts a call of one of m's methods.
func (m *Model) with(operands ...any) call { return call{model: m, operands: operands} }

func (c call) over(dims ...Dim) call {
	c.dims = dims
	return c
}

// do checks the operands and dims, and hands them to build. The model is nil
// if all operands are plain numbers and there are no dims.
func (c call) do(build func(m *Model, x []Expr) Expr) (result Expr) {
	m := c.owner()
	m.checkSize()
	operands := make([]Expr, len(c.operands))
	defer func() {
		for _, x := range operands {
			if result.broken && x.node != nil {
				m.lost = append(m.lost, x.node)
			}
		}
	}()
	var pending Mistakes
	for i, raw := range c.operands {
		operands[i] = attempt(m, func() Expr { return operand(raw).belongingTo(m).unedited(c.edited).sound() })
		pending = append(pending, operands[i].pending...)
	}
	if slices.ContainsFunc(operands, func(x Expr) bool { return x.broken }) {
		return brokenBy(m, pending...)
	}
	return attempt(m, func() Expr {
		checkDims(m, c.dims)
		return build(m, operands).sound()
	})
}

func (c call) owner() *Model {
	m := c.model
	for _, x := range c.operands {
		if e, ok := x.(Expr); ok && m == nil {
			m = e.model
		}
	}
	for _, d := range c.dims {
		if m == nil {
			m = d.model
		}
	}
	return m
}

func (x Expr) belongingTo(m *Model) Expr {
	if x.model != nil && x.model != m && x.broken {
		fail("an operand is made from an expression of another model").try("share Go functions between models, not expressions")
	}
	if x.model != nil && x.model != m {
		fail("%s belongs to another model", x).try("declare it again in this one; share Go functions between models, not expressions")
	}
	return x
}

// whole reports whether x is an integer. A Go number may be written 2.0.
func (x Expr) whole() bool { return x.integer || x.isNumber && math.Mod(x.number, 1) == 0 }

func (x Expr) needInteger(role, remedy string) {
	if x.whole() {
		return
	}
	fail("%s must be an integer, but %s is real", role, x).see(x.declared(), "%q is declared real here", x.String()).try("%s", remedy)
}

// needData fails if x depends on parameters.
func (x Expr) needData(role, remedy string) {
	if !x.static() {
		fail("%s must be data, but %s depends on parameters", role, x).try("%s", remedy)
	}
}

// closed fails if x has escaped from the step of a scan or an ODE.
func (x Expr) closed() Expr {
	if x.sound().node != nil && len(x.node.Open) > 0 {
		fail("the state of a scan or ODE is used outside its step function").try("use the result of mc.Scan or mc.ODE instead")
	}
	return x
}
