package ir

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/special"
)

// The special functions that densities are built on; runtime/special defines
// each. An op named for a slope appears only in gradients, and has none itself.
const (
	Erf            Op = "erf"
	LogGamma       Op = "lgamma"
	Digamma        Op = "digamma"
	LogBeta        Op = "lbeta"
	LogRising      Op = "log_rising"
	DigammaDiff    Op = "digamma_diff"
	LogPhi         Op = "log_phi"
	LogPhiSlope    Op = "log_phi_slope"
	LogI0          Op = "log_i0"
	LogI0Slope     Op = "log_i0_slope"
	LogGammaP      Op = "log_gamma_p"
	LogGammaPSlope Op = "log_gamma_p_slope"
	LogGammaQ      Op = "log_gamma_q"
	LogGammaQSlope Op = "log_gamma_q_slope"
	LogBetaI       Op = "log_beta_i" // of a, b, x and 1 − x
	LogBetaISlopeA Op = "log_beta_i_slope_a"
	LogBetaISlopeB Op = "log_beta_i_slope_b"

	Log1pSquare      Op = "log1p_square"
	Log1pSquareSlope Op = "log1p_square_slope"

	LogGeometric      Op = "log_geometric" // of k and p
	LogGeometricSlope Op = "log_geometric_slope"
)

