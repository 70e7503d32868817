package sites

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/internal/accept"
	"github.com/mcgen-dev/mcgen/runtime/special"
)

// mostEnumerated is the largest support that a Gibbs step goes through.
const mostEnumerated = 32

// A Sweep gives each element of one parameter a single-site step.
type Sweep struct {
	Name  string
	Tally accept.Tally // a Gibbs step counts as accepted if it gives a new value

	state   *State
	site    *site
	common  StepSize   // what the elements' step sizes share, which serves those that warm-up never saw
	own     []StepSize // made when first needed
	weights [mostEnumerated]float64

	together *together // nil unless the elements are independent, given all else
}

// Sweep returns the sweep over the i-th parameter.
func (s *State) Sweep(i int) (*Sweep, error) {
	site := s.sites[i]
	switch name := site.variable.Name; {
	case site.leftToMoves:
		return nil, fmt.Errorf("%s sizes a parameter that cannot be drawn from its prior an element at a time, so only a move can change it", name)
	case !site.steppable():
		return nil, fmt.Errorf("%s has fewer free values than elements, so only NUTS or HMC can change it", name)
	}
	w := &Sweep{Name: site.variable.Name, state: s, site: site, common: StepSize{Size: 1}, together: s.newTogether(site)}
	s.sweeps = append(s.sweeps, w)
	return w, nil
}

// NeedsSweep reports whether the i-th parameter gets single-site steps by default.
func (s *State) NeedsSweep(i int) bool {
	site := s.sites[i]
	return site.Discrete && !site.leftToMoves || site.Rough
}

// Step makes the sweep, or as much of it as there is time for.
func (w *Sweep) Step(ctx context.Context) error {
	site := w.site
	if w.together != nil && w.enumerateTogether(ctx) {
		return ctx.Err()
	}
	for element := range site.elements() {
		if ctx.Err() != nil { // for each element, since one can cost as much as the whole density
			break
		}
		switch {
		case !site.has(element):
		case site.Simplex:
			w.Tally.Count(w.transfer(element))
		case site.Discrete:
			w.stepDiscrete(element)
		default:
			w.Tally.Count(w.walk(element))
		}
	}
	return ctx.Err()
}

func (w *Sweep) stepDiscrete(element int) {
	s, site := w.state, w.site
	s.runAt(site.Bounds, site, element)
	least, most := s.frame.Out[0], s.frame.Out[1]
	switch {
	case least == most:
		return
	case !site.governs && most-least < mostEnumerated:
		w.Tally.Count(w.enumerate(element, least, int(most-least)+1))
		return
	}
	// A lone size or indicator decides a lot, and its steps cost little beside a trajectory.
	const loneTries = 5
	for range max(1, loneTries/site.size) {
		// Always proposing the other value of two would let indicators flip in lockstep for ever.
		const flipping, fromPrior = 0.8, 0.2
		switch u := s.Rand.Float64(); {
		case most-least == 1 && u < flipping:
			w.Tally.Count(w.try(element, least+most-s.x[site.start+element]))
		case most-least == 1:
		case u < fromPrior && site.Draw != nil:
			w.Tally.Count(w.redraw(element))
		default:
			w.Tally.Count(w.walk(element))
		}
	}
}

// enumerate draws an element from its exact conditional distribution over count values.
func (w *Sweep) enumerate(element int, least float64, count int) (changed bool) {
	s, site, reach := w.state, w.site, &w.state.change.reach
	x, weights, frame := &s.x[site.start+element], w.weights[:count], s.frame
	current := *x
	clear(weights)
	reach.reset()
	reach.touch(s.formulas, site, element)
	for _, id := range reach.touched {
		f, p := &s.formulas[id], &reach.parts[id]
		if p.whole {
			w.weighWhole(f, x, current, least, weights)
			continue
		}
		for _, row := range p.distinct() {
			s.place(f.Shape, int(row))
			for v := range weights {
				*x = least + float64(v)
				f.Row(frame)
				weights[v] += frame.Out[0]
			}
		}
	}
	if *x = current; !exponentiate(weights) {
		return false
	}
	u, v := s.Rand.Float64()*weights[count-1], 0
	for _, total := range weights[:count-1] {
		if total <= u {
			v++
		}
	}
	if *x = least + float64(v); *x != current {
		s.noteChange(site)
	}
	return *x != current
}

