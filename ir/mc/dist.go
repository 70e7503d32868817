package mc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcgen-dev/mcgen/ir"
)

// A Dist is a distribution: a prior for [Model.Param], or a likelihood for [Model.Observe].
// Its arguments broadcast against the variable that it is given to.
type Dist struct {
	text     string
	operands []any // all that went into it, to be checked where it is used
	dims     []Dim
	define   func(at site) law
}

// A site is where a distribution is used.
type site struct {
	model *Model
	dims  ir.Dims // of the variable
	along *ir.Dim // the event dim, if the user named it
	mixed ir.Dims // those that enclosing mixtures sum out
}

// A law is a distribution at one site. Its functions may assume that their
// operand is in the support and that the arguments are in their domains.
type law struct {
	name    string
	args    []argument
	support support
	event   []Dim // the variable's dims that logProb adds up
	element *law  // of each draw, before Ordered sorts them
	into    Dim   // the dim that its values are positions of, if any

	logProb         func(x Expr) Expr
	logCDF, logCCDF func(x Expr) Expr // nil if there is no practical one
	draw            func(r source) Expr

	family   *family                    // set for a location-scale family
	centring centring                   // set by Centered and NonCentered
	observed func(x Expr) []requirement // what an observation needs beyond the support
	flat     bool
	improper bool
	noPrior  string // why it cannot be a prior, if it cannot
}

// String writes the distribution as a statistician would.
func (p Dist) String() string { return p.text }

// newDist makes a distribution from checked operands.
func newDist(name string, operands []any, define func(at site, x []Expr) law) Dist {
	x := make([]Expr, len(operands))
	texts := make([]string, len(operands))
	for i, raw := range operands {
		x[i] = Add(raw)
		texts[i] = x[i].String()
	}
	return Dist{text: name + "(" + strings.Join(texts, ", ") + ")", operands: appendEach(nil, x), define: func(at site) law {
		l := define(at, x)
		if l.name == "" {
			l.name = name
		}
		return l
	}}
}

// univariate makes a distribution of single numbers.
func univariate(name string, define func(x []Expr) law, operands ...any) Dist {
	return newDist(name, operands, func(_ site, x []Expr) law { return define(x) })
}

// wrapping makes p a distribution that is built on inner.
func (p Dist) wrapping(inner Dist, text string, dims ...Dim) Dist {
	p.text = text
	p.operands, p.dims = slices.Concat(inner.operands, p.operands), slices.Concat(inner.dims, dims)
	return p
}

// modified makes the distribution p.method(operands…).
func (p Dist) modified(method string, change func(l law, x []Expr) law, operands ...any) Dist {
	outer := newDist(method, operands, func(at site, x []Expr) law { return change(p.at(at), x) })
	return outer.wrapping(p, p.text+"."+outer.text)
}

// at returns p's law at a site, once its operands are known to be sound.
func (p Dist) at(at site) law {
	if p.define == nil {
		fail("an mc.Dist was never set").try("give a distribution, such as mc.Normal(0, 1)")
	}
	for _, d := range p.dims {
		checkDims(at.model, []Dim{d})
	}
	return p.define(at)
}

// Along names the event dim of a multivariate distribution; other dims are
// independent batches. Without it, the event dim is the one that a matrix
// argument has with its twin, else a vector argument's only dim, else the
// variable's only dim or twin pair.
func (p Dist) Along(d Dim) Dist {
	return Dist{define: func(at site) law {
		at.along = d.dim
		l := p.at(at)
		if len(l.event) == 0 && !slices.ContainsFunc(l.args, func(a argument) bool { return a.inner.Has(d.dim) }) {
			fail("%s is a distribution of single numbers, and runs along no dim", p).try("drop Along; to add up log densities, use mc.Sum")
		}
		return l
	}}.wrapping(p, fmt.Sprintf("%s.Along(%s)", p, d), d)
}

