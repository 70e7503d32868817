package stats

import (
	"math"
	"sort"
)

// A ranker replaces draws by the normal scores of their ranks.
type ranker struct {
	scores []float64 // of the whole ranks, kept while the number of draws stays the same
	folded []entry
}

// normalScores sets out[e.position] to the score of e's rank among the entries
// that have a position in out. Ties share their mean rank.
func (r *ranker) normalScores(out []float64, sorted []entry) {
	if len(r.scores) != len(out) {
		r.scores = resize(r.scores, len(out))
		for i := range r.scores {
			r.scores[i] = normalScore(float64(i+1), len(out))
		}
	}
	below := 0
	for start, end := 0, 0; start < len(sorted); start = end {
		if e := sorted[start]; start+1 < len(sorted) && sorted[start+1].value != e.value && e.position < len(out) {
			out[e.position], below, end = r.scores[below], below+1, start+1 // no tie, as is usual
			continue
		}
		ties := 0
		for ; end < len(sorted) && sorted[end].value == sorted[start].value; end++ {
			if sorted[end].position < len(out) {
				ties++
			}
		}
		var score float64
		if ties%2 == 1 {
			score = r.scores[below+ties/2]
		} else {
			score = normalScore(float64(below)+float64(ties+1)/2, len(out))
		}
		for _, e := range sorted[start:end] {
			if e.position < len(out) {
				out[e.position] = score
			}
		}
		below += ties
	}
}

// normalScore is Φ⁻¹((rank − 3/8)/(count + 1/4)), for ranks from 1 (Blom 1958).
func normalScore(rank float64, count int) float64 {
	return math.Sqrt2 * math.Erfinv(2*(rank-0.375)/(float64(count)+0.25)-1)
}

// fold returns the distances from centre in increasing order, by merging the
// entries on its two sides.
func (r *ranker) fold(sorted []entry, centre float64) []entry {
	r.folded = resize(r.folded, len(sorted))
	right := sort.Search(len(sorted), func(i int) bool { return sorted[i].value >= centre })
	left := right - 1
	for i := range r.folded {
		toRight := 0
		switch {
		case left < 0:
			toRight = 1
		case right < len(sorted):
			// Either side is as likely, so take the sign bit rather than a branch.
			toRight = int(math.Float64bits((sorted[right].value-centre)-(centre-sorted[left].value)) >> 63)
		}
		next := sorted[left+toRight*(right-left)]
		left, right = left-1+toRight, right+toRight
		r.folded[i] = entry{math.Abs(next.value - centre), next.position}
	}
	return r.folded
}
