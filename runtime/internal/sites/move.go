package sites

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/internal/accept"
	"github.com/mcgen-dev/mcgen/runtime/jump"
)

// A Move is one of the model's own moves, bound to a state.
type Move struct {
	Name  string
	Tally accept.Tally

	state     *State
	described jump.Move
	first     *stage
	forks     fork
	frame     *jump.Frame // of its steps
	scale     StepSize
	unchecked int // proposals since the last check
	checks    int

	forward, backward pass
	linear            linearisation
}

// A stage is a step of a move, or else the start of a block that writes.
type stage struct {
	jump.Step
	block *block
	next  [2]*stage // the second is for a test that fails
}

// A block is a jump.Block with a frame of its own, which keeps what Apply gave.
type block struct {
	*jump.Block
	frame  *jump.Frame
	writes []write
}

// A write is a jump.Write, and what became of it.
type write struct {
	jump.Write
	site  *site // nil for SetAux
	value []float64
	edit  int // in the site's draft
}

// A path is a way through a move's branches, with the auxiliary values on it.
type path struct {
	aux      []float64
	declared []bool
	blocks   []*block
	logQ     float64
	fork     *fork
}

// A pass is one application of the involution.
type pass struct {
	change   *Change
	from, to *path
	setBy    []*write // by auxiliary value
	edited   []*site
}

// Moves binds the model's moves to the state.
func (s *State) Moves() ([]*Move, error) {
	s.moves = nil
	for _, described := range s.model.Moves {
		m := &Move{Name: described.Name, state: s, described: described, frame: s.newFrame(), scale: StepSize{Size: 1}}
		count := len(described.Aux)
		newPath := func() *path { return &path{aux: make([]float64, count), declared: make([]bool, count)} }
		m.forward = pass{change: s.change, from: newPath(), to: newPath(), setBy: make([]*write, count)}
		m.backward = pass{change: s.nested, from: m.forward.to, to: newPath(), setBy: make([]*write, count)}
		m.linear.columnOf = make([]int32, len(s.x)+count)
		var err error
		if m.first, err = m.link(&described.Body, nil); err != nil {
			return nil, err
		}
		for i := range described.Shortcuts {
			if err := m.bindShortcut(&described.Shortcuts[i]); err != nil {
				return nil, err
			}
		}
		s.moves = append(s.moves, m)
	}
	return s.moves, nil
}

// link returns the first stage of a block, which leads on to next.
func (m *Move) link(described *jump.Block, next *stage) (_ *stage, err error) {
	for _, step := range slices.Backward(described.Steps) {
		at := &stage{Step: step, next: [2]*stage{next, next}}
		for side, branch := range [...]*jump.Block{step.Then, step.Else} {
			if branch != nil {
				if at.next[side], err = m.link(branch, next); err != nil {
					return nil, err
				}
			}
		}
		next = at
	}
	if described.Apply == nil {
		return next, nil
	}
	b, err := m.bind(described)
	return &stage{block: b, next: [2]*stage{next}}, err
}

func (m *Move) bind(described *jump.Block) (*block, error) {
	b := &block{Block: described, frame: m.state.newFrame()}
	for _, described := range b.Writes {
		w := write{Write: described}
		if w.Op != jump.Delete {
			w.value = b.result(w.Value)
		}
		if w.Op != jump.SetAux {
			if w.site = m.state.sites[w.Target]; !w.site.steppable() {
				name := w.site.variable.Name
				return nil, m.fault(name, fmt.Sprintf("sets %s, which has fewer free values than elements; of such parameters a move can set only a simplex, so leave it to NUTS", name))
			}
		}
		b.writes = append(b.writes, w)
	}
	return b, nil
}

func (b *block) result(r jump.Result) []float64 {
	if r.Array {
		return b.frame.Arrays[r.Index]
	}
	return b.frame.Out[r.Index : r.Index+1]
}

func (m *Move) fault(variable, finding string) error {
	return &accept.MoveError{Move: m.Name, Source: m.described.Source, Variable: variable, Finding: finding}
}

// Step proposes the move once. An error means that the move is wrong, and leaves the state as it was.
func (m *Move) Step() error {
	accepted, err := m.step()
	m.Tally.Count(accepted)
	if m.state.Tuning && m.described.Tuned {
		const target = 0.35 // between the best rates in one dimension and in many
		m.scale.learn(accepted, target)
	}
	return err
}

