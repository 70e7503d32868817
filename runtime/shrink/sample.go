package shrink

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

const (
	// leastSaving is the share of the rows that a rewrite must remove, since those that remain cost more:
	// a weighted softplus takes twice the time of a plain one.
	leastSaving = 1.0 / 3
	// sampleFrom is the number of rows from which estimating is much cheaper than grouping.
	sampleFrom = 1 << 14
)

func pays(after, before int) bool {
	return float64(before-after) >= leastSaving*float64(before)
}

// mayShrink estimates whether it pays to cut every group down to keep rows.
// The samples are seeded, so a table always gets the same answer.
func (t keyTable) mayShrink(keep int) bool {
	if t.n <= keep {
		return false
	}
	if t.n < sampleFrom || len(t.columns) == 0 {
		return true
	}
	// A sample at this rate holds both rows of a pair with probability 128/n, wherever they lie.
	// So it expects at least 128·s repeats if a share s of the rows are repeats.
	const pairs = 128
	rows, distinct := t.sampleRows(math.Sqrt(pairs / float64(t.n)))
	switch {
	case float64(rows-distinct) < pairs*leastSaving/3:
		return false
	case 2*distinct*keep < rows:
		return true
	}
	// Many small groups and a few large ones give the same repeats. Only whole groups tell them apart.
	return pays(t.estimateKept(keep), t.n)
}

// sampleRows takes each row with the given probability, and counts those taken and the distinct ones among them.
func (t keyTable) sampleRows(rate float64) (rows, distinct int) {
	rng, meanGap := rand.New(rand.NewPCG(1, 2)), -1/math.Log1p(-rate)
	gap := func() int { return int(meanGap * rng.ExpFloat64()) }
	var taken []int
	var hashes []uint64
	for row := gap(); row < t.n; row += 1 + gap() {
		taken, hashes = append(taken, row), append(hashes, hashSeed)
	}
	for _, column := range t.columns {
		for i, row := range taken {
			hashes[i] = mix(hashes[i], column[row])
		}
	}
	seen := make(map[uint64]struct{}, len(hashes))
	for _, hash := range hashes {
		seen[hash] = struct{}{}
	}
	return len(hashes), len(seen)
}

// estimateKept estimates Σ min(size, keep) over all groups from those whose hashes start with zeros.
// It reads every key, but stores only some thousands.
func (t keyTable) estimateKept(keep int) int {
	zeros := bits.Len(uint(t.n / keep / sampleFrom))
	sizes, kept, greatest := map[uint64]int{}, 0, uint64(math.MaxUint64)>>zeros
	for _, block := range t.hashes() {
		for _, hash := range block {
			if hash <= greatest && sizes[hash] < keep {
				sizes[hash]++
				kept++
			}
		}
	}
	return kept << zeros
}
