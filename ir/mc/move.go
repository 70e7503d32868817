package mc

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// A Move is an involutive proposal that is being written: some auxiliary draws,
// and a map of them and the state that is its own inverse. mcgen derives the
// reverse density, the Jacobian and the acceptance ratio. Every read sees the
// old state, whatever has been set.
type Move struct {
	model *Model
	ir    *ir.Move
	block *ir.Block
	// onPath holds where each auxiliary was declared, and each value set, on the way to the current block.
	onPath map[pathKey]ir.Pos
	last   []func()
}

type pathKey struct{ role, name string }

// Move declares a move, which by default runs once in each iteration.
func (m *Model) Move(name string, write func(mv *Move)) {
	m.with().do(func(*Model, []Expr) Expr {
		checkName(name)
		m.moves.claim(name, "give each move a name of its own")
		if write == nil {
			fail("the move %q has no function", name).try("give one that draws with mv.Aux and sets with mv.Set")
		}
		mv := &Move{model: m, ir: &ir.Move{Name: name, Pos: here(), Body: &ir.Block{}}, onPath: map[pathKey]ir.Pos{}}
		mv.block = mv.ir.Body
		write(mv)
		for _, finish := range mv.last {
			finish()
		}
		mv.block = nil
		m.ir.Moves = append(m.ir.Moves, mv.ir)
		return Expr{}
	})
}

// do runs one of the move's methods.
func (mv *Move) do(c call, build func(x []Expr) Expr) Expr {
	return c.do(func(_ *Model, x []Expr) Expr {
		if mv.block == nil {
			fail("the move %q is used after its function has returned", mv.ir.Name).try("make all its calls inside that function")
		}
		for _, operand := range x {
			mv.checkReads(operand)
		}
		return build(x)
	})
}

// checkReads fails if x reads an auxiliary value that this path has not drawn.
func (mv *Move) checkReads(x Expr) {
	if x.closed().node == nil {
		return
	}
	for _, n := range ir.Reach(x.node) {
		if n.Op != ir.Read || !n.Input.Kind.Varies() || mv.model.params[n.Input] != nil || n.Input == mv.ir.Scale || len(mv.model.mistakes) > 0 {
			continue
		}
		if _, drawn := mv.onPath[pathKey{"drawn", n.Input.Name}]; !drawn || !slices.Contains(mv.ir.Aux, n.Input) {
			fail("%q is not drawn on the way to this line", n.Input.Name).see(n.Input.Pos, "it is drawn here").try("draw it before the branch")
		}
	}
	if x.edits != nil {
		for _, e := range x.edits.list {
			mv.checkReads(e.position)
			mv.checkReads(e.value)
		}
	}
}

func (mv *Move) once(role, name string) {
	if first, twice := mv.onPath[pathKey{role, name}]; twice {
		fail("%q is %s twice in one move", name, role).see(first, "it is first %s here", role).try("do it once on each path; Insert, Delete and Replace chain")
	}
	mv.onPath[pathKey{role, name}] = here()
}

// Aux draws one number, which may depend on the state and on earlier draws.
// The reverse move scores the same declaration at the new state.
func (mv *Move) Aux(name string, dist Dist) Expr {
	return mv.do(mv.model.with(dist.operands...), func([]Expr) Expr {
		return mv.aux(name, mv.model.lawOf(variable{name: name, cond: num(1)}, dist), dist.String(), nil, func(x Expr) Expr { return x })
	})
}

// aux draws from a law over dims, of which pick takes one position.
func (mv *Move) aux(name string, l law, text string, dims ir.Dims, pick func(Expr) Expr) Expr {
	m := mv.model
	checkName(name)
	mv.once("drawn", name)
	if l.draw == nil {
		fail("%s has no way to draw", text).try("draw from a proper distribution, or give this one a recipe with DrawnBy")
	}
	kind := ir.Variable
	if l.support.discrete() {
		kind = ir.IntVariable
	}
	index := mv.auxIndex(name)
	if index < 0 {
		index = len(mv.ir.Aux)
		mv.ir.Aux = append(mv.ir.Aux, &ir.Input{Name: name, Kind: kind, Range: ir.Finite, Pos: here()})
	}
	in := mv.ir.Aux[index]
	if in.Kind != kind {
		fail("%q is an integer in one branch and real in the other", name).see(in.Pos, "it is first drawn here").try("give the two different names")
	}
	x := m.expr(m.ir.Graph.Read(in)).asInteger(kind == ir.IntVariable)
	var inner ir.Dims
	for _, a := range l.args {
		inner = inner.With(a.inner...)
	}
	logQ := Where(allHold(l.needs(""), inner), l.logProbAnywhere(x), -inf)
	mv.block.Steps = append(mv.block.Steps, &ir.Step{Text: fmt.Sprintf("%s: %s ~ %s", here(), name, text), Aux: index,
		Draw: pick(l.draw(source{m, dims})).in(m), LogQ: pick(logQ).in(m)})
	x.into = l.into.dim
	return x
}

func (mv *Move) auxIndex(name string) int {
	return slices.IndexFunc(mv.ir.Aux, func(in *ir.Input) bool { return in.Name == name })
}

