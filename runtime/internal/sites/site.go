package sites

import (
	"github.com/mcgen-dev/mcgen/runtime/internal/accept"
	"github.com/mcgen-dev/mcgen/runtime/jump"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A site is a parameter, and which of its units exist. Here each element of a
// Whole site counts as a unit, though one that cannot be drawn.
type site struct {
	jump.Site
	id       int
	variable target.Variable

	start, size int // its elements in the state
	capacity    int // the largest length of its first axis
	stride      int // elements at each position on that axis
	width       int // elements in a unit
	perPosition int // units at each position, if the length changes

	readers     []reader
	condition   int  // its Exists among the formulas
	governs     bool // the existence of some site depends on it
	leftToMoves bool // it sizes a site that cannot be drawn

	length  int
	alive   []bool // by unit; nil if it has no Exists
	changed bool   // if it is discrete
}

func newSite(id int, described jump.Site, v target.Variable) *site {
	s := &site{Site: described, id: id, variable: v, start: v.Row.Start, size: v.Row.Len(), capacity: 1, width: max(1, described.Unit)}
	if len(v.Axes) > 0 {
		s.capacity = v.Axes[0].Size
	}
	s.stride, s.length, s.governs = s.size/max(1, s.capacity), s.capacity, s.Resizes
	if s.Whole {
		s.width = 1
	}
	s.perPosition = s.stride / s.width
	if s.Exists != nil {
		s.alive = make([]bool, s.size/s.width)
	}
	return s
}

// elements counts those within the current length.
func (s *site) elements() int { return s.length * s.stride }

// units counts those within a length.
func (s *site) units(length int) int {
	if s.Length == nil {
		return s.size / s.width
	}
	return length * s.perPosition
}

func (s *site) unitOf(element int) int {
	if s.width == 1 {
		return element
	}
	return element / s.width
}

// has reports whether an element exists.
func (s *site) has(element int) bool {
	return element < s.elements() && (s.alive == nil || s.alive[s.unitOf(element)])
}

// simplex names an element's simplex by the place of its first element.
func (s *site) simplex(element int) int {
	switch {
	case !s.Simplex:
		return accept.Free
	case s.Whole:
		return s.start
	}
	return s.start + element - element%s.width
}

func (s *site) simplexSize() int {
	if s.Whole {
		return s.length
	}
	return s.width
}

// steppable reports whether elements can be changed alone, or for a simplex in
// pairs. Those of a correlation matrix, for one, cannot.
func (s *site) steppable() bool { return s.Discrete || s.Simplex || s.variable.Free.Len() == s.size }
