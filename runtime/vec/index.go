package vec

import (
	"fmt"
	"slices"
)

// An Index is a column of positions in a table, with a plan for each [Block] of its rows.
// It is immutable, so goroutines may share it.
type Index struct {
	At []int32 // each row's position; read only

	size  int
	plans []plan
}

// A plan says how a block's entries follow one another.
type plan struct {
	ends []uint16 // of the segments that make up the block; nil if they are too short to be of use
	step int32    // from one entry of a segment to the next: 0 in a run, 1 in a ramp
}

// A kernel call for each segment pays from these mean lengths up. Adding a run
// row by row is especially slow, as each addition waits for the last one's store.
const (
	leastSegment      = 12
	leastScatteredRun = 6
)

// Kernels that keep a table in registers pay from leastSmallRows up, and take multiples of smallRowsStep.
const (
	smallGather    = 64 // entries in the table
	smallScatter   = 16
	leastSmallRows = 32
	smallRowsStep  = 8
)

// NewIndex keeps at, which must not change afterwards. It panics unless every entry is in [0, size).
func NewIndex(at []int32, size int) *Index {
	ix := &Index{At: at, size: size, plans: make([]plan, 0, (len(at)+Block-1)/Block)}
	for block := range slices.Chunk(at, Block) {
		var runs, ramps int
		previous := int32(-2)
		for i, j := range block {
			if j < 0 || int(j) >= size {
				panic(fmt.Sprintf("vec: index entry %d is %d, outside [0, %d)", len(ix.plans)*Block+i, j, size))
			}
			runs += count(j != previous)
			ramps += count(j != previous+1)
			previous = j
		}
		var p plan
		switch {
		case runs*leastScatteredRun <= len(block):
			p = segments(block, 0, runs)
		case ramps*leastSegment <= len(block):
			p = segments(block, 1, ramps)
		}
		ix.plans = append(ix.plans, p)
	}
	return ix
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// segments cuts a block into its n segments.
func segments(block []int32, step int32, n int) plan {
	ends := make([]uint16, 0, n)
	for i := 1; i < len(block); i++ {
		if block[i] != block[i-1]+step {
			ends = append(ends, uint16(i))
		}
	}
	return plan{append(ends, uint16(len(block))), step}
}

// block returns the entries and the plan of the block at lo, which must have that many rows.
func (ix *Index) block(lo, rows int) ([]int32, *plan) {
	if lo%Block != 0 || rows != min(Block, len(ix.At)-lo) {
		panic("vec: the rows are not one block of the index")
	}
	return ix.At[lo : lo+rows], &ix.plans[uint(lo)/Block]
}

// Gather sets dst[i] = table[At[lo+i]] for one block: lo is a multiple of [Block] and len(dst) is
// min(Block, len(At)-lo). The table has at least the index's size, and must not overlap dst.
func (ix *Index) Gather(dst, table []float64, lo int) {
	if len(dst) == 0 {
		return
	}
	at, p := ix.block(lo, len(dst))
	table = first(table, ix.size)
	switch {
	case p.ends != nil && len(p.ends)*leastSegment <= len(at):
		start := uint16(0)
		for _, end := range p.ends {
			if p.step == 0 {
				Fill(dst[start:end], table[at[start]])
			} else {
				copy(dst[start:end], table[at[start]:])
			}
			start = end
		}
	case len(table) <= smallGather && len(at) >= leastSmallRows:
		n := len(at) &^ (smallRowsStep - 1)
		gatherSmall(dst[:n], at, table)
		gatherRows(dst[n:], at[n:], table)
	case len(at) == Block:
		gatherBlock((*[Block]float64)(dst), (*[Block]int32)(at), table)
	default:
		gatherRows(dst, at, table)
	}
}

// ScatterAdd adds x[i] to table[At[lo+i]] for one block, as in [Index.Gather]. Repeats add up.
func (ix *Index) ScatterAdd(table, x []float64, lo int) {
	if len(x) == 0 {
		return
	}
	at, p := ix.block(lo, len(x))
	table = first(table, ix.size)
	switch {
	case p.ends != nil:
		start := uint16(0)
		for _, end := range p.ends {
			if p.step == 0 {
				table[at[start]] += Sum(x[start:end])
			} else {
				ramp := table[at[start]:][:end-start]
				Add(ramp, ramp, x[start:end])
			}
			start = end
		}
	case len(table) <= smallScatter && len(at) >= leastSmallRows:
		n := len(at) &^ (smallRowsStep - 1)
		scatterSmall(x[:n], at, table)
		scatterRows(x[n:], at[n:], table)
	case len(at) == Block:
		scatterBlock((*[Block]float64)(x), (*[Block]int32)(at), table)
	default:
		scatterRows(x, at, table)
	}
}