func specialRules() map[Op]*Rule {
	return map[Op]*Rule{
		Erf: {Arity: 1, Go: "math.Erf", Eval: unaryOf(math.Erf), Range: monotone(math.Erf, -inf, inf),
			Partials: slope(func(_, x *Node) *Node { return Apply(Exp, Apply(Square, x).Neg()).Times(2 / math.SqrtPi) })},
		LogGamma: {Arity: 1, Go: "special.LogGamma", Kernel: "LogGamma", Eval: unaryOf(special.LogGamma), Range: finiteIfPositive,
			Partials: slope(func(_, x *Node) *Node { return Apply(Digamma, x) })},
		Digamma: {Arity: 1, Go: "special.Digamma", Kernel: "Digamma", Eval: unaryOf(special.Digamma), Range: finiteIfPositive},
		LogBeta: {Arity: 2, Commutes: true, Go: "special.LogBeta", Eval: binaryOf(special.LogBeta), Range: finiteIfPositive,
			Partials: func(_ *Node, x []*Node) []*Node {
				return []*Node{Apply(DigammaDiff, x[0], x[1]).Neg(), Apply(DigammaDiff, x[1], x[0]).Neg()}
			}},
		LogRising: {Arity: 2, Go: "special.LogRising", Kernel: "LogRising", Eval: binaryOf(special.LogRising), Range: finiteIfRising,
			Partials: func(_ *Node, x []*Node) []*Node {
				return []*Node{Apply(DigammaDiff, x...), Apply(Digamma, x[0].Add(x[1]))}
			}},
		DigammaDiff: {Arity: 2, Go: "special.DigammaDiff", Kernel: "DigammaDiff", Eval: binaryOf(special.DigammaDiff), Range: finiteIfRising},
		LogPhi: {Arity: 1, Go: "special.LogPhi", Kernel: "LogPhi", Eval: unaryOf(special.LogPhi), Range: monotone(special.LogPhi, -inf, inf),
			Partials: slope(func(_, x *Node) *Node { return Apply(LogPhiSlope, x) })},
		LogPhiSlope: {Arity: 1, Go: "special.LogPhiSlope", Kernel: "LogPhiSlope", Eval: unaryOf(special.LogPhiSlope), Range: always(Positive)},
		LogI0: {Arity: 1, Go: "special.LogI0", Eval: unaryOf(special.LogI0), Range: always(NonNegative),
			Partials: slope(func(_, x *Node) *Node { return Apply(LogI0Slope, x) })},
		LogI0Slope: {Arity: 1, Go: "special.LogI0Slope", Eval: unaryOf(special.LogI0Slope), Range: always(Interval{Lo: -1, Hi: 1})},

		LogGammaP: {Arity: 2, Steep: true, Go: "special.LogGammaP", Eval: binaryOf(special.LogGammaP),
			Partials: func(y *Node, x []*Node) []*Node { return []*Node{Apply(LogGammaPSlope, x...), gammaHazard(y, x)} }},
		LogGammaQ: {Arity: 2, Steep: true, Go: "special.LogGammaQ", Eval: binaryOf(special.LogGammaQ),
			Partials: func(y *Node, x []*Node) []*Node { return []*Node{Apply(LogGammaQSlope, x...), gammaHazard(y, x).Neg()} }},
		LogGammaPSlope: {Arity: 2, Go: "special.LogGammaPShapeSlope", Eval: binaryOf(special.LogGammaPShapeSlope)},
		LogGammaQSlope: {Arity: 2, Go: "special.LogGammaQShapeSlope", Eval: binaryOf(special.LogGammaQShapeSlope)},

		// The last argument only repeats the third, which takes the whole derivative.
		LogBetaI: {Arity: 4, Steep: true, Go: "special.LogBetaI", Eval: quaternaryOf(special.LogBetaI),
			Partials: func(y *Node, x []*Node) []*Node {
				logDensity := logSharePower(x[2], x[3], x[0]).Add(logSharePower(x[3], x[2], x[1])).Sub(Apply(LogBeta, x[0], x[1]))
				return []*Node{Apply(LogBetaISlopeA, x...), Apply(LogBetaISlopeB, x...), Apply(Exp, logDensity.Sub(y)), y.Num(0)}
			}},
		LogBetaISlopeA: {Arity: 4, Go: "special.LogBetaISlopeA", Eval: quaternaryOf(special.LogBetaISlopeA)},
		LogBetaISlopeB: {Arity: 4, Go: "special.LogBetaISlopeB", Eval: quaternaryOf(special.LogBetaISlopeB)},

		Log1pSquare: {Arity: 1, Exposes: 1, Go: "special.Log1pSquare", Kernel: "Log1pSquare", Eval: unaryOf(special.Log1pSquare), Range: always(NonNegative),
			Partials: slope(func(_, x *Node) *Node { return Apply(Log1pSquareSlope, x) })},
		Log1pSquareSlope: {Arity: 1, Go: "special.Log1pSquareSlope", Kernel: "Log1pSquareSlope", Eval: unaryOf(special.Log1pSquareSlope),
			Range: always(Interval{Lo: -1, Hi: 1})},

		LogGeometric: {Arity: 2, Go: "special.LogGeometric", Eval: binaryOf(special.LogGeometric),
			Partials: func(_ *Node, x []*Node) []*Node {
				return []*Node{Apply(Log1p, x[1].Neg()), Apply(LogGeometricSlope, x...)}
			}},
		LogGeometricSlope: {Arity: 2, Go: "special.LogGeometricSlope", Eval: binaryOf(special.LogGeometricSlope)},
	}
}

// gammaHazard is the Gamma(x[0], 1) density at x[1] over the tail probability exp(y).
func gammaHazard(y *Node, x []*Node) *Node {
	return Apply(Exp, logPower(x[1], x[0]).Sub(x[1]).Sub(Apply(LogGamma, x[0])).Sub(y))
}

// logPower is log x^(a−1).
func logPower(x, a *Node) *Node { return Apply(Weigh, a.Plus(-1), Apply(Log, x)) }

// logSharePower is logPower, with the digits of an x near 1 taken from rest = 1 − x.
func logSharePower(x, rest, a *Node) *Node {
	return Apply(Weigh, a.Plus(-1), Apply(Where, Apply(Lt, rest, x), Apply(Log1p, rest.Neg()), Apply(Log, x)))
}

func finiteIfRising(x []Interval) Interval {
	return finiteIfPositive([]Interval{x[0], x[0].add(x[1])})
}

func quaternaryOf(f func(a, b, x, y float64) float64) func([]float64) float64 {
	return func(x []float64) float64 { return f(x[0], x[1], x[2], x[3]) }
}
