package ir

import (
	"maps"
	"math"

	"github.com/mcgen-dev/mcgen/runtime/special"
)

// Arithmetic, logic and the elementary functions.
const (
	Add       Op = "add"
	Sub       Op = "sub"
	Mul       Op = "mul"
	Div       Op = "div"
	Neg       Op = "neg"
	Weigh     Op = "weigh"     // a product that is 0 if either factor is, even against Inf or NaN
	WeighDiv  Op = "weigh_div" // a quotient that is 0 if its numerator is
	Pow       Op = "pow"
	Square    Op = "square"
	Sqrt      Op = "sqrt"
	Abs       Op = "abs"
	Sign      Op = "sign"
	Floor     Op = "floor"
	Min       Op = "min"
	Max       Op = "max"
	Eq        Op = "eq"
	Ne        Op = "ne"
	Lt        Op = "lt"
	Le        Op = "le"
	And       Op = "and"
	Or        Op = "or"
	Where     Op = "where"
	RejectNaN Op = "reject_nan" // −Inf in place of NaN
	Exp       Op = "exp"
	Expm1     Op = "expm1"
	Log       Op = "log"
	Log1p     Op = "log1p"
	Logistic  Op = "logistic"
	Logit     Op = "logit"
	Softplus  Op = "softplus"
	Log1mExp  Op = "log1mexp"
	LogAddExp Op = "logaddexp"
	Sin       Op = "sin"
	Cos       Op = "cos"
	Atan2     Op = "atan2"
	Tanh      Op = "tanh"
)

// rules is filled by init because the rules build nodes, which reads rules.
var rules = map[Op]*Rule{}

func init() {
	for _, table := range []map[Op]*Rule{arithmeticRules(), logicRules(), elementaryRules(), specialRules()} {
		maps.Copy(rules, table)
	}
}

var inf = math.Inf(1)

func arithmeticRules() map[Op]*Rule {
	product := func(x []Interval) Interval { return x[0].mul(x[1]) }
	quotient := func(x []Interval) Interval { return x[0].div(x[1]) }
	factors := func(_ *Node, x []*Node) []*Node { return []*Node{x[1], x[0]} }
	return map[Op]*Rule{
		Add: {Arity: 2, Exposes: 2, Commutes: true, Result: KeepsInt, Go: "+", Kernel: "Add",
			Eval:     func(x []float64) float64 { return x[0] + x[1] },
			Range:    func(x []Interval) Interval { return x[0].add(x[1]) },
			Partials: func(y *Node, _ []*Node) []*Node { return []*Node{y.Num(1), y.Num(1)} }},
		Sub: {Arity: 2, Exposes: 2, Result: KeepsInt, Go: "-", Kernel: "Sub",
			Eval:     func(x []float64) float64 { return x[0] - x[1] },
			Range:    func(x []Interval) Interval { return x[0].add(x[1].neg()) },
			Partials: func(y *Node, _ []*Node) []*Node { return []*Node{y.Num(1), y.Num(-1)} }},
		Neg: {Arity: 1, Exposes: 1, Result: KeepsInt, Go: "-",
			Eval:     func(x []float64) float64 { return -x[0] },
			Range:    func(x []Interval) Interval { return x[0].neg() },
			Partials: slope(func(y, _ *Node) *Node { return y.Num(-1) })},
		Mul: {Arity: 2, Exposes: 2, Commutes: true, Result: KeepsInt, Go: "*", Kernel: "Mul", Range: product, Partials: factors,
			Eval: func(x []float64) float64 { return x[0] * x[1] }},
		Weigh: {Arity: 2, Commutes: true, Result: KeepsInt, Go: "special.Weigh", Kernel: "Weigh", Range: product, Partials: factors,
			Eval: binaryOf(special.Weigh)},
		Div: {Arity: 2, Exposes: 1, Go: "/", Kernel: "Div", Range: quotient,
			Eval:     func(x []float64) float64 { return x[0] / x[1] },
			Partials: func(y *Node, x []*Node) []*Node { return []*Node{x[1].Inverse(), y.Div(x[1]).Neg()} }},
		WeighDiv: {Arity: 2, Go: "special.WeighDiv", Kernel: "WeighDiv", Range: quotient, Eval: binaryOf(special.WeighDiv),
			Partials: func(y *Node, x []*Node) []*Node { return []*Node{x[1].Inverse(), Apply(WeighDiv, y, x[1]).Neg()} }},
		Pow: {Arity: 2, Steep: true, Go: "math.Pow", Eval: binaryOf(math.Pow),
			Range: func(x []Interval) Interval {
				if x[0].Above(0) {
					return Positive
				}
				return Anything
			},
			Partials: func(y *Node, x []*Node) []*Node {
				return []*Node{Apply(Weigh, x[1], Apply(Pow, x[0], x[1].Plus(-1))), Apply(Weigh, y, Apply(Log, x[0]))}
			}},
		Square: {Arity: 1, Exposes: 1, Result: KeepsInt, Go: "special.Square",
			Eval:     unaryOf(special.Square),
			Range:    func(x []Interval) Interval { return x[0].abs().mul(x[0].abs()) },
			Partials: slope(func(_, x *Node) *Node { return x.Times(2) })},
		Sqrt: {Arity: 1, Exposes: 1, Steep: true, Go: "math.Sqrt", Kernel: "Sqrt", Eval: unaryOf(math.Sqrt),
			Range: func(x []Interval) Interval {
				root := monotone(math.Sqrt, 0, inf)(x)
				root.Wild = x[0].Lo < 0
				return root
			},
			Partials: slope(func(y, _ *Node) *Node { return y.Num(0.5).Div(y) })},
		Abs: {Arity: 1, Exposes: 1, Result: KeepsInt, Go: "math.Abs", Kernel: "Abs", Eval: unaryOf(math.Abs),
			Range:    func(x []Interval) Interval { return x[0].abs() },
			Partials: slope(func(_, x *Node) *Node { return Apply(Sign, x) })},
		Sign: {Arity: 1, Result: GivesInt, Go: "special.Sign", Eval: unaryOf(special.Sign), Range: always(Interval{Lo: -1, Hi: 1})},
		Floor: {Arity: 1, Result: GivesInt, Go: "math.Floor", Kernel: "Floor", Eval: unaryOf(math.Floor),
			Range: func(x []Interval) Interval { return spanning(false, math.Floor(x[0].Lo), x[0].Hi) }},
	}
}

