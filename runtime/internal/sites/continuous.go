package sites

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/internal/accept"
)

// Unconstrain overwrites q with the state's unconstrained vector, which has 0 for
// what is absent, and smooth with 1 for each entry that gradients are to move, else 0.
// An entry whose value has rounded to the edge of its support, or lies outside, stays as
// it was; the first such is returned, or -1.
func (s *State) Unconstrain(q, smooth []float64) (outside int) {
	s.evaluator.FromRow(s.x, s.free)
	s.evaluator.Active(smooth)
	outside = -1
	for i, value := range s.free {
		switch {
		case smooth[i] == 0:
			q[i] = 0
		case accept.Finite(value):
			q[i] = value
		case outside < 0:
			outside = i
		}
	}
	for _, site := range s.sites {
		if site.Rough {
			clear(site.variable.Free.Of(smooth))
		}
	}
	return outside
}

// Adopt takes the continuous parameters from q.
func (s *State) Adopt(q []float64) {
	s.evaluator.ToRow(q, s.row)
	s.copyReals(s.x, s.row)
	s.forget()
}

// Row overwrites row with the parameters and deterministics, given the state's unconstrained vector.
func (s *State) Row(q, row []float64) {
	s.evaluator.ToRow(q, row)
	s.copyReals(row, s.x) // exactly, and also on the edge of their support
}

// copyReals copies the continuous elements that exist.
func (s *State) copyReals(to, from []float64) {
	for _, site := range s.sites {
		for e := 0; !site.Discrete && e < site.elements(); e++ {
			if site.has(e) {
				to[site.start+e] = from[site.start+e]
			}
		}
	}
}

// Start sets every parameter in turn: to its given values if it has any, else a discrete
// one by a draw from its prior and a continuous one from q, which it changes to fit.
// The density that results may be -Inf.
func (s *State) Start(q []float64, given map[string][]float64) {
	clear(s.x)
	s.evaluator.Resize()
	for _, site := range s.sites {
		s.measure(site)
		x := s.x[site.start:][:site.size]
		if site.Discrete {
			s.startDiscrete(site)
		} else {
			s.evaluator.ToRow(q, s.row)
			copy(x, s.row[site.start:])
		}
		if values := given[site.variable.Name]; len(values) == 1 {
			copy(x, slices.Repeat(values, site.size))
		} else {
			copy(x, values)
		}
		for e := range x {
			if !site.has(e) {
				x[e] = 0
			}
		}
		s.evaluator.Resize()
		if free := site.variable.Free; given[site.variable.Name] != nil && free.Len() > 0 {
			s.evaluator.FromRow(s.x, s.free)
			copy(free.Of(q), free.Of(s.free))
		}
	}
	s.forget()
}

// measure works out anew which of a site's units exist.
func (s *State) measure(site *site) {
	if site.Length != nil {
		site.length = min(max(0, int(s.run(site.Length))), site.capacity)
	}
	for index := range site.alive {
		site.alive[index] = s.holds(site, index)
	}
}

func (s *State) startDiscrete(site *site) {
	const near = 10 // how far from 0, or from its nearest bound, a value with no prior draw starts
	for index := range site.units(site.length) {
		x := s.x[site.start+index*site.width:][:site.width]
		switch {
		case !site.has(index * site.width):
		case site.Draw != nil:
			s.runAt(site.Draw, site, index)
			copy(x, s.frame.Arrays[0])
		default:
			s.runAt(site.Bounds, site, index)
			least, most := s.frame.Out[0], s.frame.Out[1]
			centre := min(max(0, least), most)
			least, most = max(least, centre-near), min(most, centre+near)
			for i := range x {
				x[i] = least + math.Floor(s.Rand.Float64()*(most-least+1))
			}
		}
	}
}
