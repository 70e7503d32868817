package shortcut

import (
	"maps"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// facts are what is known about sizes, positions and branches. They simplify expressions
// to a normal form, in which two that are equal for that reason alone are the same node.
type facts struct {
	graph       *ir.Graph
	nonNegative []linear // of integers
	truth       map[*ir.Node]bool
	reducer     *ir.Rewriter
	cases       map[*ir.Node][2]*facts
	budget      *int // of the cases that may yet be told apart; without any, results are only less simple
}

func newFacts(g *ir.Graph) *facts {
	budget := 2000
	return (&facts{graph: g, truth: map[*ir.Node]bool{}, budget: &budget}).clone()
}

func (f *facts) clone() *facts {
	more := &facts{graph: f.graph, nonNegative: slices.Clone(f.nonNegative), truth: maps.Clone(f.truth), cases: map[*ir.Node][2]*facts{}, budget: f.budget}
	more.reducer = ir.NewRewriter(more.rewrite)
	return more
}

// given returns the facts, and that the conditions hold.
func (f *facts) given(conditions ...*ir.Node) *facts {
	for _, c := range conditions {
		f = f.split(f.condition(c))[1]
	}
	return f
}

// split returns the facts for where a reduced condition fails, and for where it holds.
func (f *facts) split(condition *ir.Node) [2]*facts {
	both, ok := f.cases[condition]
	if !ok {
		both = [2]*facts{f.clone(), f.clone()}
		both[0].learn(condition, false)
		both[1].learn(condition, true)
		f.cases[condition] = both
		*f.budget--
	}
	return both
}

func (f *facts) learn(c *ir.Node, holds bool) {
	if f.truth[c] = holds; !c.Boolean() {
		return
	}
	x, y := c.Args[0], c.Args[1]
	switch {
	case c.Op == ir.And && holds, c.Op == ir.Or && !holds:
		f.learn(x, holds)
		f.learn(y, holds)
	case c.Op == ir.Eq && x.Boolean() && y.Is(0):
		f.learn(x, !holds)
	case c.Op == ir.And, c.Op == ir.Or, !whole(x), !whole(y):
	case c.Op == ir.Le && holds, c.Op == ir.Lt && holds:
		f.nonNegative = append(f.nonNegative, margin(c))
	case c.Op == ir.Le, c.Op == ir.Lt:
		f.nonNegative = append(f.nonNegative, margin(c).negated().shifted(-1))
	case holds == (c.Op == ir.Eq):
		f.nonNegative = append(f.nonNegative, gap(x, y), gap(y, x))
	default:
		for _, a := range []linear{gap(x, y), gap(y, x)} {
			if f.proves(a) {
				f.nonNegative = append(f.nonNegative, a.shifted(-1))
			}
		}
	}
}

// margin is not negative just where an inequality of integers holds.
func margin(c *ir.Node) linear {
	if c.Op == ir.Lt {
		return gap(c.Args[1], c.Args[0]).shifted(-1)
	}
	return gap(c.Args[1], c.Args[0])
}

// proves reports whether a ≥ 0 follows from adding up a few facts.
func (f *facts) proves(a linear) bool { return f.provesWithin(a, 4) }

func (f *facts) provesWithin(a linear, steps int) bool {
	if len(a.parts) == 0 || steps == 0 {
		return len(a.parts) == 0 && a.constant >= 0
	}
	last := a.parts[len(a.parts)-1]
	for _, fact := range slices.Concat(f.nonNegative, boundsOf(last.node)) {
		i := slices.IndexFunc(fact.parts, func(m multiple) bool { return m.node == last.node })
		if i >= 0 && fact.parts[i].times*last.times > 0 {
			// Whole multiples of both cancel the node without rounding.
			rest := linear{}.plus(math.Abs(fact.parts[i].times), a).plus(-math.Abs(last.times), fact)
			if f.provesWithin(rest, steps-1) {
				return true
			}
		}
	}
	return false
}

// boundsOf returns the facts that an integer's own form gives.
func boundsOf(n *ir.Node) (bounds []linear) {
	if !math.IsInf(n.Range.Lo, 0) {
		bounds = append(bounds, linearOf(n).shifted(-n.Range.Lo))
	}
	if !math.IsInf(n.Range.Hi, 0) {
		bounds = append(bounds, linearOf(n).negated().shifted(n.Range.Hi))
	}
	if n.Op == ir.Sum && len(n.Axes) == 1 && n.Args[0].Boolean() {
		bounds = append(bounds, gap(lengthOf(n.Axes[0]), n))
	}
	return bounds
}

// sign compares a with 0, if the facts say enough.
func (f *facts) sign(a linear) (sign int, ok bool) {
	switch {
	case f.proves(a.shifted(-1)):
		return 1, true
	case f.proves(a.negated().shifted(-1)):
		return -1, true
	}
	return 0, f.proves(a) && f.proves(a.negated())
}
