package stats

import (
	"cmp"
	"math"
	"slices"
)

// An entry is a value and its position before sorting.
type entry struct {
	value    float64
	position int
}

// A sorter orders draws several times faster than a comparison sort. It puts
// them in evenly spaced bins by a two-digit radix sort, and compares only
// those that share a bin.
type sorter struct {
	bins       []uint32
	sorted     []entry
	byLowDigit []int
}

const (
	digitBits = 11
	digits    = 1 << digitBits
	lastBin   = digits*digits - 1
)

// sort returns the finite values xs in increasing order, valid until the next call.
func (s *sorter) sort(xs []float64) []entry {
	s.bin(xs)
	var low, high [digits]int
	for _, bin := range s.bins {
		low[bin%digits]++
		high[bin/digits%digits]++
	}
	countsToOffsets(&low)
	countsToOffsets(&high)

	s.byLowDigit, s.sorted = resize(s.byLowDigit, len(xs)), resize(s.sorted, len(xs))
	for i, bin := range s.bins {
		next := &low[bin%digits]
		s.byLowDigit[*next] = i
		*next++
	}
	for _, i := range s.byLowDigit {
		next := &high[s.bins[i]/digits%digits]
		s.sorted[*next] = entry{xs[i], i}
		*next++
	}
	s.sortWithinBins()
	return s.sorted
}

// bin numbers the bin of each value. Halving first keeps the range finite.
func (s *sorter) bin(xs []float64) {
	lowest, highest := xs[0], xs[0]
	for _, x := range xs {
		if x < lowest {
			lowest = x
		} else if x > highest {
			highest = x
		}
	}
	scale := min(lastBin/(highest/2-lowest/2), math.MaxFloat64)
	s.bins = resize(s.bins, len(xs))
	for i, x := range xs {
		s.bins[i] = uint32((x/2 - lowest/2) * scale)
	}
}

func countsToOffsets(counts *[digits]int) {
	offset := 0
	for i, count := range counts {
		counts[i] = offset
		offset += count
	}
}

func (s *sorter) sortWithinBins() {
	for start := 0; start < len(s.sorted); {
		bin, end := s.bins[s.sorted[start].position], start+1
		for end < len(s.sorted) && s.bins[s.sorted[end].position] == bin {
			end++
		}
		if end-start > 1 {
			slices.SortFunc(s.sorted[start:end], func(a, b entry) int { return cmp.Compare(a.value, b.value) })
		}
		start = end
	}
}
