package mc

import "github.com/mcgen-dev/mcgen/ir"

// A source makes random numbers that are independent over its dims.
type source struct {
	model *Model
	dims  ir.Dims
}

func (r source) with(dims ...Dim) source {
	r.dims = r.dims.With(axesOf(dims)...)
	return r
}

func (r source) without(dims ...Dim) source {
	r.dims = r.dims.Without(axesOf(dims)...)
	return r
}

func (r source) primitive(op ir.Op, args ...Expr) Expr {
	x := r.model.expr(r.model.ir.Graph.Draw(op, r.dims, r.model.nodes(args)...), args...)
	return x.asInteger(x.node.Type == ir.Int)
}

func (r source) uniform() Expr           { return r.primitive(ir.DrawUniform) }
func (r source) normal() Expr            { return r.primitive(ir.DrawNormal) }
func (r source) exponential() Expr       { return Log(r.uniform()).Neg() }
func (r source) poisson(mean Expr) Expr  { return r.primitive(ir.DrawPoisson, mean) }
func (r source) binomial(n, p Expr) Expr { return r.primitive(ir.DrawBinomial, n, p) }

// logGamma is the log of a Gamma(shape, 1) draw.
func (r source) logGamma(shape Expr) Expr { return r.primitive(ir.DrawLogGamma, shape) }

// logitBeta is the logit of a Beta(a, b) draw.
func (r source) logitBeta(a, b Expr) Expr { return r.logGamma(a).Sub(r.logGamma(b)) }

// chiSquaredRatio is a χ² draw over its degrees of freedom.
func (r source) chiSquaredRatio(nu Expr) Expr { return Exp(r.logGamma(nu.Div(2))).Div(nu.Div(2)) }

// category draws a position of d with probability proportional to weights.
func (r source) category(weights Expr, d Dim) Expr {
	upTo := runningSum(weights, d).Add(weights)
	threshold := r.without(d).uniform().Mul(total(weights, d))
	k := Min(total(Le(upTo, threshold), d), d.Size().Sub(1))
	k.into = d.dim
	return k
}

// repeats returns a dim that counts the steps of an iterative draw.
func (r source) repeats(steps int) Dim {
	return Dim{r.model, r.model.ir.Graph.NewDim("attempt", r.model.ir.Graph.Const(float64(steps)), here())}
}
