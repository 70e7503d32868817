package sites

import (
	"fmt"

	"github.com/mcgen-dev/mcgen/runtime/internal/accept"
)

// An Assignment gives a value to a place in the state.
type Assignment struct {
	Place int
	Value float64
}

// Propose sets values by place, for a move written in plain Go, and returns the change
// with its part of the ratio. Of the values that cease to exist, those at the places in
// removed are not dropped. The caller must Finish the change, unless it is nil: the
// proposal is then impossible. An error is a finding about the move.
func (s *State) Propose(values []Assignment, removed map[int]bool) (*Change, accept.Ratio, error) {
	c := s.change
	c.begin()
	for _, v := range values {
		site := s.siteAt(v.Place)
		c.set(site, v.Place-site.start, v.Value)
	}
	if !c.settle() || !c.scoreNew() {
		defer c.undo()
		if site := c.neglected(); site != nil {
			return nil, c.ratio, fmt.Errorf(neglect, site.variable.Name)
		}
		return nil, c.ratio, nil
	}
	for i, u := range c.ceased {
		site := s.sites[u.site]
		c.ceased[i].removed = removed[site.start+u.index*site.width]
	}
	c.scoreOld()
	c.redo()
	return c, c.ratio, nil
}
