package mc

import "github.com/mcgen-dev/mcgen/ir"

// An argument is an operand of a distribution, and what it must satisfy.
type argument struct {
	name  string
	value Expr
	needs []requirement
	inner ir.Dims // dims that the distribution uses up, which its variable need not have
	count bool    // it must be an integer
}

// arg describes an argument of which holds must be true; want completes "it must …".
func arg(name string, x, holds Expr, want string, bounds ...Expr) argument {
	return argument{name: name, value: x, needs: []requirement{{holds: holds, value: x, want: want, bounds: bounds}}}
}

// and adds a further condition, on some value made from the argument.
func (a argument) and(needs ...requirement) argument {
	a.needs = append(a.needs, needs...)
	return a
}

func (a argument) along(dims ...Dim) argument {
	a.inner = a.inner.With(axesOf(dims)...)
	return a
}

func finite(name string, x Expr) argument {
	return argument{name: name, value: x, needs: []requirement{isFinite(x)}}
}

func isFinite(x Expr) requirement {
	holds := num(1)
	if x.sound().isNumber || x.node.Range.Wild {
		holds = Lt(Abs(x), inf)
	}
	return requirement{holds: holds, value: x, want: "be finite", dataOnly: true}
}

// extended describes an argument that may be infinite, as a logit or a bound may.
func extended(name string, x Expr) argument {
	if x.node != nil && !x.node.Range.Wild {
		return argument{name: name, value: x}
	}
	return arg(name, x, Le(x, inf), "be a number").onlyData()
}

// onlyData leaves the argument unchecked if it depends on parameters.
func (a argument) onlyData() argument {
	for i := range a.needs {
		a.needs[i].dataOnly = true
	}
	return a
}

func positive(name string, x Expr) argument {
	return arg(name, x, Gt(x, 0), "be positive").and(isFinite(x))
}

func nonNegative(name string, x Expr) argument {
	return arg(name, x, Ge(x, 0), "be at least 0").and(isFinite(x))
}

func probability(name string, x Expr) argument {
	return arg(name, x, And(Ge(x, 0), Le(x, 1)), "be from 0 to 1")
}

func trials(name string, n Expr) argument {
	a := arg(name, n, Ge(n, 0), "be at least 0")
	a.count = true
	return a
}

// above describes the upper end of a range.
func above(name string, upper, lower Expr, orEqual bool) argument {
	if orEqual {
		return arg(name, upper, Ge(upper, lower), "be at least the lower end, {}", lower)
	}
	return arg(name, upper, Gt(upper, lower), "be above the lower end, {}", lower)
}

// within describes an argument that must lie in a support.
func within(name string, x Expr, s support, dims ...Dim) argument {
	return argument{name: name, value: x, needs: s.contains(Broadcast(x, dims...))}.along(dims...)
}
