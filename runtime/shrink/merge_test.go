package shrink

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func tabulate(n int, f func(i int) float64) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = f(i)
	}
	return x
}

func shuffled(x []float64) []float64 {
	newRand().Shuffle(len(x), func(i, j int) { x[i], x[j] = x[j], x[i] })
	return x
}

func same(x, y []float64) bool { return len(x) == len(y) && &x[0] == &y[0] }

func expect(t *testing.T, name string, got []float64, want ...float64) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s is %v, want %v", name, got, want)
	}
}

func TestMergeByHand(t *testing.T) {
	nan, negZero := math.NaN(), math.Copysign(0, -1)
	r := Merge(8, []float64{5, 0, 5, negZero, 5, nan, nan, 5}, []float64{1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 2, 2, 2, 2, 2})
	x := tabulate(16, func(i int) float64 { return float64(i) })
	expect(t, "Take", r.Take(x), 0, 1, 2, 3, 5, 8, 9, 10, 11, 13)
	expect(t, "Add", r.Add(x), 11, 1, 2, 3, 11, 35, 9, 10, 11, 27)
	expect(t, "Counts", r.Counts(), 3, 1, 1, 1, 2)

	r = Merge(8)
	expect(t, "Take with no keys", r.Take(x), 0, 8)
	expect(t, "Add with no keys", r.Add(x), 28, 92)
	expect(t, "Counts with no keys", r.Counts(), 8)

	r = Merge(8, x)
	expect(t, "Counts of distinct rows", r.Counts(), 1, 1, 1, 1, 1, 1, 1, 1)
	if r.Len() != 8 || !same(r.Take(x), x) || !same(r.Add(x), x) {
		t.Error("distinct rows were copied")
	}
}

func TestNoRows(t *testing.T) {
	for _, r := range []*Rows{Merge(0), Merge(0, nil)} {
		if r.Len()+len(r.Take(nil))+len(r.Add(nil))+len(r.Counts()) != 0 {
			t.Errorf("Merge gives %+v", r)
		}
	}
	for _, weights := range [][]float64{nil, {}, {0}, {0, 0, 0, 0}} {
		x := make([]float64, len(weights))
		if r := Collapse(len(x), weights, nil, [][]float64{x}); r.Len()+len(r.Take(x))+len(r.Intercept())+len(r.Column(0)) != 0 {
			t.Errorf("Collapse with weights %v gives %+v", weights, r)
		}
	}
}

func TestMergeAgreesWithAMap(t *testing.T) {
	rng := newRand()
	for _, levels := range []int{1, 3, 40, 130} {
		const n = 30_000
		keys := tabulate(2*n, func(int) float64 { return float64(rng.IntN(levels)) })
		position := tabulate(n, func(i int) float64 { return float64(i) })
		var first, sums, counts []float64
		numbers := map[[2]float64]int{}
		for i := range n {
			key := [2]float64{keys[i], keys[n+i]}
			if _, ok := numbers[key]; !ok {
				numbers[key] = len(first)
				first, sums, counts = append(first, float64(i)), append(sums, 0), append(counts, 0)
			}
			sums[numbers[key]] += float64(i)
			counts[numbers[key]]++
		}
		r := Merge(n, keys)
		if r.Len() != len(first) || !slices.Equal(r.Take(position), first) || !slices.Equal(r.Add(position), sums) || !slices.Equal(r.Counts(), counts) {
			t.Errorf("%d levels: %d rows differ from the %d wanted", levels, r.Len(), len(first))
		}
	}
}

func TestEqualHashesDoNotMerge(t *testing.T) {
	// The second key cancels the hash of the first.
	first := []float64{1, 2, 1, 2}
	second := tabulate(4, func(i int) float64 { return math.Float64frombits(mix(hashSeed, first[i])) })
	expect(t, "Take", Merge(4, first, second).Take(first), 1, 2)
}

// A pattern is a key for each row.
type pattern struct {
	name            string
	key             func(i, n int) int
	merge, collapse bool // whether each pays; a collapse keeps 5 rows of a group
}

var patterns = []pattern{
	{"distinct", func(i, _ int) int { return i }, false, false},
	{"adjacent pairs", func(i, _ int) int { return i / 2 }, true, false},
	{"two copies", func(i, n int) int { return i % (n / 2) }, true, false},
	{"two fifths repeated", func(i, n int) int { return i % (n / 5 * 3) }, true, false},
	{"a quarter repeated", func(i, n int) int { return i % (n / 4 * 3) }, false, false},
	{"a tenth alike", func(i, n int) int { return max(i, n/10) }, false, false},
	{"half alike", func(i, n int) int { return max(i, n/2) }, true, true},
	{"fives", func(i, _ int) int { return i / 5 }, true, false},
	{"tens", func(i, _ int) int { return i / 10 }, true, true},
	{"period 1000", func(i, _ int) int { return i % 1000 }, true, true},
}

func (p pattern) column(n int) []float64 {
	return tabulate(n, func(i int) float64 { return float64(p.key(i, n)) })
}

func TestSamplingSeesRepeatsWhereverTheyLie(t *testing.T) {
	for _, n := range []int{sampleFrom, 300_000} {
		for _, p := range patterns {
			for order, key := range [][]float64{p.column(n), shuffled(p.column(n))} {
				table := newKeyTable(n, [][]float64{key})
				if merge, collapse := table.mayShrink(1), table.mayShrink(5); merge != p.merge || collapse != p.collapse {
					t.Errorf("%s, %d rows, order %d: would merge %v and collapse %v", p.name, n, order, merge, collapse)
				}
			}
		}
	}
}

func BenchmarkMerge(b *testing.B) {
	const n = 10_000_000
	b.Run("copy", func(b *testing.B) {
		key := patterns[0].column(n)
		for b.Loop() {
			key = slices.Clone(key)
		}
	})
	for _, p := range []pattern{patterns[0], patterns[1], patterns[5], patterns[9]} {
		b.Run(fmt.Sprint(p.name, " shuffled"), func(b *testing.B) {
			key := shuffled(p.column(n))
			b.ReportAllocs()
			for b.Loop() {
				Merge(n, key)
			}
		})
	}
}
