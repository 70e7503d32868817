package ir

// An Op is an operation. Those of elementwise.go have a Rule, and those of
// routine.go a Signature; the rest give expressions their structure.
type Op string

// The structural ops, with the fields of Form that each uses.
const (
	Const    Op = "const"    // Value
	Read     Op = "read"     // Input
	Position Op = "position" // along Axes[0]
	Length   Op = "length"   // of Axes[0]
	Sum      Op = "sum"      // of Args[0] over Axes
	MaxOver  Op = "max_over" // likewise; −Inf if there is nothing to compare
	Pivot    Op = "pivot"    // a maximum that is never −Inf and has no derivative, for log-sum-exp
	Gather   Op = "gather"   // Args[0] at position Args[1] along Axes[0]
	Scatter  Op = "scatter"  // Args[0], added over Axes[1:] into position Args[1] along Axes[0]
	Stack    Op = "stack"    // Args[k] at position k of Axes[0]
	Select   Op = "select"   // result Slot of the tuple Args[0]

	Carry       Op = "carry" // state Slot of Binder, over Axes; Value is 1 if it is never negative
	Scan        Op = "scan"  // see Recurrence
	ReverseScan Op = "reverse_scan"
	ODE         Op = "ode"
)

// The random ops. Each gives independent draws over Axes; Binder tells draws apart.
const (
	DrawUniform  Op = "draw_uniform"   // on (0, 1)
	DrawNormal   Op = "draw_normal"    // standard
	DrawLogGamma Op = "draw_log_gamma" // the log of a Gamma(Args[0], 1) draw, which would underflow at small shapes
	DrawPoisson  Op = "draw_poisson"   // with mean Args[0]
	DrawBinomial Op = "draw_binomial"  // of Args[0] trials with probability Args[1]
)

var drawArity = map[Op]int{DrawUniform: 0, DrawNormal: 0, DrawLogGamma: 1, DrawPoisson: 1, DrawBinomial: 2}

// Draws reports whether op is random.
func (op Op) Draws() bool {
	_, ok := drawArity[op]
	return ok
}

// Reduces reports whether op folds its argument over Axes.
func (op Op) Reduces() bool { return op == Sum || op == MaxOver || op == Pivot }

// Binds reports whether op is a Recurrence.
func (op Op) Binds() bool { return op == Scan || op == ReverseScan || op == ODE }

// A Rule is all there is to know about an elementwise op.
type Rule struct {
	Arity    int
	Commutes bool
	Result   Result

	// Eval is the op's definition.
	Eval func(x []float64) float64
	// Range bounds the result, given bounds on the arguments. Nil means anything.
	Range func(x []Interval) Interval
	// Partials are the derivatives of y = op(x…) in each argument. Where, Min and
	// Max pass an adjoint through a condition instead, and give that condition.
	Partials func(y *Node, x []*Node) []*Node
	// Selects marks an op whose Partials are conditions.
	Selects bool
	// Steep marks an op whose derivative can be infinite where its value is finite.
	Steep bool
	// Exposes counts the leading arguments that must be finite for the result to be.
	Exposes int

	// Go is the op in Go: an operator, or a function of math or special.
	Go string
	// Kernel is the function of runtime/vec that applies it to slices, if any.
	Kernel string
}

// A Result says what type an elementwise op gives.
type Result uint8

// The kinds of result.
const (
	GivesReal    Result = iota
	KeepsInt            // an integer if its arguments are
	GivesInt            // always an integer
	GivesBoolean        // 0 or 1
)

// Rule returns the rule of an elementwise op, and nil for any other.
func (op Op) Rule() *Rule { return rules[op] }

// GivesInteger reports whether the result is an integer, given which arguments are.
func (r *Rule) GivesInteger(integer func(arg int) bool) bool {
	if r.Result != KeepsInt {
		return r.Result != GivesReal
	}
	first := 0
	if r.Arity == 3 { // the condition of Where may be anything
		first = 1
	}
	for i := first; i < r.Arity; i++ {
		if !integer(i) {
			return false
		}
	}
	return true
}