func logicRules() map[Op]*Rule {
	test := func(operator, kernel string, holds func(a, b float64) bool, bound func([]Interval) Interval) *Rule {
		return &Rule{Arity: 2, Result: GivesBoolean, Go: operator, Kernel: kernel, Range: bound,
			Eval: func(x []float64) float64 { return special.Bool(holds(x[0], x[1])) }}
	}
	return map[Op]*Rule{
		Eq:  test("==", "Equal", func(a, b float64) bool { return a == b }, always(Unit)),
		Ne:  test("!=", "NotEqual", func(a, b float64) bool { return a != b }, always(Unit)),
		Lt:  test("<", "Less", func(a, b float64) bool { return a < b }, ordered(false)),
		Le:  test("<=", "LessEq", func(a, b float64) bool { return a <= b }, ordered(true)),
		And: test("&&", "", func(a, b float64) bool { return a != 0 && b != 0 }, always(Unit)),
		Or:  test("||", "", func(a, b float64) bool { return a != 0 || b != 0 }, always(Unit)),
		RejectNaN: {Arity: 1, Go: "special.RejectNaN", Eval: unaryOf(special.RejectNaN),
			Partials: slope(func(y, _ *Node) *Node { return y.Num(1) })},
		Where: {Arity: 3, Result: KeepsInt, Selects: true, Go: "special.Where", Kernel: "Where",
			Eval:  func(x []float64) float64 { return special.Where(x[0], x[1], x[2]) },
			Range: func(x []Interval) Interval { return x[1].hull(x[2]) },
			Partials: func(y *Node, x []*Node) []*Node {
				return []*Node{y.Num(0), x[0], Apply(Eq, x[0], y.Num(0))}
			}},
		Min: {Arity: 2, Result: KeepsInt, Selects: true, Go: "special.Min", Kernel: "Min",
			Eval:  func(x []float64) float64 { return min(x[0], x[1]) },
			Range: func(x []Interval) Interval { return spanning(false, min(x[0].Lo, x[1].Lo), min(x[0].Hi, x[1].Hi)) },
			Partials: func(_ *Node, x []*Node) []*Node {
				return []*Node{Apply(Le, x[0], x[1]), Apply(Lt, x[1], x[0])}
			}},
		Max: {Arity: 2, Result: KeepsInt, Selects: true, Go: "special.Max", Kernel: "Max",
			Eval:  func(x []float64) float64 { return max(x[0], x[1]) },
			Range: func(x []Interval) Interval { return spanning(false, max(x[0].Lo, x[1].Lo), max(x[0].Hi, x[1].Hi)) },
			Partials: func(_ *Node, x []*Node) []*Node {
				return []*Node{Apply(Le, x[1], x[0]), Apply(Lt, x[0], x[1])}
			}},
	}
}

