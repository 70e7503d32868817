package sites

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/internal/accept"
	"github.com/mcgen-dev/mcgen/runtime/jump"
)

// A shortcut is a jump.Shortcut, bound to a state.
type shortcut struct {
	*block
	covered []bool // by term: its change is part of the program's result
	whole   bool   // every term's is

	// Of the sites that it writes:
	readers   []int
	simplexes []*site
	resizes   bool
}

// A fork leads, by the outcomes of a move's tests, to the shortcut of a path. It is nil where there is none.
type fork struct {
	next     [2]*fork // then, else
	shortcut *shortcut
}

func (m *Move) bindShortcut(described *jump.Shortcut) error {
	s := m.state
	b, err := m.bind(&described.Block)
	if err != nil || slices.ContainsFunc(s.sites, func(site *site) bool { return site.size == 0 }) {
		return err
	}
	b.frame.Aux = m.forward.from.aux
	cut := &shortcut{block: b, covered: make([]bool, s.terms), whole: len(described.Rest) == 0}
	for id := range cut.covered {
		cut.covered[id] = !slices.Contains(described.Rest, id)
	}
	for _, w := range b.writes {
		for _, r := range w.site.readers {
			cut.readers = append(cut.readers, r.formula)
		}
		if cut.resizes = cut.resizes || w.site.Resizes; w.site.Simplex {
			cut.simplexes = append(cut.simplexes, w.site)
		}
	}
	slices.Sort(cut.readers)
	cut.readers, cut.simplexes = slices.Compact(cut.readers), slices.Compact(cut.simplexes)
	at := &m.forks
	for _, taken := range described.Branches {
		side := sideOf(taken)
		if at.next[side] == nil {
			at.next[side] = &fork{}
		}
		at = at.next[side]
	}
	at.shortcut = cut
	return nil
}

func sideOf(taken bool) int {
	if taken {
		return 0
	}
	return 1
}

// shortcut returns that of a path that has been traced, or nil.
func (way *path) shortcut() *shortcut {
	if way.fork == nil {
		return nil
	}
	return way.fork.shortcut
}

// take decides on the proposal that has been drawn, and makes it if it is accepted.
// It reports false, having done nothing, if the shortcut does not apply to it.
func (m *Move) take(cut *shortcut) (accepted, applies bool) {
	s, c := m.state, m.forward.change
	ratio := accept.Ratio{Density: m.run(cut), Forward: m.forward.from.logQ}
	switch {
	case !accept.Finite(ratio.Density):
		return false, math.IsInf(ratio.Density, -1)
	case cut.whole:
		if accepted = ratio.Decide(s.Rand); accepted {
			s.commit(cut)
		}
	default:
		c.begin()
		accepted = m.complete(cut, ratio) && c.ratio.Decide(s.Rand)
		c.Finish(accepted)
	}
	if accepted {
		s.renormalise(cut.simplexes)
	}
	return accepted, true
}

// commit makes a shortcut's writes for good. They need no log, and are known to fit.
func (s *State) commit(cut *shortcut) {
	for i := range cut.writes {
		w := &cut.writes[i]
		site, e := w.site, edit{op: w.Op, value: w.value}
		if w.Op != jump.Assign {
			e.position = int(cut.frame.Out[w.Position])
		}
		x := s.x[site.start:][:site.length]
		if site.Discrete && !site.changed {
			site.changed = w.Op == jump.Insert || w.Op == jump.Delete || x[e.position] != w.value[0]
		}
		site.length = len(e.apply(x, 1))
	}
	if cut.resizes {
		s.evaluator.Resize()
	}
	for _, id := range cut.readers {
		s.formulas[id].known = false
	}
	s.Version++
}

// run returns the shortcut's part of the log ratio, and leaves the state alone.
func (m *Move) run(cut *shortcut) float64 {
	f := cut.frame
	f.Scale = m.frame.Scale
	cut.Apply(f)
	return f.Out[0]
}

// complete makes the proposal and scores the rest of the terms. It reports false if it is impossible.
func (m *Move) complete(cut *shortcut, ratio accept.Ratio) bool {
	p, c := &m.forward, m.forward.change
	c.ratio, c.covered, p.edited = ratio, cut.covered, p.edited[:0]
	return p.record(cut.block) && p.publish() && c.score()
}
