// Package shortcut works out a move's acceptance ratio symbolically, for each path through
// its branches that changes a few single values. The result is one expression of the old
// state: the Jacobian is expanded, and of each term only the rows near the edits are left.
// The sampler can then reject without touching the state. What is irregular, such as a position
// out of range or a singular Jacobian, is left to its general steps, as are all other paths.
package shortcut

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/gen/pin"
	"github.com/mcgen-dev/mcgen/ir"
)

// A Shortcut is a jump.Shortcut.
type Shortcut struct {
	Branches []bool
	LogRatio *ir.Node
	Writes   []*ir.Write // to parameters
	Rest     []int
}

// Limits on the work of finding shortcuts.
const (
	mostPaths = 8    // of one move
	mostNodes = 3000 // of an expression written out as a tree, which is what pinning can make of it
)

var inf = math.Inf(1)

// A path is one way through a move.
type path struct {
	branches []bool
	steps    []*ir.Step
	blocks   []*ir.Block // in the order in which their writes are made
}

// A Finder finds the shortcuts of one model's moves.
type Finder struct {
	model  *ir.Model
	pinner *pin.Pinner
	sizes  map[*ir.Node]int // of the model's expressions as trees, up to just over mostNodes
	sizing []*ir.Node       // what the sizes of dims are made of
	filled ir.Dims          // not empty, or the sampler takes no shortcut
}

// NewFinder returns the Finder for a model.
func NewFinder(m *ir.Model) *Finder {
	f := &Finder{model: m, pinner: pin.New(), sizes: map[*ir.Node]int{}}
	for _, n := range ir.Reach(m.Roots()...) {
		f.sizes[n] = 1
		for i := 0; i < len(n.Args) && !n.Static(); i++ {
			f.sizes[n] = min(f.sizes[n]+f.sizes[n.Args[i]], mostNodes+1)
		}
	}
	for _, d := range m.Graph.Dims {
		if d.Live != nil {
			f.sizing = append(f.sizing, ir.Reach(d.Live)...)
		}
	}
	for _, param := range m.Params {
		f.filled = f.filled.With(param.Value.Axes...)
	}
	return f
}

// Of returns the shortcuts of a move.
func (f *Finder) Of(move *ir.Move) (shortcuts []Shortcut) {
	for _, b := range move.Blocks() {
		if slices.ContainsFunc(b.Steps, func(s *ir.Step) bool { return f.large(s.Test, s.LogQ) }) ||
			slices.ContainsFunc(b.Writes, func(w *ir.Write) bool { return f.large(w.Position, w.Value) }) {
			return nil
		}
	}
	for _, way := range paths([]path{{}}, move.Body) {
		if s, ok := f.along(move, way); ok {
			shortcuts = append(shortcuts, s)
		}
	}
	return shortcuts
}

func (f *Finder) large(nodes ...*ir.Node) bool {
	return slices.ContainsFunc(nodes, func(n *ir.Node) bool { return f.sizes[n] > mostNodes })
}

// paths continues each of some paths through a block, in every way.
func paths(ways []path, b *ir.Block) []path {
	extended := func(ways []path, more path) (longer []path) {
		for _, w := range ways {
			longer = append(longer, path{slices.Concat(w.branches, more.branches), slices.Concat(w.steps, more.steps), slices.Concat(w.blocks, more.blocks)})
		}
		return longer
	}
	ways = extended(ways, path{blocks: []*ir.Block{b}})
	for _, step := range b.Steps {
		if ways = extended(ways, path{steps: []*ir.Step{step}}); step.Test != nil {
			ways = append(paths(extended(ways, path{branches: []bool{true}}), step.Then), paths(extended(ways, path{branches: []bool{false}}), step.Else)...)
			ways = ways[:min(len(ways), mostPaths)]
		}
	}
	return ways
}

func (f *Finder) pinned(n *ir.Node) *ir.Node { return f.pinner.At(n, nil) }

// support splits a log density into the conditions without which it is −Inf, and its value given them.
func support(logQ *ir.Node) (conditions []*ir.Node, value *ir.Node) {
	for logQ.Op == ir.Where && logQ.Args[2].Is(-inf) {
		conditions, logQ = append(conditions, logQ.Args[0]), logQ.Args[1]
	}
	return conditions, logQ
}

