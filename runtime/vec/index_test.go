package vec

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// A pattern goes on from an entry by step, but jumps anywhere once in about every rows.
type pattern struct {
	name        string
	step, every int
}

var patterns = []pattern{
	{"random", 0, 1}, {"short runs", 0, 3}, {"runs", 0, 8}, {"long runs", 0, 100}, {"ramps", 1, 14}, {"long ramps", 1, 300},
}

func (p pattern) fill(rng *rand.Rand, at []int32, size int) []int32 {
	j := rng.IntN(size)
	for i := range at {
		if j = (j + p.step) % size; rng.IntN(p.every) == 0 {
			j = rng.IntN(size)
		}
		at[i] = int32(j)
	}
	return at
}

// checkIndex gathers and scatters every block, on slices from alloc. The sums are exact.
func checkIndex(t *testing.T, rng *rand.Rand, at []int32, size int, alloc func(n int) []float64) {
	t.Helper()
	ix, table := NewIndex(at, size), fillQuarters(rng, alloc(size))
	for lo := 0; lo < len(at); lo += Block {
		x := fillQuarters(rng, alloc(min(Block, len(at)-lo)))
		want := slices.Clone(table)
		for i, v := range x {
			want[at[lo+i]] += v
		}
		if ix.ScatterAdd(table, x, lo); !slices.Equal(table, want) {
			t.Fatalf("ScatterAdd to %v: got %v, want %v", at[lo:][:len(x)], table, want)
		}
		ix.Gather(x, table, lo)
		for i, v := range x {
			if v != want[at[lo+i]] {
				t.Fatalf("Gather of %v from %v: got %v", at[lo:][:len(x)], want, x)
			}
		}
	}
}

func TestIndex(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		rng := newRand()
		for _, p := range patterns {
			for _, size := range []int{1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 32, 33, 51, 64, 65, 1000} {
				for _, n := range lengths {
					checkIndex(t, rng, p.fill(rng, make([]int32, n), size), size, Make)
				}
			}
		}
	})
}

func TestIndexKeepsNaNToItsOwnEntry(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for _, p := range patterns {
			for _, size := range []int{4, 16, 64, 100} {
				ix := NewIndex(p.fill(newRand(), make([]int32, Block), size), size)
				table, x := Make(size), Make(Block)
				x[77] = nan
				ix.ScatterAdd(table, x, 0)
				ix.Gather(x, table, 0)
				for i, j := range ix.At {
					if !identical(x[i], either(j == ix.At[77], nan, 0)) {
						t.Fatalf("%s into %d: row %d is %v", p.name, size, i, x[i])
					}
				}
			}
		}
	})
}

func TestIndexRefusesMisuse(t *testing.T) {
	ix := NewIndex(make([]int32, Block+5), 3)
	for name, misuse := range map[string]func(){
		"a negative entry":     func() { NewIndex([]int32{0, -1}, 3) },
		"too large an entry":   func() { NewIndex([]int32{0, 3}, 3) },
		"a short table":        func() { ix.Gather(Make(Block), Make(3)[:2], 0) },
		"a short sum":          func() { ix.ScatterAdd(Make(3)[:2], Make(Block), 0) },
		"part of a block":      func() { ix.Gather(Make(5), Make(3), 0) },
		"rows across a border": func() { ix.ScatterAdd(Make(3), Make(Block), 5) },
		"rows past the end":    func() { ix.Gather(Make(6), Make(3), Block) },
	} {
		if !panics(misuse) {
			t.Errorf("%s is accepted", name)
		}
	}
	empty := NewIndex(nil, 0)
	empty.Gather(nil, nil, 0)
	empty.ScatterAdd(nil, nil, 0)
}