func elementaryRules() map[Op]*Rule {
	// increasing describes a function that is finite strictly between lo and hi.
	increasing := func(name, kernel string, f func(float64) float64, lo, hi float64, d func(y, x *Node) *Node) *Rule {
		return &Rule{Arity: 1, Go: name, Kernel: kernel, Eval: unaryOf(f), Range: monotone(f, lo, hi), Partials: slope(d)}
	}
	unbounded := func(r *Rule) *Rule {
		r.Exposes = 1
		return r
	}
	wave := always(Interval{Lo: -1, Hi: 1})
	return map[Op]*Rule{
		Exp:   increasing("special.Exp", "Exp", math.Exp, -inf, inf, func(y, _ *Node) *Node { return y }),
		Expm1: increasing("math.Expm1", "Expm1", math.Expm1, -inf, inf, func(_, x *Node) *Node { return Apply(Exp, x) }),
		Log:   unbounded(increasing("special.Log", "Log", math.Log, 0, inf, func(_, x *Node) *Node { return x.Inverse() })),
		Log1p: unbounded(increasing("special.Log1p", "Log1p", math.Log1p, -1, inf,
			func(_, x *Node) *Node { return x.Plus(1).Inverse() })),
		Tanh: increasing("math.Tanh", "Tanh", math.Tanh, -inf, inf,
			func(y, _ *Node) *Node { return y.Num(1).Sub(Apply(Square, y)) }),
		Logistic: increasing("special.Logistic", "Logistic", special.Logistic, -inf, inf,
			func(y, _ *Node) *Node { return y.Mul(y.Num(1).Sub(y)) }),
		Logit: increasing("special.Logit", "", special.Logit, 0, 1,
			func(_, x *Node) *Node { return x.Mul(x.Num(1).Sub(x)).Inverse() }),
		Softplus: increasing("special.Softplus", "Softplus", special.Softplus, -inf, inf,
			func(_, x *Node) *Node { return Apply(Logistic, x) }),
		Log1mExp: {Arity: 1, Go: "special.Log1mExp", Kernel: "Log1mExp", Eval: unaryOf(special.Log1mExp), Range: monotone(special.Log1mExp, -inf, 0),
			Partials: slope(func(_, x *Node) *Node { return Apply(Expm1, x.Neg()).Inverse().Neg() })},
		LogAddExp: {Arity: 2, Commutes: true, Go: "special.LogAddExp", Eval: binaryOf(special.LogAddExp), Range: always(Finite),
			Partials: func(y *Node, x []*Node) []*Node { return []*Node{Apply(Exp, x[0].Sub(y)), Apply(Exp, x[1].Sub(y))} }},
		Sin: {Arity: 1, Go: "math.Sin", Kernel: "Sin", Eval: unaryOf(math.Sin), Range: wave,
			Partials: slope(func(_, x *Node) *Node { return Apply(Cos, x) })},
		Cos: {Arity: 1, Go: "math.Cos", Kernel: "Cos", Eval: unaryOf(math.Cos), Range: wave,
			Partials: slope(func(_, x *Node) *Node { return Apply(Sin, x).Neg() })},
		Atan2: {Arity: 2, Go: "math.Atan2", Eval: binaryOf(math.Atan2), Range: always(Interval{Lo: -math.Pi, Hi: math.Pi}),
			Partials: func(_ *Node, x []*Node) []*Node {
				norm := Apply(Square, x[0]).Add(Apply(Square, x[1]))
				return []*Node{x[1].Div(norm), x[0].Div(norm).Neg()}
			}},
	}
}

func unaryOf(f func(float64) float64) func([]float64) float64 {
	return func(x []float64) float64 { return f(x[0]) }
}

func binaryOf(f func(a, b float64) float64) func([]float64) float64 {
	return func(x []float64) float64 { return f(x[0], x[1]) }
}

// slope adapts the derivative of y = f(x).
func slope(d func(y, x *Node) *Node) func(*Node, []*Node) []*Node {
	return func(y *Node, x []*Node) []*Node { return []*Node{d(y, x[0])} }
}
