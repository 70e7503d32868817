package sites

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/internal/accept"
)

// A Change is a proposal. It is made in the state itself, with a log by which to undo it:
// begin, set values, settle what exists, score, and then finish.
type Change struct {
	state   *State
	ratio   accept.Ratio
	reach   reach
	covered []bool // by term, unless nil: the ratio has its change already

	values  []logged
	lengths []loggedLength
	toggled []unit // came to exist, or ceased to, by their condition
	resized bool
	undone  bool

	epoch    int
	written  []int // by place: the epoch in which the proposal itself last set it
	drafts   []draft
	discrete []*site // that have a new value

	fresh   []unit    // at their new positions
	ceased  []unit    // at their old positions
	refill  []float64 // if not nil, it gives fresh units their values in place of their priors
	undrawn *site     // that needed a draw from its prior, and has none
}

type logged struct {
	place int
	other float64
}

type loggedLength struct{ site, other int }

// A unit is one of a site's independent draws.
type unit struct {
	site, index int
	removed     bool // it ceased to exist, but its value lives on
}

func newChange(s *State) *Change {
	c := &Change{state: s, reach: reach{parts: make([]part, len(s.formulas))}, drafts: make([]draft, len(s.sites))}
	if len(s.vanishing) > 0 {
		c.written = make([]int, len(s.x))
	}
	return c
}

func (c *Change) begin() {
	c.epoch++
	c.reach.reset()
	c.values, c.lengths, c.toggled, c.discrete = c.values[:0], c.lengths[:0], c.toggled[:0], c.discrete[:0]
	c.fresh, c.ceased, c.covered = c.fresh[:0], c.ceased[:0], nil
	c.ratio, c.resized, c.undone, c.undrawn = accept.Ratio{}, false, false, nil
}

// store changes an element, and reports whether the value is new.
func (c *Change) store(site *site, element int, value float64) bool {
	place := site.start + element
	old := c.state.x[place]
	if old == value {
		return false
	}
	c.values, c.state.x[place] = append(c.values, logged{place, old}), value
	if site.Discrete {
		c.resized = c.resized || site.Resizes
		if last := len(c.discrete) - 1; last < 0 || c.discrete[last] != site {
			c.discrete = append(c.discrete, site)
		}
	}
	return true
}

// set is how a proposal gives an element its value.
func (c *Change) set(site *site, element int, value float64) {
	if c.written != nil {
		c.written[site.start+element] = c.epoch
	}
	if c.store(site, element, value) {
		c.reach.touch(c.state.formulas, site, element)
	}
}

// flip takes the state from the proposed one to the old one, or back.
func (c *Change) flip() {
	s := c.state
	i, step := len(c.values)-1, -1
	if c.undone {
		i, step = 0, 1
	}
	for ; uint(i) < uint(len(c.values)); i += step {
		v := &c.values[i]
		s.x[v.place], v.other = v.other, s.x[v.place]
	}
	for i := range c.lengths {
		l := &c.lengths[i]
		s.sites[l.site].length, l.other = l.other, s.sites[l.site].length
	}
	for _, u := range c.toggled {
		alive := s.sites[u.site].alive
		alive[u.index] = !alive[u.index]
	}
	if c.resized {
		s.evaluator.Resize()
	}
	c.undone = !c.undone
}

func (c *Change) undo() {
	if !c.undone {
		c.flip()
	}
}

func (c *Change) redo() {
	if c.undone {
		c.flip()
	}
}

// scores reports whether a formula that the change touches is still to be scored.
func (c *Change) scores(id int) bool {
	return id < c.state.terms && (c.covered == nil || !c.covered[id])
}

// scoreNew works out what the change touches, and reports whether all of that is finite.
func (c *Change) scoreNew() bool {
	s := c.state
	for _, id := range c.reach.touched {
		f, p := &s.formulas[id], &c.reach.parts[id]
		switch {
		case !c.scores(id):
			continue
		case p.whole:
			p.value = s.run(f.Whole)
		default:
			p.value = s.sumRows(f, p.distinct())
		}
		if !accept.Finite(p.value) {
			return false
		}
	}
	return true
}

// scoreOld completes the ratio, undoing the change only if it has to.
func (c *Change) scoreOld() {
	s := c.state
	for _, id := range c.reach.touched {
		f, p := &s.formulas[id], &c.reach.parts[id]
		switch {
		case !c.scores(id):
		case !p.whole:
			c.undo()
			c.ratio.Density += p.value - s.sumRows(f, p.rows)
		default:
			if !f.known {
				c.undo()
			}
			c.ratio.Density += p.value - s.value(f)
		}
	}
	for _, u := range c.ceased {
		switch site := s.sites[u.site]; {
		case u.removed, c.covered != nil:
		case site.Draw == nil: // the reverse could not draw it
			c.ratio.Dropped = math.Inf(-1)
		default:
			c.undo()
			c.ratio.Dropped += s.runAt(site.Prior, site, u.index)
		}
	}
}

// score completes the ratio, and reports false if the new state is impossible.
func (c *Change) score() bool {
	possible := c.scoreNew()
	if possible {
		c.scoreOld()
	}
	return possible
}

// Finish keeps the change if it is accepted, and otherwise undoes it.
func (c *Change) Finish(accepted bool) {
	if !accepted {
		c.undo()
		return
	}
	c.redo()
	c.state.Version++
	for _, id := range c.reach.touched {
		// Adding a difference to the whole would carry its rounding errors along for ever.
		f, p := &c.state.formulas[id], &c.reach.parts[id]
		f.value, f.known = p.value, p.whole && c.scores(id)
	}
	for _, site := range c.discrete {
		site.changed = true
	}
}

// conclude takes a change in which no value is removed from its last set to its end.
func (c *Change) conclude() (accepted bool) {
	accepted = c.settle() && c.score() && c.ratio.Decide(c.state.Rand)
	c.Finish(accepted)
	return accepted
}
