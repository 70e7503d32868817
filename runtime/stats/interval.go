package stats

import "math"

// An Estimate is the mean of some draws, and an interval that holds a given share of them.
type Estimate struct{ Mean, SD, Lower, Upper float64 }

// Central estimates with the interval that leaves out as many draws below as above.
// The level lies between 0 and 1. Everything is NaN if there are no draws or one is not finite.
func Central(draws []float64, level float64) Estimate {
	return estimate(draws, func(sorted []float64) (lower, upper float64) {
		return quantile(sorted, (1-level)/2), quantile(sorted, (1+level)/2)
	})
}

// HighestDensity is Central with the narrowest interval, the first if several tie (Chen and Shao 1999).
func HighestDensity(draws []float64, level float64) Estimate {
	return estimate(draws, func(sorted []float64) (lower, upper float64) {
		span, best := min(int(level*float64(len(sorted))), len(sorted)-1), 0
		for i := range sorted[span:] {
			if sorted[i+span]-sorted[i] < sorted[best+span]-sorted[best] {
				best = i
			}
		}
		return sorted[best], sorted[best+span]
	})
}

func estimate(draws []float64, interval func(sorted []float64) (lower, upper float64)) (e Estimate) {
	if nan := math.NaN(); len(draws) == 0 || !allFinite(draws) {
		return Estimate{nan, nan, nan, nan}
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	sorted := w.sorter.sort(draws)
	e.Lower, e.Upper = interval(sorted)
	e.Mean, e.SD = meanAndSD(sorted, draws, quantile(sorted, 0.5))
	return e
}
