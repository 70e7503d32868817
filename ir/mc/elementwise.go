package mc

import "github.com/mcgen-dev/mcgen/ir"

func apply(op ir.Op, operands ...any) Expr {
	return with(operands...).withEdits().do(func(m *Model, x []Expr) Expr {
		if edited, ok := applyToEdits(op, x); ok {
			return edited
		}
		rule := op.Rule()
		integer := rule.GivesInteger(func(i int) bool { return x[i].integer })
		if m == nil {
			values := make([]float64, len(x))
			for i := range x {
				values[i] = x[i].number
			}
			return num(rule.Eval(values)).asInteger(integer)
		}
		return m.expr(ir.Apply(op, m.nodes(x)...), x...).asInteger(integer)
	})
}

func (m *Model) nodes(x []Expr) []*ir.Node {
	nodes := make([]*ir.Node, len(x))
	for i := range x {
		nodes[i] = x[i].in(m)
	}
	return nodes
}

func chain(op ir.Op, first any, rest []any) Expr {
	result := with(first).withEdits().do(func(_ *Model, x []Expr) Expr { return x[0] })
	for _, next := range rest {
		result = apply(op, result, next)
	}
	return result
}

// Add is a + b + ….
func Add(a any, b ...any) Expr { return chain(ir.Add, a, b) }

// Sub is a − b − ….
func Sub(a any, b ...any) Expr { return chain(ir.Sub, a, b) }

// Mul is a · b · ….
func Mul(a any, b ...any) Expr { return chain(ir.Mul, a, b) }

// Div is a / b / …. It is real even for integers.
func Div(a any, b ...any) Expr { return chain(ir.Div, a, b) }

// Pow is a to the power b. 0⁰ is 1, and a may be negative if b is a whole number.
func Pow(a, b any) Expr { return apply(ir.Pow, a, b) }

// Add is x + b + ….
func (x Expr) Add(b ...any) Expr { return Add(x, b...) }

// Sub is x − b − ….
func (x Expr) Sub(b ...any) Expr { return Sub(x, b...) }

// Mul is x · b · ….
func (x Expr) Mul(b ...any) Expr { return Mul(x, b...) }

// Div is x / b / ….
func (x Expr) Div(b ...any) Expr { return Div(x, b...) }

// Pow is x to the power b.
func (x Expr) Pow(b any) Expr { return Pow(x, b) }

// Neg is −x.
func (x Expr) Neg() Expr { return apply(ir.Neg, x) }

// Exp is eˣ.
func Exp(x any) Expr { return apply(ir.Exp, x) }

// Log is the natural logarithm.
func Log(x any) Expr { return apply(ir.Log, x) }

// Log1p is log(1 + x), accurate near 0.
func Log1p(x any) Expr { return apply(ir.Log1p, x) }

// Expm1 is eˣ − 1, accurate near 0.
func Expm1(x any) Expr { return apply(ir.Expm1, x) }

// Sqrt is the square root.
func Sqrt(x any) Expr { return apply(ir.Sqrt, x) }

// Square is x².
func Square(x any) Expr { return apply(ir.Square, x) }

// Abs is |x|.
func Abs(x any) Expr { return apply(ir.Abs, x) }

// Logistic is 1/(1 + e⁻ˣ), the inverse of Logit. The distribution is LogisticDist.
func Logistic(x any) Expr { return apply(ir.Logistic, x) }

// Logit is log(p/(1 − p)).
func Logit(p any) Expr { return apply(ir.Logit, p) }

// Softplus is log(1 + eˣ).
func Softplus(x any) Expr { return apply(ir.Softplus, x) }

// LogAddExp is log(eᵃ + eᵇ).
func LogAddExp(a, b any) Expr { return apply(ir.LogAddExp, a, b) }

// LogGamma is log |Γ(x)|.
func LogGamma(x any) Expr { return apply(ir.LogGamma, x) }

// Sin is the sine of x radians.
func Sin(x any) Expr { return apply(ir.Sin, x) }

// Cos is the cosine of x radians.
func Cos(x any) Expr { return apply(ir.Cos, x) }

// Tanh is the hyperbolic tangent.
func Tanh(x any) Expr { return apply(ir.Tanh, x) }

// Erf is the error function.
func Erf(x any) Expr { return apply(ir.Erf, x) }

// Phi is Φ(x), the standard normal distribution function: the inverse of the probit link.
func Phi(x any) Expr { return Exp(apply(ir.LogPhi, x)) }

// Floor is the greatest integer that is at most x.
func Floor(x any) Expr { return apply(ir.Floor, x) }

// Min is the least of its operands, element by element.
func Min(a any, b ...any) Expr { return chain(ir.Min, a, b) }

// Max is the greatest of its operands, element by element. MaxOver reduces a dim.
func Max(a any, b ...any) Expr { return chain(ir.Max, a, b) }

// Eq is 1 where a = b, else 0.
func Eq(a, b any) Expr { return apply(ir.Eq, a, b) }

// Ne is 1 where a ≠ b, else 0.
func Ne(a, b any) Expr { return apply(ir.Ne, a, b) }

// Lt is 1 where a < b, else 0.
func Lt(a, b any) Expr { return apply(ir.Lt, a, b) }

// Le is 1 where a ≤ b, else 0.
func Le(a, b any) Expr { return apply(ir.Le, a, b) }

// Gt is 1 where a > b, else 0.
func Gt(a, b any) Expr { return Lt(b, a) }

// Ge is 1 where a ≥ b, else 0.
func Ge(a, b any) Expr { return Le(b, a) }

// And is 1 where no operand is 0, else 0.
func And(a any, b ...any) Expr { return chain(ir.And, apply(ir.And, a, 1), b) }

// Or is 1 where some operand is not 0, else 0.
func Or(a any, b ...any) Expr { return chain(ir.Or, apply(ir.Or, a, 0), b) }

// Not is 1 where x is 0, else 0.
func Not(x any) Expr { return Eq(x, 0) }

// Where is a where cond is not 0, and b elsewhere. The branch that is not taken
// reaches neither the value nor the gradient, even if it is infinite or NaN.
func Where(cond, a, b any) Expr { return apply(ir.Where, cond, a, b) }

// weigh is w · x, and 0 where w is 0 even if x is infinite.
func weigh(w, x any) Expr { return apply(ir.Weigh, w, x) }

// log1mExp is log(1 − eˣ).
func log1mExp(x any) Expr { return apply(ir.Log1mExp, x) }

// logDiffExp is log(eᵃ − eᵇ).
func logDiffExp(a, b Expr) Expr { return a.Add(log1mExp(b.Sub(a))) }

func logBeta(a, b any) Expr { return apply(ir.LogBeta, a, b) }

// log1pSquare is log(1 + x²).
func log1pSquare(x any) Expr { return apply(ir.Log1pSquare, x) }

// logRising is log Γ(x + n) − log Γ(x).
func logRising(x, n any) Expr { return apply(ir.LogRising, x, n) }

// logBetaI is the log of the regularised incomplete beta function at x, where y = 1 − x.
func logBetaI(a, b, x, y any) Expr { return apply(ir.LogBetaI, a, b, x, y) }

func logFactorial(n Expr) Expr { return LogGamma(n.Add(1)) }

// logI0 is the log of the modified Bessel function of order 0.
func logI0(x Expr) Expr { return apply(ir.LogI0, x) }

func atan2(y, x any) Expr { return apply(ir.Atan2, y, x) }
