package sites

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/internal/accept"
)

// settle works out what exists after the writes, and draws what is fresh. It
// goes in the order declared, since each site can depend on earlier ones. It reports
// false if the proposal is impossible.
func (c *Change) settle() bool {
	s := c.state
	if c.resized {
		s.evaluator.Resize()
	}
	for _, site := range s.vanishing {
		old, firstFresh, firstToggled := site.length, len(c.fresh), len(c.toggled)
		if c.resized && site.Length != nil {
			length := s.run(site.Length)
			if !(length >= 0 && length <= float64(site.capacity)) {
				return false
			}
			if site.length = int(length); site.length != old {
				c.lengths = append(c.lengths, loggedLength{site.id, old})
				c.reach.touchAll(site)
			}
		}
		if d := c.draft(site); d != nil && d.shifted {
			c.compareShifted(site, d, old)
		} else {
			c.compareInPlace(site, old)
		}
		for _, u := range c.toggled[firstToggled:] {
			site.alive[u.index] = !site.alive[u.index]
			c.touchUnit(site, u.index)
		}
		if len(c.fresh) > firstFresh && !c.drawFresh(site, c.fresh[firstFresh:]) {
			return false
		}
	}
	return true
}

func (c *Change) touchUnit(site *site, index int) {
	for e := range site.width {
		c.reach.touch(c.state.formulas, site, index*site.width+e)
	}
}

// holds reports whether a unit exists, working its condition out anew.
func (s *State) holds(site *site, index int) bool {
	return index < site.units(site.length) && (site.Exists == nil || s.runAt(site.Exists.Row, site, index) != 0)
}

// compareInPlace finds the fresh and ceased units of a site whose elements keep their positions.
func (c *Change) compareInPlace(site *site, oldLength int) {
	before, after := site.units(oldLength), site.units(site.length)
	from := min(before, after)
	if site.Exists != nil {
		p := &c.reach.parts[site.condition]
		if p.whole || p.touched && site.Whole {
			from = 0
		}
		for _, row := range p.distinct() {
			if int(row) < from {
				c.compareUnit(site, int(row), before)
			}
		}
	}
	for index := from; index < max(before, after); index++ {
		c.compareUnit(site, index, before)
	}
}

func (c *Change) compareUnit(site *site, index, unitsBefore int) {
	u := unit{site: site.id, index: index}
	existed := index < unitsBefore && (site.alive == nil || site.alive[index])
	switch {
	case existed == c.state.holds(site, index):
		return
	case existed:
		c.ceased = append(c.ceased, u)
	case c.written[site.start+index*site.width] != c.epoch:
		c.fresh = append(c.fresh, u)
	}
	if site.alive != nil {
		c.toggled = append(c.toggled, u)
	}
}

// compareShifted is compareInPlace after insertions and deletions.
func (c *Change) compareShifted(site *site, d *draft, oldLength int) {
	per := site.perPosition
	existed := func(index int) bool { return site.alive == nil || site.alive[index] }
	for position := range oldLength {
		final, _ := d.follow(position, 0)
		if final != nowhere && final < site.length && site.alive == nil {
			continue
		}
		for i := range per {
			if existed(position*per+i) && (final == nowhere || !c.state.holds(site, final*per+i)) {
				c.ceased = append(c.ceased, unit{site: site.id, index: position*per + i})
			}
		}
	}
	from := 0
	if site.alive == nil {
		from = min(d.length, site.length)
	}
	for position := from; position < max(oldLength, site.length); position++ {
		old, written := nowhere, false
		if position < d.length {
			old, written = d.origin(position, len(d.edits))
		}
		for i := range per {
			u := unit{site: site.id, index: position*per + i}
			exists := c.state.holds(site, u.index)
			if exists && !written && (old == nowhere || !existed(old*per+i)) {
				c.fresh = append(c.fresh, u)
			}
			if site.alive != nil && site.alive[u.index] != exists {
				c.toggled = append(c.toggled, u)
			}
		}
	}
}

func (c *Change) drawFresh(site *site, units []unit) bool {
	s := c.state
	if site.Draw == nil {
		c.undrawn = site
		return false
	}
	for _, u := range units {
		first, values := u.index*site.width, c.refill
		if values == nil {
			s.runAt(site.Draw, site, u.index)
			values = s.frame.Arrays[0]
		} else {
			values = values[site.start+first:]
		}
		for i, value := range values[:site.width] {
			if c.refill != nil && math.IsNaN(value) {
				value = 0 // it must show as present
			}
			c.store(site, first+i, value)
		}
		c.ratio.Fresh += s.runAt(site.Prior, site, u.index)
	}
	if site.Resizes {
		c.resized = true
		s.evaluator.Resize()
	}
	return c.refill != nil || accept.Finite(c.ratio.Fresh)
}

// neglected returns a site that the proposal had to set and did not, unless that
// is only because it took an earlier parameter out of its support.
func (c *Change) neglected() *site {
	if c.undrawn == nil {
		return nil
	}
	for _, prior := range c.state.formulas[:c.undrawn.id] {
		if !accept.Finite(c.state.run(prior.Whole)) {
			return nil
		}
	}
	return c.undrawn
}

const neglect = "makes room for new elements of %s without setting them, and they cannot be drawn from their prior"