// noteChange follows a change to a discrete site that was made without a log.
func (s *State) noteChange(site *site) {
	for i := range site.readers {
		s.formulas[site.readers[i].formula].known = false
	}
	s.Version++
	site.changed = true
}

func (w *Sweep) weighWhole(f *formula, x *float64, current, least float64, weights []float64) {
	for v := range weights {
		switch *x = least + float64(v); {
		case !accept.Finite(weights[v]):
		case *x == current:
			weights[v] += w.state.value(f)
		default:
			weights[v] += w.state.run(f.Whole)
		}
	}
}

// exponentiate turns log weights into running totals, and reports whether any is finite.
func exponentiate(weights []float64) bool {
	const negligible = -40 // less than one draw in 2^53
	top := math.Inf(-1)
	for _, weight := range weights {
		if weight > top && weight <= math.MaxFloat64 {
			top = weight
		}
	}
	total := 0.0
	for v, weight := range weights {
		if gap := weight - top; gap == 0 {
			total++
		} else if gap > negligible && gap < 0 {
			total += special.Exp(gap)
		}
		weights[v] = total
	}
	return total > 0
}

// try proposes a value by a symmetric rule.
func (w *Sweep) try(element int, value float64) bool {
	c := w.state.change
	c.begin()
	c.set(w.site, element, value)
	return c.conclude()
}

// redraw proposes a draw from the prior.
func (w *Sweep) redraw(element int) bool {
	s, site, c := w.state, w.site, w.state.change
	c.begin()
	c.ratio.Reverse = s.runAt(site.Prior, site, element)
	s.runAt(site.Draw, site, element)
	if c.set(site, element, s.frame.Arrays[0][0]); len(c.values) == 0 {
		return false
	}
	if c.resized {
		s.evaluator.Resize()
	}
	c.ratio.Forward = s.runAt(site.Prior, site, element)
	return c.conclude()
}

func (w *Sweep) walk(element int) bool {
	return w.learn(element, w.try(element, w.state.x[w.site.start+element]+w.stride(element)))
}

// transfer moves an amount between an element and another of its simplex.
func (w *Sweep) transfer(element int) bool {
	s, site, c := w.state, w.site, w.state.change
	first, count := site.simplex(element)-site.start, site.simplexSize()
	if count < 2 {
		return false
	}
	other := first + s.Rand.IntN(count-1)
	if other >= element {
		other++
	}
	amount := w.stride(element)
	c.begin()
	c.set(site, element, s.x[site.start+element]+amount)
	c.set(site, other, s.x[site.start+other]-amount)
	return w.learn(element, c.conclude())
}

// stride draws a symmetric step. Its size varies over a factor of 16, since the
// width that suits an element changes as other sites come and go.
func (w *Sweep) stride(element int) float64 {
	if len(w.own) == 0 {
		w.own = slices.Repeat([]StepSize{{Size: 1}}, w.site.size)
	}
	random := w.state.Rand
	step := w.common.Size * w.own[element].Size * math.Exp2(4*random.Float64()-2) * random.NormFloat64()
	if w.site.Discrete {
		return math.Copysign(1+math.Floor(math.Abs(step)), step)
	}
	return step
}

func (w *Sweep) learn(element int, accepted bool) bool {
	const target = 0.44 // the best in one dimension (Gelman, Roberts and Gilks 1996)
	if w.state.Tuning {
		w.common.learn(accepted, target)
		w.own[element].learn(accepted, target)
	}
	return accepted
}

// A StepSize seeks an acceptance rate by stochastic approximation.
type StepSize struct {
	Size float64
	Age  float64 // how many steps it has learnt from
}

func (s *StepSize) learn(accepted bool, target float64) {
	const limit = 1e100
	s.Age++
	gain := min(1, 3/math.Sqrt(s.Age))
	s.Size = min(max(s.Size*math.Exp(gain*(special.Bool(accepted)-target)), 1/limit), limit)
}
