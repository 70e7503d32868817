package stats

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// A ranker replaces draws by the normal scores of their ranks. Ties and the two sides of the
// median come at random, so its loops are written to compile without branches.
type ranker struct {
	// scores[i+j] is the score of a tie from place i to place j. It is kept while the number of draws stays the same.
	scores []float64
}

// tabulate works out Φ⁻¹((rank − 3/8)/(count + 1/4)), for ranks from 1 in steps of a half (Blom 1958).
func (r *ranker) tabulate(count int) {
	if len(r.scores) == 2*count-1 {
		return
	}
	r.scores = resize(r.scores, 2*count-1)
	for i := range count {
		score := math.Sqrt2 * math.Erfinv(2*(float64(i)/2+0.625)/(float64(count)+0.25)-1)
		r.scores[2*count-2-i], r.scores[i] = -score, score
	}
}

// normalScores sets out[order[i]] to the score of sorted[i], which may be the same memory. Ties share their mean rank.
func (r *ranker) normalScores(out, sorted []float64, order, scratch []uint32) {
	r.tabulate(len(out))
	firsts, first, previous := scratch[:len(sorted)], uint32(0), math.Float64bits(sorted[0]+0)
	for i, x := range sorted {
		bits := math.Float64bits(x + 0) // which makes −0 into 0
		if bits != previous {
			first = uint32(i)
		}
		firsts[i], previous = first, bits
	}
	// Going down, a tie's last place is the one below the first of the tie above.
	above, sum := uint32(len(sorted)), uint32(0)
	for i := len(firsts) - 1; i >= 0; i-- {
		first := firsts[i]
		if both := first + uint32(i); first != above {
			sum = both
		}
		firsts[i], above = sum, first
	}
	scores := r.scores
	for i, position := range order[:len(firsts)] {
		out[position] = scores[firsts[i]]
	}
}

// fold writes the distances of sorted values from centre in increasing order, and their positions.
// It overwrites sorted.
func fold(distances []float64, positions []uint32, sorted []float64, order []uint32, centre float64) {
	split, _ := slices.BinarySearch(sorted, centre)
	vec.Linear1(sorted, -centre, 1, sorted)
	vec.Abs(sorted, sorted)
	// One merge goes out from the centre and one comes in from the ends, since neither need wait for the other.
	// The bits of distances compare as they do, and of two that tie the left counts as the nearer.
	left, right, lowest, highest, near, far := split-1, split, 0, len(sorted)-1, 0, len(sorted)-1
	for ; near <= far; far-- {
		toLeft := int((math.Float64bits(sorted[highest]) - math.Float64bits(sorted[lowest])) >> 63)
		if highest < split {
			toLeft = 1
		}
		next := highest + (lowest-highest)&-toLeft
		lowest, highest = lowest+toLeft, highest-1+toLeft
		distances[far], positions[far] = sorted[next], order[next]
		if left < 0 || right >= len(sorted) {
			continue
		}
		toRight := int((math.Float64bits(sorted[right]) - math.Float64bits(sorted[left])) >> 63)
		next = left + (right-left)&-toRight
		left, right = left-1+toRight, right+toRight
		distances[near], positions[near] = sorted[next], order[next]
		near++
	}
}