// eventDim finds the event dim by the rule that Along documents. For a variable
// that is a single number, the vector's dims that the variable has are batches.
func (at site) eventDim(name string, scalar bool, vector Expr, matrix ...Expr) Dim {
	paired := func(dims ir.Dims) ir.Dims {
		return slices.DeleteFunc(slices.Clone(dims), func(d *ir.Dim) bool {
			return !slices.ContainsFunc(dims, func(twin *ir.Dim) bool { return twin.Of == d })
		})
	}
	var candidates []ir.Dims
	if at.along != nil {
		candidates = append(candidates, ir.Dims{at.along})
	}
	for _, a := range matrix {
		candidates = append(candidates, paired(a.dims))
	}
	if scalar {
		candidates = append(candidates, vector.ownDims().Without(at.mixed...).Without(at.dims...))
	} else {
		candidates = append(candidates, vector.ownDims().Without(at.mixed...), at.dims)
		if len(matrix) > 0 {
			candidates = append(candidates, paired(at.dims))
		}
	}
	for _, dims := range candidates {
		if len(dims) == 1 {
			return Dim{at.model, dims[0]}
		}
	}
	if !slices.ContainsFunc(candidates, func(dims ir.Dims) bool { return len(dims) > 0 }) {
		fail("%s needs a dim to run along, and there is none here", name).
			try("declare a vector over a dim, as in m.Param(name, prior, dim) or mc.Stack(dim, 0.3, 0.7)")
	}
	fail("%s cannot tell which dim it runs along", name).try("name that dim with .Along(dim)")
	return Dim{}
}

// needs lists what the arguments must satisfy, worded for the place where they are used.
func (l law) needs(place string) []requirement {
	var needs []requirement
	for _, a := range l.args {
		role := "the " + a.name + " of " + l.name + place
		if a.count {
			a.value.needInteger(role, "declare it with IntData")
		}
		needs = append(needs, worded(role, a.needs)...)
	}
	return needs
}

func worded(role string, needs []requirement) []requirement {
	needs = slices.Clone(needs)
	for i := range needs {
		needs[i].want = role + " must " + needs[i].want
	}
	return needs
}

// LogProb is the log density or mass at x, with all constants. It is −Inf
// outside the support, and where a parameter leaves an argument's domain.
func (p Dist) LogProb(x any) Expr { return p.evaluate(x, law.logProbAnywhere) }

// LogCDF is log P(X ≤ x).
func (p Dist) LogCDF(x any) Expr { return p.evaluate(x, law.logBelow) }

// LogCCDF is log P(X > x).
func (p Dist) LogCCDF(x any) Expr { return p.evaluate(x, law.logAbove) }

func (p Dist) evaluate(x any, function func(l law, x Expr) Expr) Expr {
	c := with(append([]any{x}, p.operands...)...)
	if len(p.dims) > 0 {
		c = c.over(p.dims[0])
	}
	return c.do(func(m *Model, x []Expr) Expr {
		l := p.at(site{model: m, dims: x[0].ownDims()})
		x[0].needDims(l.name, axesOf(l.event)...)
		inner := ir.SetOf(axesOf(l.event)...)
		for _, a := range l.args {
			inner = inner.With(a.inner...)
		}
		return Where(modelOrScratch(m).settle(l.needs(""), inner), function(l, x[0]), -inf).asInteger(false)
	})
}

// modelOrScratch returns m, or a model in which to check plain numbers.
func modelOrScratch(m *Model) *Model {
	if m == nil {
		return &Model{ir: &ir.Model{Graph: ir.NewGraph()}, derived: map[derivedKey]*ir.Dim{}}
	}
	return m
}

func (l law) logProbAnywhere(x Expr) Expr {
	needs := l.support.contains(x)
	if l.support.discrete() && !x.integer {
		needs = append(needs, requirement{holds: Eq(x, Floor(x))})
		x = Floor(x)
	}
	return Where(allHold(needs, ir.SetOf(axesOf(l.event)...)), l.logProb(x), -inf)
}

// logBelow is log P(X ≤ x) for any x.
func (l law) logBelow(x Expr) Expr { return l.tail(l.logCDF, x, -inf, 0) }

// logAbove is log P(X > x) for any x.
func (l law) logAbove(x Expr) Expr { return l.tail(l.logCCDF, x, 0, -inf) }

func (l law) tail(inside func(Expr) Expr, x Expr, before, after float64) Expr {
	bounds, ok := l.support.(interval)
	if !ok || inside == nil {
		fail("%s has no cumulative distribution function", l.name).try("write the term yourself, with mc.Custom or m.Potential")
	}
	if x.is(-inf) || x.is(inf) {
		return Where(Lt(x, 0), before, after)
	}
	past := Gt
	if bounds.integer {
		past = Ge
		if !x.integer {
			x = Floor(x)
		}
	}
	// A computed bound may be infinite even though data is not.
	wild := x.node != nil && x.node.Range.Wild
	result := inside(x)
	if !bounds.upper.is(inf) {
		result = Where(past(x, bounds.upper), after, result)
	} else if wild {
		result = Where(Eq(x, inf), after, result)
	}
	if bounds.openBelow || wild && bounds.lower.is(-inf) {
		return Where(Le(x, bounds.lower), before, result)
	}
	if !bounds.lower.is(-inf) {
		result = Where(Lt(x, bounds.lower), before, result)
	}
	return result
}
