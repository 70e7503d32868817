package shrink

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// Sorted holds rows in the order of their keys, to add up those below a threshold. An even
// grid over the keys says where a search starts, so it takes a step or two unless they are bunched.
type Sorted struct {
	keys   []float64 // with room at the end for a search to overshoot
	totals []float64 // of the weights before each key

	least, scale float64
	starts       []int32 // by cell: how many keys lie in those before it
	stride       int     // a search's first: a power of 2, more than half the keys in any cell
}

// Sort sorts the rows. Without weights each counts 1. A key that is NaN is below nothing.
func Sort(keys, weights []float64) *Sorted {
	type row struct{ key, weight float64 }
	rows := make([]row, 0, len(keys))
	for i, key := range keys {
		if r := (row{key, 1}); !math.IsNaN(key) {
			if weights != nil {
				r.weight = weights[i]
			}
			rows = append(rows, r)
		}
	}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(a.key, b.key) })

	const cellsPerKey = 2
	s := &Sorted{totals: make([]float64, len(rows)+1), starts: make([]int32, cellsPerKey*len(rows)+1)}
	if len(rows) > 0 {
		s.least = rows[0].key
		s.scale = float64(len(s.starts)) / (rows[len(rows)-1].key - s.least)
	}
	for i, r := range rows {
		s.totals[i+1] = s.totals[i] + r.weight
		s.starts[s.cell(r.key)]++
	}
	s.stride = 1 << bits.Len32(uint32(slices.Max(s.starts))) / 2
	before := int32(0)
	for cell, count := range s.starts {
		s.starts[cell], before = before, before+count
	}
	s.keys = slices.Repeat([]float64{math.Inf(1)}, len(rows)+2*s.stride)
	for i, r := range rows {
		s.keys[i] = r.key
	}
	return s
}

// cell never falls as x rises, even if the scale is 0, infinite or NaN.
func (s *Sorted) cell(x float64) int {
	at, last := (x-s.least)*s.scale, len(s.starts)-1
	switch {
	case at >= float64(last):
		return last
	case at > 0:
		return int(at)
	}
	return 0
}

// Below adds up the weights of the keys that are less than x.
func (s *Sorted) Below(x float64) float64 {
	i := int(s.starts[s.cell(x)])
	for stride := s.stride; stride > 0; stride >>= 1 {
		passed := 0 // as a number, so that there is no branch to mispredict
		if s.keys[i+stride-1] < x {
			passed = 1
		}
		i += stride & -passed
	}
	return s.totals[i]
}

// UpTo adds up the weights of the keys that are at most x.
func (s *Sorted) UpTo(x float64) float64 {
	if math.IsInf(x, 1) {
		return s.totals[len(s.totals)-1]
	}
	return s.Below(math.Nextafter(x, math.Inf(1)))
}
