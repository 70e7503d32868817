package sites

import (
	"context"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/internal/accept"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// together is the memory of Gibbs steps that are made for all of a site's elements at once.
// If no row reads two of them they are independent, and setting them all to one value scores
// that value for each: vector kernels then do the work, and what the rows share is done once.
type together struct {
	weights []float64 // by value, then by element
	old     []float64
	top     []float64 // of a block
}

// newTogether returns nil unless the site suits.
func (s *State) newTogether(site *site) *together {
	if !site.Discrete || site.governs || site.Length != nil || site.Exists != nil || site.size == 0 {
		return nil
	}
	for i, r := range site.readers {
		twice := slices.ContainsFunc(site.readers[:i], func(other reader) bool { return other.formula == r.formula })
		if twice || r.first == nil || s.formulas[r.formula].Rows == nil {
			return nil
		}
	}
	return &together{old: vec.Make(site.size), top: vec.Make(vec.Block)}
}

// enumerateTogether reports false, having done nothing, if there are too many values.
// If it is cancelled, the elements that it has not reached stay as they were.
func (w *Sweep) enumerateTogether(ctx context.Context) bool {
	const mostWeights = 1 << 24
	s, site, t := w.state, w.site, w.together
	least, most := math.Inf(1), math.Inf(-1)
	for element := range site.size {
		if low := s.runAt(site.Bounds, site, element); low < least {
			least = low
		}
		if high := s.frame.Out[1]; high > most {
			most = high
		}
	}
	if !(most-least < mostEnumerated) || (most-least+1)*float64(site.size) > mostWeights {
		return false
	}
	count, x := int(most-least)+1, s.x[site.start:][:site.size]
	if len(t.weights) < count*site.size {
		t.weights = vec.Make(count * site.size)
	}
	copy(t.old, x)
	for v := 0; v < count && ctx.Err() == nil; v++ {
		vec.Fill(x, least+float64(v))
		w.weighAll(t.weights[v*site.size:][:site.size])
	}
	changes, done := int64(0), 0
	for ; done < site.size && ctx.Err() == nil; done = vec.End(done, site.size) {
		changes += w.drawBlock(done, vec.End(done, site.size), least, count)
	}
	copy(x[done:], t.old[done:])
	w.Tally.Proposed, w.Tally.Accepted = w.Tally.Proposed+int64(done), w.Tally.Accepted+changes
	if changes > 0 {
		s.noteChange(site)
	}
	return true
}

// weighAll sets each element's log weight to the sum of the rows that read it.
func (w *Sweep) weighAll(weights []float64) {
	s := w.state
	clear(weights)
	for _, r := range w.site.readers {
		s.formulas[r.formula].Rows(s.frame)
		values := s.frame.Arrays[0]
		for lo := 0; r.aligned && lo < len(weights); lo += vec.Block {
			hi := vec.End(lo, len(weights))
			vec.Add(weights[lo:hi], weights[lo:hi], values[lo:hi])
		}
		for element := 0; !r.aligned && element < len(weights); element++ {
			for _, row := range r.rows[r.first[element]:r.first[element+1]] {
				weights[element] += values[row]
			}
		}
	}
}

// drawBlock draws some elements from their log weights, and counts those that change.
func (w *Sweep) drawBlock(lo, hi int, least float64, count int) (changes int64) {
	s, size, t := w.state, w.site.size, w.together
	of := func(v int) []float64 { return t.weights[v*size+lo : v*size+hi] }
	top, x, old := t.top[:hi-lo], s.x[w.site.start+lo:][:hi-lo], t.old[lo:hi]
	copy(top, of(0))
	for v := 1; v < count; v++ {
		vec.Max(top, top, of(v))
	}
	for v := range count {
		vec.Sub(of(v), of(v), top)
		if vec.Exp(of(v), of(v)); v > 0 {
			vec.Add(of(v), of(v), of(v-1))
		}
	}
	totals, thresholds := of(count-1), top
	for i, total := range totals {
		thresholds[i] = s.Rand.Float64() * total
	}
	vec.Fill(x, least)
	for v := range count - 1 {
		vec.LessEq(of(v), of(v), thresholds)
		vec.Add(x, x, of(v))
	}
	if !accept.Finite(vec.Sum(totals)) { // some value has no density, which one element at a time allows for
		for i, total := range totals {
			if !accept.Finite(total) {
				x[i] = old[i]
				w.enumerate(lo+i, least, count)
			}
		}
	}
	vec.NotEqual(top, x, old)
	return int64(vec.Sum(top))
}
