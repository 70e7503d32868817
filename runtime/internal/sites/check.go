package sites

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/internal/accept"
)

// checkDue spaces the checks out in a large state, since each one copies it.
func (m *Move) checkDue() bool {
	const first, perProposal = 100, 1000
	if m.unchecked++; m.checks >= first && m.unchecked*perProposal < len(m.state.x) {
		return false
	}
	m.checks, m.unchecked = m.checks+1, 0
	return true
}

// check applies the move to its own proposal, and compares the result with the old state.
func (m *Move) check(singular bool) error {
	forward, backward := m.forward.change, m.backward.change
	forward.undo()
	want := m.snapshot(m.forward.from)
	forward.redo()
	reverse := func(shake func(float64) float64) []float64 { return m.reverse(want, shake) }

	got := reverse(accept.Unshaken)
	if got == nil {
		return m.fault("", accept.Refused)
	}
	disputed := max(firstUnshared(forward.freshPlaces(), backward.droppedPlaces()), firstUnshared(forward.droppedPlaces(), backward.freshPlaces()))
	strayed := accept.Strayed(want, got, reverse)
	if strayed >= 0 && (disputed < 0 || singular || m.isDiscrete(strayed)) {
		name := m.nameOf(strayed)
		finding := accept.NoReturn(name, want[strayed], got[strayed])
		if singular {
			finding = accept.Singular + finding
		}
		return m.fault(name, finding)
	}
	if disputed >= 0 && !singular {
		return m.fault(m.nameOf(disputed), accept.Disagreement(m.nameOf(disputed)))
	}
	return nil
}

func (m *Move) isDiscrete(value int) bool {
	if aux := value - len(m.state.x); aux >= 0 {
		return m.described.Aux[aux].Discrete
	}
	return m.state.siteAt(value).Discrete
}

// snapshot returns the state, and after it the auxiliary values on a path.
func (m *Move) snapshot(way *path) []float64 {
	values := append(m.state.Snapshot(), way.aux...)
	for i, declared := range way.declared {
		if !declared {
			values[len(m.state.x)+i] = math.NaN()
		}
	}
	return values
}

// reverse is an accept.Reversal, in which fresh units get their old values back.
func (m *Move) reverse(old []float64, shake func(float64) float64) []float64 {
	s, p := m.state, &m.backward
	x, aux := slices.Clone(s.x), slices.Clone(p.from.aux)
	defer func() {
		p.change.undo()
		copy(s.x, x)
		copy(p.from.aux, aux)
	}()
	for _, site := range s.sites {
		for e := 0; !site.Discrete && e < site.size; e++ {
			s.x[site.start+e] = shake(x[site.start+e])
		}
	}
	for i, described := range m.described.Aux {
		if !described.Discrete {
			p.from.aux[i] = shake(aux[i])
		}
	}
	p.change.begin()
	p.change.refill = old
	if !m.apply(p) {
		return nil
	}
	// If all returns, the way back is the way out.
	for i, declared := range m.forward.from.declared {
		p.to.declared[i] = declared && (p.setBy[i] != nil || p.from.declared[i])
	}
	m.linearise(p)
	return m.snapshot(p.to)
}

// freshPlaces lists the places, in the proposed state, of the values drawn from their priors.
func (c *Change) freshPlaces() []int { return c.places(c.fresh) }

// droppedPlaces lists the places, in the old state, of the values that ceased to exist and were not removed.
func (c *Change) droppedPlaces() []int { return c.places(c.ceased) }

func (c *Change) places(units []unit) []int {
	var places []int
	for _, u := range units {
		site := c.state.sites[u.site]
		for e := 0; !u.removed && e < site.width; e++ {
			places = append(places, site.start+u.index*site.width+e)
		}
	}
	slices.Sort(places)
	return places
}

// firstUnshared returns the least number that is in only one of two sorted lists, or -1.
func firstUnshared(a, b []int) int {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if rest := slices.Concat(a, b); len(rest) > 0 {
		return slices.Min(rest)
	}
	return -1
}
