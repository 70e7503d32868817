package stats

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// minESSLength is the shortest half chain on which Geyer's sum has a term.
const minESSLength = 6

// halfChains estimates R-hat and effective sample size from chains of one length.
type halfChains struct {
	length  int
	within  float64 // W, the mean variance of a chain; NaN for a constant series
	pooled  float64 // V = W·(length − 1)/length + the variance of the chains' means
	means   []float64
	autocov autocovariance
}

// load takes the chains that lie end to end in series, centres each in place and returns h.
func (h *halfChains) load(series []float64, length int) *halfChains {
	h.length, h.means = length, h.means[:0]
	if !slices.ContainsFunc(series, func(x float64) bool { return x != series[0] }) {
		h.within, h.pooled = math.NaN(), math.NaN()
		return h
	}
	squares := 0.0
	for chain := range slices.Chunk(series, length) {
		mean := vec.Sum(chain) / float64(length)
		vec.Linear1(chain, -mean, 1, chain)
		squares, h.means = squares+vec.Dot(chain, chain), append(h.means, mean)
	}
	_, between := meanAndSD(h.means, h.means, h.means[0])
	h.within = squares / float64(len(series)-len(h.means))
	h.pooled = squares/float64(len(series)) + between*between
	h.autocov.reset(series, length)
	return h
}

func (h *halfChains) rHat() float64 { return math.Sqrt(h.pooled / h.within) }

// ess is the effective sample size by Geyer's (1992) initial monotone sequence.
func (h *halfChains) ess() float64 {
	if h.length < minESSLength || notFinite(h.pooled) || h.pooled == 0 {
		return math.NaN()
	}
	tau, least := -1.0, math.Inf(1)
	for lag := 0; ; lag += 2 {
		even := h.autocorrelation(lag)
		pair := even + h.autocorrelation(lag+1)
		if pair <= 0 || lag >= h.length-5 {
			tau += max(even, 0)
			break
		}
		least = min(least, pair)
		tau += 2 * least
	}
	draws := float64(len(h.means) * h.length)
	return draws / max(tau, 1/math.Log10(draws))
}

func (h *halfChains) autocorrelation(lag int) float64 {
	if lag == 0 {
		return 1
	}
	return 1 - (h.within-h.autocov.at(lag))/h.pooled
}