func (m *Move) step() (accepted bool, err error) {
	way, c := m.forward.from, m.forward.change
	m.frame.Scale = m.scale.Size
	if possible, _ := m.trace(way, nil); !possible {
		return false, nil
	}
	if cut := way.shortcut(); cut != nil && !m.state.Checking {
		if accepted, applies := m.take(cut); applies {
			return accepted, nil
		}
	}
	c.begin()
	possible, err := m.propose()
	accepted = possible && err == nil && c.ratio.Decide(m.state.Rand)
	if c.Finish(accepted); accepted && m.linear.simplexes {
		m.state.renormalise(m.forward.edited)
	}
	return accepted, err
}

// propose makes the proposal that has been drawn, and works out its ratio.
func (m *Move) propose() (possible bool, err error) {
	p, c := &m.forward, m.forward.change
	if !m.apply(p) {
		if site := c.neglected(); site != nil {
			return false, m.fault(site.variable.Name, fmt.Sprintf(neglect, site.variable.Name))
		}
		return false, nil
	}
	if !c.scoreNew() {
		return false, nil
	}
	if ok, err := m.trace(p.to, p); !ok {
		return false, err
	}
	m.linearise(p)
	logDet, square := m.linear.LogDet()
	if !square {
		return false, m.notSquare(p)
	}
	c.ratio.Forward, c.ratio.Reverse, c.ratio.Jacobian = p.from.logQ, p.to.logQ, logDet
	if singular := math.IsInf(logDet, -1); singular || m.state.Checking && m.checkDue() {
		if err := m.check(singular); err != nil {
			return false, err
		}
	}
	c.scoreOld()
	return true, nil
}

// trace finds the path at the current state. It scores the auxiliary values that a
// pass has left, or if there is none draws them. It reports false if they are impossible.
func (m *Move) trace(way *path, after *pass) (bool, error) {
	f, out, logQ, fork := m.frame, &m.frame.Out[0], 0.0, &m.forks
	clear(way.declared)
	way.blocks, f.Aux = way.blocks[:0], way.aux
	for at := m.first; at != nil; {
		side := 0
		switch {
		case at.block != nil:
			way.blocks = append(way.blocks, at.block)
		case at.Test != nil:
			at.Test(f)
			if side = sideOf(*out != 0); fork != nil {
				fork = fork.next[side]
			}
		default:
			if after == nil {
				at.Draw(f)
				way.aux[at.Aux] = *out
			} else if after.setBy[at.Aux] == nil && !after.from.declared[at.Aux] {
				name := m.described.Aux[at.Aux].Name
				return false, m.fault(name, fmt.Sprintf("does not set the auxiliary value %q, which its reverse draws; give it with SetAux", name))
			}
			at.LogQ(f)
			if logQ += *out; !accept.Finite(logQ) {
				return false, nil
			}
			way.declared[at.Aux] = true
		}
		at = at.next[side]
	}
	way.logQ, way.fork = logQ, fork
	return true, nil
}

// apply makes the writes on the pass's path, and reports false if they are impossible.
func (m *Move) apply(p *pass) bool {
	copy(p.to.aux, p.from.aux)
	clear(p.setBy)
	p.edited = p.edited[:0]
	for _, b := range p.from.blocks {
		b.frame.Aux, b.frame.Scale = p.from.aux, m.frame.Scale
		if b.Apply(b.frame); !p.record(b) {
			return false
		}
	}
	return p.publish()
}

// record drafts the writes of a block that has been applied, and reports false for a position out of range.
func (p *pass) record(b *block) bool {
	c := p.change
	for i := range b.writes {
		w := &b.writes[i]
		if w.site == nil {
			p.to.aux[w.Target], p.setBy[w.Target] = w.value[0], w
			continue
		}
		d := &c.drafts[w.Target]
		if d.epoch != c.epoch {
			d.epoch, d.edits, d.length, d.shifted = c.epoch, d.edits[:0], w.site.length, false
			p.edited = append(p.edited, w.site)
		}
		position := 0.0
		if w.edit = len(d.edits); w.Op != jump.Assign {
			position = b.frame.Out[w.Position]
		}
		if !d.add(w.Op, position, w.value) {
			return false
		}
	}
	return true
}

func (p *pass) publish() bool {
	c := p.change
	for _, site := range p.edited {
		if !c.publish(site, &c.drafts[site.id]) {
			return false
		}
	}
	return c.settle()
}

// renormalise keeps the rounding errors in the sums of simplexes from building up.
func (s *State) renormalise(edited []*site) {
	const tolerance = 1e-13
	for _, site := range edited {
		size := site.simplexSize()
		for first := 0; site.Simplex && size > 0 && first < site.elements(); first += size {
			weights, sum := s.x[site.start+first:][:size], 0.0
			for _, w := range weights {
				sum += w
			}
			if site.has(first) && math.Abs(sum-1) > tolerance {
				for i := range weights {
					weights[i] /= sum
				}
				s.forget()
			}
		}
	}
}