// certain returns what holds whenever the sampler has drawn its way along a path, and what it has drawn.
func (f *Finder) certain(way path) (known *facts, drawn []int) {
	known = newFacts(f.model.Graph)
	for _, param := range f.model.Params {
		if x := f.model.Graph.Read(param.Value); param.Exists == nil && single(x) && slices.Contains(f.sizing, x) {
			known = known.given(ir.Apply(ir.Le, f.pinned(param.Lower), x), ir.Apply(ir.Le, x, f.pinned(param.Upper)))
		}
	}
	branches := way.branches
	for _, step := range way.steps {
		if step.Test == nil {
			conditions, _ := support(f.pinned(step.LogQ))
			known, drawn = known.given(conditions...), append(drawn, step.Aux)
			continue
		}
		if both := known.split(known.condition(f.pinned(step.Test))); branches[0] {
			known = both[1]
		} else {
			known = both[0]
		}
		branches = branches[1:]
	}
	return known, drawn
}

func (f *Finder) along(move *ir.Move, way path) (s Shortcut, ok bool) {
	m := f.model
	known, drawn := f.certain(way)
	p := &proposal{
		Finder: f, facts: known, applies: m.Graph.Const(1),
		numbers: map[*ir.Input]*ir.Node{}, edits: map[*ir.Input][]*ir.Write{}, afters: map[*ir.Node]*ir.Node{},
	}
	for _, b := range way.blocks {
		for _, w := range b.Writes {
			if !p.write(move, w) {
				return s, false
			}
		}
	}
	r := &ratio{log: m.Graph.Const(0), faults: m.Graph.Const(0)}
	if !p.settled() || p.applies.Is(0) || !p.scoreReverse(move, move.Body, drawn, r) {
		return s, false
	}
	exchanges, ok := p.exchanges(move, drawn, r.redrawn)
	if !ok {
		return s, false
	}
	if r.determinant, ok = p.determinant(exchanges); !ok {
		return s, false
	}
	s = Shortcut{Branches: way.branches, Rest: p.scoreTerms(r)}
	s.LogRatio = ir.Apply(ir.Where, p.applies, r.total(known), m.Graph.Const(math.NaN()))
	s.Writes = slices.DeleteFunc(p.writes, func(w *ir.Write) bool { return w.Edit == ir.SetAux })
	return s, f.guard(&s, known)
}

// scoreReverse follows the reverse move through a block. It reports false if the facts do not decide its way.
func (p *proposal) scoreReverse(move *ir.Move, b *ir.Block, drawn []int, r *ratio) bool {
	for _, step := range b.Steps {
		if step.Test != nil {
			test, ok := p.after(p.pinned(step.Test))
			branch := map[*ir.Node]*ir.Block{test.Num(1): step.Then, test.Num(0): step.Else}[p.facts.condition(test)]
			if !ok || branch == nil || !p.scoreReverse(move, branch, drawn, r) {
				return false
			}
			continue
		}
		logQ, ok := p.after(p.pinned(step.LogQ))
		if !ok || p.numbers[move.Aux[step.Aux]] == nil && !slices.Contains(drawn, step.Aux) {
			return false
		}
		conditions, value := support(logQ)
		for _, c := range conditions {
			r.faults = r.faults.Add(not(p.facts.condition(c)))
		}
		r.log, r.redrawn = r.log.Add(p.facts.reduce(value)), append(r.redrawn, step.Aux)
	}
	return true
}

// scoreTerms adds the changes of the terms, and returns those that it has to leave out.
func (p *proposal) scoreTerms(r *ratio) (rest []int) {
	for i, t := range p.model.AllTerms() {
		outside := t.Faults.Num(0)
		if i < len(p.model.Params) && !p.model.Params[i].Discrete() {
			outside = p.model.Params[i].Outside
		}
		if density, newFaults, ok := p.termChange(t, outside); ok {
			r.log, r.faults, r.terms = r.log.Add(density.rise()), r.faults.Add(newFaults), append(r.terms, density)
		} else {
			rest = append(rest, i)
		}
	}
	return rest
}

// guard keeps a shortcut's reads in range.
func (f *Finder) guard(s *Shortcut, known *facts) bool {
	fields := []**ir.Node{&s.LogRatio}
	for _, w := range s.Writes {
		fields = append(fields, &w.Position, &w.Value)
	}
	fields = slices.DeleteFunc(fields, func(field **ir.Node) bool { return *field == nil })
	roots := make([]*ir.Node, len(fields))
	for i, field := range fields {
		roots[i] = *field
	}
	checked := func(n *ir.Node) bool { return n.Static() && f.sizes[n] > 0 } // the model's own, when the data is bound
	roots, ok := known.guarded(roots, checked, f.filled)
	for i, field := range fields {
		*field = roots[i]
	}
	return ok
}
