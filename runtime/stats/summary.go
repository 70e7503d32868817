// Package stats summarises Markov chains, with the convergence diagnostics of
// Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021).
package stats

import (
	"math"
	"slices"
	"sync"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// A Summary describes the draws of one quantity. What is undefined is NaN.
type Summary struct {
	Mean, SD      float64
	Q05, Q50, Q95 float64 // quantiles, interpolated linearly
	MCSE          float64 // Monte Carlo standard error of Mean
	ESSBulk       float64 // effective sample size of the rank-normalised draws
	ESSTail       float64 // the lesser effective sample size of Q05 and Q95
	RHat          float64 // the larger of the rank-normalised and folded split R-hat
}

// A workspace is the scratch memory of one call to Summarize.
type workspace struct {
	draws  []float64 // the half chains end to end, then the draws that they leave out
	series []float64 // a function of the half chains
	sorter sorter
	ranker ranker
	halves halfChains
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Summarize describes chains[chain][draw], which it leaves unchanged. It is
// safe to call from many goroutines.
//
// Everything is undefined if there are no draws or one is not finite. The
// diagnostics are undefined for a constant quantity; R-hat needs chains of 4
// draws, and effective sample sizes and MCSE need 12. If chains differ in
// length, the diagnostics skip the empty ones and cut the rest to the shortest.
func Summarize(chains [][]float64) Summary {
	nan := math.NaN()
	s := Summary{nan, nan, nan, nan, nan, nan, nan, nan, nan}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)

	count, length := w.split(chains)
	if len(w.draws) == 0 || !allFinite(w.draws) {
		return s
	}
	sorted := w.sorter.sort(w.draws)
	s.Q05, s.Q50, s.Q95 = quantile(sorted, 0.05), quantile(sorted, 0.5), quantile(sorted, 0.95)
	w.series = resize(w.series, len(w.draws))
	s.Mean, s.SD = meanAndSD(w.series, w.draws, s.Q50)
	if length >= 2 {
		w.diagnose(&s, count, length)
	}
	return s
}

// MeanESS is the effective sample size of the mean of chains[chain][draw], on which Summary.MCSE rests.
func MeanESS(chains [][]float64) float64 {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	count, length := w.split(chains)
	if length < minESSLength {
		return math.NaN()
	}
	return w.halves.load(w.draws[:count*length], length).ess()
}

func notFinite(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) }

func allFinite(xs []float64) bool {
	return !notFinite(vec.Sum(xs)) || !slices.ContainsFunc(xs, notFinite)
}

// split fills w.draws, and returns the number and length of the half chains.
func (w *workspace) split(chains [][]float64) (count, length int) {
	shortest, total := 0, 0
	for _, chain := range chains {
		total += len(chain)
		if len(chain) > 0 && (shortest == 0 || len(chain) < shortest) {
			shortest = len(chain)
		}
	}
	length = shortest / 2
	w.draws = slices.Grow(w.draws[:0], total)
	for _, chain := range chains {
		if len(chain) > 0 {
			w.draws = append(append(w.draws, chain[:length]...), chain[shortest-length:shortest]...)
			count += 2
		}
	}
	for _, chain := range chains {
		if len(chain) > 0 {
			w.draws = append(append(w.draws, chain[length:shortest-length]...), chain[shortest:]...)
		}
	}
	return count, length
}

// diagnose sets the diagnostics of s, whose other fields are already set.
func (w *workspace) diagnose(s *Summary, count, length int) {
	series, halves, by := w.series[:count*length], &w.halves, &w.sorter

	copy(series, w.draws)
	s.MCSE = s.SD / math.Sqrt(halves.load(series, length).ess())

	by.keepFirst(len(series))
	w.ranker.normalScores(series, by.sorted, by.order, by.bins)
	halves.load(series, length)
	s.ESSBulk, s.RHat = halves.ess(), halves.rHat()

	// Draws that all lie equally far from the median have no folded R-hat,
	// which must not hide a bad bulk one.
	fold(series, by.byLowDigit, by.sorted, by.order, s.Q50)
	w.ranker.normalScores(series, series, by.byLowDigit, by.bins)
	if folded := halves.load(series, length).rHat(); folded > s.RHat {
		s.RHat = folded
	}

	s.ESSTail = math.Inf(1)
	for _, q := range [...]float64{s.Q05, s.Q95} {
		vec.Fill(series, q)
		vec.LessEq(series, w.draws, series)
		s.ESSTail = min(s.ESSTail, halves.load(series, length).ess())
	}
}

// quantile interpolates linearly between order statistics (R's type 7).
func quantile(sorted []float64, p float64) float64 {
	whole, fraction := math.Modf(p * float64(len(sorted)-1))
	below, above := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
	return below + (fraction*above - fraction*below)
}

// meanAndSD sums distances from centre, so that a constant has a mean of
// exactly itself and a large offset costs no digits. It overwrites scratch, which is as long as xs.
func meanAndSD(scratch, xs []float64, centre float64) (mean, sd float64) {
	vec.Linear1(scratch, -centre, 1, xs)
	n, sum, squares := float64(len(xs)), vec.Sum(scratch), vec.Dot(scratch, scratch)
	return centre + sum/n, math.Sqrt((squares - sum*sum/n) / (n - 1))
}

// resize returns a slice of length n, with any contents, that reuses s if it can.
func resize[T any](s []T, n int) []T {
	return slices.Grow(s[:0], n)[:n]
}
