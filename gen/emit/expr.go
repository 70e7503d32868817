package emit

import (
	"maps"
	"math"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcgen-dev/mcgen/gen/lower"
	"github.com/mcgen-dev/mcgen/ir"
)

// An expr is a Go expression, with how tightly it binds.
type expr struct {
	code     jen.Code
	level    int
	constant bool
	value    float64
	opposite *expr // itself without its leading minus sign, if it has one
	seen     *bool // for a loop's counter, set once it is printed
}

func levelOf(op ir.Op) int {
	level, _ := op.Precedence()
	return level
}

func atom(code jen.Code) expr { return expr{code: code, level: levelOf(ir.Read)} }

func literal(v float64) expr {
	x := atom(jen.Op(strconv.FormatFloat(v, 'g', -1, 64)))
	switch {
	case math.IsNaN(v):
		return atom(jen.Qual("math", "NaN").Call())
	case math.IsInf(v, 0):
		return atom(jen.Qual("math", "Inf").Call(jen.Lit(int(math.Copysign(1, v)))))
	case v == math.Trunc(v) && math.Abs(v) < 1<<31:
		x.code = jen.Lit(int(v))
	}
	if x.constant, x.value = true, v; v < 0 {
		opposite := literal(-v)
		x.level, x.opposite = levelOf(ir.Neg), &opposite
	}
	return x
}

func (x expr) is(v float64) bool { return x.constant && x.value == v }

// within brackets x unless it binds at least as tightly as level.
func (x expr) within(level int) jen.Code {
	if x.level < level {
		return jen.Parens(x.code)
	}
	return x.code
}

func infix(x expr, op ir.Op, y expr) expr {
	level := levelOf(op)
	return expr{code: jen.Add(x.within(level)).Op(op.Rule().Go).Add(y.within(level + 1)), level: level}
}

// arithmetic is infix, but writes a + -b as a - b.
func arithmetic(x expr, op ir.Op, y expr) expr {
	switch {
	case op == ir.Add && y.opposite != nil:
		return infix(x, ir.Sub, *y.opposite)
	case op == ir.Sub && y.opposite != nil:
		return infix(x, ir.Add, *y.opposite)
	}
	result := infix(x, op, y)
	if op == ir.Mul && x.opposite != nil {
		opposite := infix(*x.opposite, op, y)
		result.opposite = &opposite
	}
	return result
}

// plus and times build positions and sizes, and leave out what does nothing.
func (x expr) plus(y expr) expr {
	switch {
	case x.constant && y.constant:
		return literal(x.value + y.value)
	case x.is(0):
		return y
	case y.is(0):
		return x
	}
	return infix(x, ir.Add, y)
}

func (x expr) times(y expr) expr {
	switch {
	case x.constant && y.constant:
		return literal(x.value * y.value)
	case x.is(0) || y.is(1):
		return x
	case x.is(1): // a stride y of 0 stays, or the loop counter x would be unused
		return y
	}
	return infix(x, ir.Mul, y)
}

// A scope is a step at some position, in which expressions can be spelled.
type scope struct {
	*function
	reads map[*ir.Node]*lower.Array
	at    map[*ir.Dim]expr

	blocked *ir.Dim // the dim of the blocked loop that it is in, if any
	lane    expr    // the position within the current block
}

// moved is s with another position along d.
func (s scope) moved(d *ir.Dim, position expr) scope {
	at := map[*ir.Dim]expr{}
	maps.Copy(at, s.at)
	at[d], s.at = position, at
	return s
}

// position is the current position along d.
func (s scope) position(d *ir.Dim) expr {
	position := s.at[d]
	if position.seen != nil {
		*position.seen = true
	}
	return position
}

// number spells n as a float64.
func (s scope) number(n *ir.Node) expr {
	if a := s.reads[n]; a != nil {
		s.used[a] = true
		return atom(s.element(a))
	}
	switch {
	case n.Op == ir.Const:
		return literal(n.Value)
	case n.Op == ir.Length, n.Op == ir.Position:
		return atom(jen.Float64().Call(s.integer(n).code))
	case n.Op == ir.Gather:
		return s.moved(n.Axes[0], s.integer(n.Args[1])).number(n.Args[0])
	case n.Op.Searches():
		return atom(jen.Add(s.number(n.Args[0]).code).Dot(goName(n.Op)).Call(s.number(n.Args[1]).code))
	case n.Op.Draws():
		draw := strings.TrimPrefix(goName(n.Op), "Draw")
		return atom(jen.Qual(randomPath, draw).Call(append([]jen.Code{s.generator()}, s.numbers(n.Args)...)...))
	case n.Boolean():
		return atom(jen.Qual(specialPath, "Bool").Call(s.condition(n).code))
	case n.Op == ir.Neg:
		x := s.number(n.Args[0])
		return expr{code: jen.Op("-").Add(x.within(levelOf(ir.Neg) + 1)), level: levelOf(ir.Neg), opposite: &x}
	}
	if _, operator := n.Op.Precedence(); operator {
		return arithmetic(s.number(n.Args[0]), n.Op, s.number(n.Args[1]))
	}
	pkg, name, _ := strings.Cut(n.Op.Rule().Go, ".")
	if pkg == "special" {
		pkg = specialPath
	}
	return atom(jen.Qual(pkg, name).Call(s.numbers(n.Args)...))
}

func (s scope) numbers(nodes []*ir.Node) []jen.Code {
	codes := make([]jen.Code, len(nodes))
	for i, n := range nodes {
		codes[i] = s.number(n).code
	}
	return codes
}

// integer spells n as an int.
func (s scope) integer(n *ir.Node) expr {
	switch n.Op {
	case ir.Const:
		return literal(n.Value)
	case ir.Length:
		return s.extent(n.Axes[0])
	case ir.Position:
		return s.position(n.Axes[0])
	}
	return atom(jen.Int().Call(s.number(n).code))
}

// condition spells "n is not 0" as a bool.
func (s scope) condition(n *ir.Node) expr {
	if !s.spellsTest(n) {
		return infix(s.number(n), ir.Ne, literal(0))
	}
	x, y := n.Args[0], n.Args[1]
	switch {
	case n.Op == ir.And, n.Op == ir.Or:
		return infix(s.condition(x), n.Op, s.condition(y))
	case n.Op == ir.Eq && y.Is(0) && s.spellsTest(x):
		return not(s.condition(x))
	}
	return infix(s.number(x), n.Op, s.number(y))
}

func (s scope) spellsTest(n *ir.Node) bool { return n.Boolean() && s.reads[n] == nil }

func not(x expr) expr {
	return expr{code: jen.Op("!").Add(x.within(levelOf(ir.Neg) + 1)), level: levelOf(ir.Neg)}
}
