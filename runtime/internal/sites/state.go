// Package sites holds one chain's state of a generated model with discrete
// parameters or moves, and the Metropolis-Hastings steps that change it. Once
// their scratch memory has grown, the steps do not allocate.
package sites

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/jump"
	"github.com/mcgen-dev/mcgen/runtime/target"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// A State is the parameters on their natural scale, which of them exist, and the
// values of the density's terms. Between steps its density is finite.
type State struct {
	Rand *rand.Rand
	// Tuning lets steps adapt their sizes, and Checking makes moves test themselves.
	Tuning, Checking bool
	// Version rises whenever the state changes.
	Version int64

	evaluator jump.Evaluator
	model     *jump.Model
	x         []float64
	row       []float64 // scratch, with room for the deterministics
	free      []float64 // scratch, an unconstrained vector
	frame     *jump.Frame
	sites     []*site
	vanishing []*site
	formulas  []formula // the terms, and then the conditions for existing
	terms     int

	change, nested *Change // nested applies a move again on top of change
	moves          []*Move
	sweeps         []*Sweep
}

// New returns a state that has yet to be started.
func New(model target.Model, evaluator jump.Evaluator, random *rand.Rand) *State {
	variables := model.Variables()
	s := &State{
		Rand: random, evaluator: evaluator, model: evaluator.Describe(),
		x: evaluator.State(), row: make([]float64, target.RowLen(variables)), free: make([]float64, model.Dim()),
	}
	axes := 1
	for i, described := range s.model.Sites {
		s.sites, axes = append(s.sites, newSite(i, described, variables[i])), max(axes, len(described.Shape))
	}
	for _, term := range s.model.Terms {
		s.addFormula(term)
		axes = max(axes, len(term.Shape))
	}
	s.terms = len(s.formulas)
	for _, site := range s.sites {
		s.link(site)
	}
	s.frame = s.newFrame()
	s.frame.At = make([]float64, axes)
	s.change, s.nested = newChange(s), newChange(s)
	return s
}

// link records what a site's existence depends on.
func (s *State) link(site *site) {
	if site.Length != nil || site.Exists != nil {
		s.vanishing = append(s.vanishing, site)
	}
	for _, i := range site.SizedBy {
		s.sites[i].governs = true
		s.sites[i].leftToMoves = s.sites[i].leftToMoves || site.Draw == nil
	}
	if site.Exists == nil {
		return
	}
	site.condition = s.addFormula(*site.Exists)
	for _, access := range site.Exists.Reads {
		s.sites[access.Site].governs = true
	}
}

func (s *State) newFrame() *jump.Frame {
	f := &jump.Frame{Rand: s.Rand, Out: make([]float64, max(2, s.model.Outs))}
	for _, size := range s.model.Arrays {
		f.Arrays = append(f.Arrays, vec.Make(size))
	}
	return f
}

func (s *State) run(p jump.Program) float64 {
	p(s.frame)
	return s.frame.Out[0]
}

// place sets the frame's position to the i-th of a shape.
func (s *State) place(shape []int, i int) {
	at := s.frame.At
	for axis := len(shape) - 1; axis > 0; axis-- {
		at[axis] = float64(i % shape[axis])
		i /= shape[axis]
	}
	at[0] = float64(i)
}

func (s *State) runAt(p jump.Program, site *site, unit int) float64 {
	if site.Whole {
		unit = 0
	}
	s.place(site.Shape, unit)
	return s.run(p)
}

// LogDensity is the joint log density on the natural scale.
func (s *State) LogDensity() float64 {
	sum := 0.0
	for i := range s.terms {
		sum += s.value(&s.formulas[i])
	}
	return sum
}

// forget marks every term as out of date.
func (s *State) forget() {
	s.Version++
	for i := range s.formulas {
		s.formulas[i].known = false
	}
}

// Snapshot returns a copy of the parameters' part of a row, with NaN for what is absent.
func (s *State) Snapshot() []float64 {
	values := slices.Clone(s.x)
	for _, site := range s.vanishing {
		for e := range site.size {
			if !site.has(e) {
				values[site.start+e] = math.NaN()
			}
		}
	}
	return values
}

// Parameters lists the parameters, whose Row spans lay out a Snapshot.
func (s *State) Parameters() []target.Variable {
	variables := make([]target.Variable, len(s.sites))
	for i, site := range s.sites {
		variables[i] = site.variable
	}
	return variables
}

// siteAt returns the site that holds a place in the state.
func (s *State) siteAt(place int) *site {
	i, _ := slices.BinarySearchFunc(s.sites, place+1, func(site *site, end int) int { return site.start + site.size - end })
	return s.sites[i]
}

func (s *State) nameAt(place int) string {
	site := s.siteAt(place)
	return site.variable.Element(place - site.start)
}

// SimplexAt numbers the simplex that holds a place in the state, or gives accept.Free.
func (s *State) SimplexAt(place int) int {
	site := s.siteAt(place)
	return site.simplex(place - site.start)
}

// ResetChanges starts the period that Frozen is about.
func (s *State) ResetChanges() {
	for _, site := range s.sites {
		site.changed = false
	}
}

// Frozen reports whether the i-th parameter is discrete and has not changed, though its support would let it.
func (s *State) Frozen(i int) bool {
	site := s.sites[i]
	for e := 0; site.Discrete && !site.changed && e < site.elements(); e++ {
		if site.has(e) && s.runAt(site.Bounds, site, site.unitOf(e)) < s.frame.Out[1] {
			return true
		}
	}
	return false
}
