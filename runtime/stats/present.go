package stats

import "math"

// SummarizePresent describes a quantity that is NaN in the draws where it does not
// exist, given that it does, and returns the share of draws in which it does.
//
// The diagnostics come from the whole series with the mean in each gap, which
// linearises the ratio of two averages, and so count how slowly it comes and goes.
func SummarizePresent(chains [][]float64) (s Summary, share float64) {
	var present []float64
	total := 0
	for _, chain := range chains {
		total += len(chain)
		for _, x := range chain {
			if !math.IsNaN(x) {
				present = append(present, x)
			}
		}
	}
	if len(present) == total {
		return Summarize(chains), 1
	}
	s, share = Summarize([][]float64{present}), float64(len(present))/float64(total)
	filled := make([][]float64, len(chains))
	for c, chain := range chains {
		filled[c] = make([]float64, len(chain))
		for i, x := range chain {
			if filled[c][i] = x; math.IsNaN(x) {
				filled[c][i] = s.Mean
			}
		}
	}
	whole := Summarize(filled)
	s.MCSE, s.ESSBulk, s.RHat = whole.MCSE/share, whole.ESSBulk*share, whole.RHat
	return s, share
}
