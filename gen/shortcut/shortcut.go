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

// mostPaths is how many paths of one move get a shortcut.
const mostPaths = 8

var inf = math.Inf(1)

// A path is one way through a move.
type path struct {
	branches []bool
	steps    []*ir.Step
	blocks   []*ir.Block // in the order in which their writes are made
}

// Of returns the shortcuts of a move.
func Of(m *ir.Model, move *ir.Move) (shortcuts []Shortcut) {
	for _, way := range paths([]path{{}}, move.Body) {
		if s, ok := along(m, move, way); ok {
			shortcuts = append(shortcuts, s)
		}
	}
	return shortcuts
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

func pinned(n *ir.Node) *ir.Node { return pin.New().At(n, nil) }

// support splits a log density into the conditions without which it is −Inf, and its value given them.
func support(logQ *ir.Node) (conditions []*ir.Node, value *ir.Node) {
	for logQ.Op == ir.Where && logQ.Args[2].Is(-inf) {
		conditions, logQ = append(conditions, logQ.Args[0]), logQ.Args[1]
	}
	return conditions, logQ
}

// certain returns what holds whenever the sampler has drawn its way along a path, and what it has drawn.
func certain(m *ir.Model, way path) (f *facts, drawn []int) {
	f = newFacts(m.Graph)
	for _, param := range m.Params {
		if x := m.Graph.Read(param.Value); param.Discrete() && param.Exists == nil && single(x) {
			f = f.given(ir.Apply(ir.Le, pinned(param.Lower), x), ir.Apply(ir.Le, x, pinned(param.Upper)))
		}
	}
	branches := way.branches
	for _, step := range way.steps {
		if step.Test == nil {
			conditions, _ := support(pinned(step.LogQ))
			f, drawn = f.given(conditions...), append(drawn, step.Aux)
			continue
		}
		if both := f.split(f.condition(pinned(step.Test))); branches[0] {
			f = both[1]
		} else {
			f = both[0]
		}
		branches = branches[1:]
	}
	return f, drawn
}

func along(m *ir.Model, move *ir.Move, way path) (s Shortcut, ok bool) {
	known, drawn := certain(m, way)
	p := &proposal{model: m, facts: known, applies: m.Graph.Const(1), numbers: map[*ir.Input]*ir.Node{}, edits: map[*ir.Input][]*ir.Write{}}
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
	return s, s.guard(m, known)
}

// scoreReverse follows the reverse move through a block. It reports false if the facts do not decide its way.
func (p *proposal) scoreReverse(move *ir.Move, b *ir.Block, drawn []int, r *ratio) bool {
	for _, step := range b.Steps {
		if step.Test != nil {
			test, ok := p.after(pinned(step.Test))
			branch := map[*ir.Node]*ir.Block{test.Num(1): step.Then, test.Num(0): step.Else}[p.facts.condition(test)]
			if !ok || branch == nil || !p.scoreReverse(move, branch, drawn, r) {
				return false
			}
			continue
		}
		logQ, ok := p.after(pinned(step.LogQ))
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
		faults := t.Faults
		if i < len(p.model.Params) && !p.model.Params[i].Discrete() {
			faults = faults.Add(p.model.Params[i].Outside)
		}
		if rise, newFaults, ok := p.termChange(t, faults); ok {
			r.log, r.faults = r.log.Add(rise), r.faults.Add(newFaults)
		} else {
			rest = append(rest, i)
		}
	}
	return rest
}

// guard keeps the shortcut's reads in range.
func (s *Shortcut) guard(m *ir.Model, known *facts) bool {
	fields := []**ir.Node{&s.LogRatio}
	for _, w := range s.Writes {
		fields = append(fields, &w.Position, &w.Value)
	}
	fields = slices.DeleteFunc(fields, func(field **ir.Node) bool { return *field == nil })
	roots := make([]*ir.Node, len(fields))
	for i, field := range fields {
		roots[i] = *field
	}
	checked := map[*ir.Node]bool{} // when the data is bound
	for _, n := range ir.Reach(m.Roots()...) {
		checked[n] = n.Static()
	}
	var filled []*ir.Dim // the sampler takes no shortcut if a parameter is empty
	for _, param := range m.Params {
		for _, d := range param.Value.Axes {
			filled = append(filled, d.Root())
		}
	}
	roots, ok := known.guarded(roots, func(n *ir.Node) bool { return checked[n] }, filled)
	for i, field := range fields {
		*field = roots[i]
	}
	return ok
}