// Tuned is a positive step size that warm-up adapts, so that the move is accepted often enough.
func (mv *Move) Tuned() Expr {
	if mv.ir.Scale == nil {
		mv.ir.Scale = &ir.Input{Name: "step_size", Kind: ir.Variable, Range: ir.Positive, Pos: here()}
	}
	return mv.model.expr(mv.model.ir.Graph.Read(mv.ir.Scale))
}

// SetAux gives the value that the reverse move would have to draw for name, which
// may be declared in another branch. An auxiliary that is never set is copied.
func (mv *Move) SetAux(name string, value any) {
	mv.do(mv.model.with(value), func(x []Expr) Expr {
		mv.once("set as an auxiliary", name)
		if len(x[0].dims) > 0 {
			fail("%q is a single number, but %s", name, x[0].shape()).try("pick one entry with At")
		}
		w, pos := mv.write(ir.SetAux, 0, name+"′ = "+x[0].String()), here()
		w.Value = x[0].in(mv.model)
		mv.last = append(mv.last, func() {
			switch w.Target = mv.auxIndex(name); {
			case w.Target < 0:
				mv.model.report(failAt(pos, "the move %q never draws %q", mv.ir.Name, name).remedy("declare it with mv.Aux where the reverse move draws it"))
			case mv.ir.Aux[w.Target].Kind == ir.IntVariable && !x[0].whole():
				mv.model.report(failAt(pos, "%q is an integer, but %s is real", name, x[0]).remedy("round it with mc.Floor"))
			}
		})
		return x[0]
	})
}

func (mv *Move) write(kind ir.Edit, target int, text string) *ir.Write {
	w := &ir.Write{Text: fmt.Sprintf("%s: %s", here(), text), Edit: kind, Target: target}
	mv.block.Writes = append(mv.block.Writes, w)
	return w
}

// Set gives the parameter x a new value: an expression over its dims, perhaps
// changed by Insert, Delete and Replace. Elements that come to exist without
// being set are drawn from their prior.
func (mv *Move) Set(x Expr, value any) {
	mv.do(mv.model.with(x, value).withEdits(), func(operands []Expr) Expr {
		m, p, value := mv.model, x.unedited(false).movable(), operands[1]
		mv.once("set", p.Name)
		fit := func(v Expr, dims ir.Dims) *ir.Node {
			m.checkFits(variable{name: p.Name, dims: dims}, "its new value", v, nil)
			if p.Discrete() {
				v.needInteger("the new value of "+p.Name, "round it with mc.Floor")
			}
			return v.in(m)
		}
		if value.param != p {
			mv.write(ir.Assign, p.index, p.Name+"′ = "+value.String()).Value = fit(value, x.dims)
		}
		if value.edits == nil {
			return x
		}
		if len(p.Value.Axes) == 0 || value.edits.along != p.Value.Axes[0] {
			fail("the new value of %q is edited along %s, which is not its first dim", p.Name, value.edits.along.Name).try("edit %s itself", p.Name)
		}
		for _, e := range value.edits.list {
			w := mv.write(e.kind, p.index, fmt.Sprintf("%s.%s at %s", p.Name, e.kind, e.position))
			if w.Position = e.position.in(m); e.kind != ir.Delete {
				w.Value = fit(e.value, x.dims.Without(value.edits.along))
			}
			m.lengthened[p] = m.lengthened[p] || e.kind == ir.Insert
		}
		return x
	})
}

// movable returns the parameter that x is, if a move can change it.
func (x Expr) movable() *param {
	if x.param == nil {
		if x.model != nil && len(x.model.mistakes) > 0 {
			panic(Expr{broken: true}) // most likely the stand-in for a parameter that has its own mistake
		}
		fail("a move can only change a parameter, and %s is not one", x).try("pass what m.Param returned; for one element, set x to x.Replace(i, v)")
	}
	switch p := x.param; p.prior.support.(type) {
	case zeroSum, lowerFactors, correlationFactors, covariances:
		fail("a move cannot change %q, whose %s ties its elements together", p.Name, p.prior.name).try("leave it to NUTS")
	case simplex:
		if !p.Simplex {
			fail("a move can change the simplex %q only if it runs along its last dim", p.Name).try("reorder its dims")
		}
	}
	return x.param
}

// If takes the first branch where cond is not 0, and otherwise the second. Either may be nil.
func (mv *Move) If(cond any, then, otherwise func()) {
	step := &ir.Step{Then: &ir.Block{}, Else: &ir.Block{}}
	mv.do(mv.model.with(cond), func(x []Expr) Expr {
		if len(x[0].dims) > 0 {
			fail("a branch needs a single condition, but %s", x[0].shape()).try("pick one entry with At, or use mc.Where")
		}
		step.Text, step.Test = fmt.Sprintf("%s: if %s", here(), x[0]), x[0].in(mv.model)
		mv.block.Steps = append(mv.block.Steps, step)
		return x[0]
	})
	outer, before, after := mv.block, mv.onPath, maps.Clone(mv.onPath)
	for i, branch := range []func(){then, otherwise} {
		if mv.block, mv.onPath = []*ir.Block{step.Then, step.Else}[i], maps.Clone(before); branch != nil && outer != nil {
			branch()
		}
		for key, pos := range mv.onPath {
			if key.role != "drawn" { // what one branch draws, the code after it cannot read
				after[key] = pos
			}
		}
	}
	mv.block, mv.onPath = outer, after
}
