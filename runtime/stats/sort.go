package stats

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// A sorter orders draws several times faster than a comparison sort. It puts
// them in evenly spaced bins by a two-digit radix sort, and compares only
// those that share a bin.
type sorter struct {
	sorted []float64
	order  []uint32 // the position of each before sorting

	bins, byLowDigit []uint32 // free for other uses between sorts
	low, high        [digits]uint32
}

const (
	digitBits = 11
	digits    = 1 << digitBits
	lastBin   = digits*digits - 1
)

// sort returns the finite values xs in increasing order, valid until the next call.
func (s *sorter) sort(xs []float64) []float64 {
	n := len(xs)
	s.sorted, s.order, s.bins, s.byLowDigit = resize(s.sorted, n), resize(s.order, n), resize(s.bins, n), resize(s.byLowDigit, n)
	s.bin(xs)
	sorted, order, bins, byLowDigit, low, high := s.sorted, s.order, s.bins, s.byLowDigit, &s.low, &s.high
	for i, bin := range bins {
		next := low[bin%digits]
		byLowDigit[next], low[bin%digits] = uint32(i), next+1
	}
	for _, i := range byLowDigit {
		digit := bins[i] / digits % digits
		next := high[digit]
		order[next], sorted[next], high[digit] = i, xs[i], next+1
	}
	for i := 1; i < n; i++ {
		if sorted[i] < sorted[i-1] {
			i = s.sortBinAt(i, xs)
		}
	}
	return sorted
}

// bin numbers the bin of each value, and finds where each digit starts. Halving first keeps the range finite.
func (s *sorter) bin(xs []float64) {
	scaled, bins, low, high := s.sorted, s.bins[:len(s.sorted)], &s.low, &s.high
	vec.Scale(scaled, -0.5, xs)
	vec.Linear1(scaled, vec.MaxOf(scaled), -1, scaled)
	scale := min(lastBin/vec.MaxOf(scaled), math.MaxFloat64)
	clear(low[:])
	clear(high[:])
	for i, x := range scaled {
		bin := uint32(x * scale)
		bins[i] = bin
		low[bin%digits]++
		high[bin/digits%digits]++
	}
	var belowLow, belowHigh uint32
	for i := range digits {
		low[i], belowLow = belowLow, belowLow+low[i]
		high[i], belowHigh = belowHigh, belowHigh+high[i]
	}
}

// sortBinAt orders the bin that place i is in, and returns its last place.
func (s *sorter) sortBinAt(i int, xs []float64) int {
	bin, first, last := s.bins[s.order[i]], i, i
	for first > 0 && s.bins[s.order[first-1]] == bin {
		first--
	}
	for last+1 < len(xs) && s.bins[s.order[last+1]] == bin {
		last++
	}
	slices.SortFunc(s.order[first:last+1], func(a, b uint32) int { return cmp.Compare(xs[a], xs[b]) })
	for k := first; k <= last; k++ {
		s.sorted[k] = xs[s.order[k]]
	}
	return last
}

// keepFirst drops from the sorted values all but those that were the first n.
func (s *sorter) keepFirst(n int) {
	if n == len(s.order) {
		return
	}
	kept := 0
	for i, position := range s.order {
		if int(position) < n {
			s.order[kept], s.sorted[kept], kept = position, s.sorted[i], kept+1
		}
	}
	s.order, s.sorted = s.order[:n], s.sorted[:n]
}

// Sort orders finite values, several times faster than slices.Sort if they are many.
func Sort(xs []float64) {
	const few = 128
	if len(xs) < few {
		slices.Sort(xs)
		return
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	copy(xs, w.sorter.sort(xs))
}
