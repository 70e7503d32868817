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
	covered   []bool // by term: its change is part of the program's result
	whole     bool   // every term's is
	simplexes bool   // it edits one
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
	cut := &shortcut{block: b, covered: make([]bool, s.terms), whole: len(described.Rest) == 0}
	for id := range cut.covered {
		cut.covered[id] = !slices.Contains(described.Rest, id)
	}
	cut.simplexes = slices.ContainsFunc(b.writes, func(w write) bool { return w.site.Simplex })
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
	ratio, applies := m.estimate(cut)
	if !accept.Finite(ratio.Density) || cut.whole && !ratio.Decide(s.Rand) {
		return false, applies
	}
	c.begin()
	accepted = m.complete(cut, ratio) && (cut.whole || c.ratio.Decide(s.Rand))
	if c.Finish(accepted); accepted && cut.simplexes {
		s.renormalise(m.forward.edited)
	}
	return accepted, true
}

// estimate returns as much of the ratio as the shortcut gives, and leaves the state alone.
func (m *Move) estimate(cut *shortcut) (ratio accept.Ratio, applies bool) {
	f, way := cut.frame, m.forward.from
	f.Aux, f.Scale = way.aux, m.frame.Scale
	cut.Apply(f)
	return accept.Ratio{Density: f.Out[0], Forward: way.logQ}, f.Out[0] <= math.MaxFloat64
}

// complete makes the proposal and scores the rest of the terms. It reports false if it is impossible.
func (m *Move) complete(cut *shortcut, ratio accept.Ratio) bool {
	p, c := &m.forward, m.forward.change
	c.ratio, c.covered, p.edited = ratio, cut.covered, p.edited[:0]
	return p.record(cut.block) && p.publish() && c.score()
}
