package stats

import (
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// directLags is about how many lags cost as much, summed directly, as all do by FFT.
const directLags = 384

// An autocovariance computes the mean autocovariance of centred chains on
// demand, since a chain that mixes well needs only a few lags.
type autocovariance struct {
	series []float64 // the chains, end to end
	length int
	sums   []float64 // Σ x[i]·x[i+lag] over all chains, for the lags known so far

	fft             *fourier.FFT
	padded          []float64
	spectrum, power []complex128
}

func (a *autocovariance) reset(series []float64, length int) {
	a.series, a.length, a.sums = series, length, a.sums[:0]
}

// at returns the autocovariance at a lag below the chains' length, which is its divisor.
func (a *autocovariance) at(lag int) float64 {
	for lag >= len(a.sums) {
		if len(a.sums) < directLags {
			a.addLags()
		} else {
			a.addAllLags()
		}
	}
	return a.sums[lag] / float64(len(a.series))
}

// addLags adds four, which share a pass over each chain.
func (a *autocovariance) addLags() {
	var sums [4]float64
	lag := len(a.sums)
	shared := max(0, a.length-lag-3)
	for chain := range slices.Chunk(a.series, a.length) {
		later := chain[lag:]
		if shared > 0 {
			s0, s1, s2, s3 := vec.Dot4(chain[:shared], later, later[1:], later[2:], later[3:])
			sums = [4]float64{sums[0] + s0, sums[1] + s1, sums[2] + s2, sums[3] + s3}
		}
		for i := shared; i < len(later); i++ {
			for k, x := range later[i:] {
				sums[k] += chain[i] * x
			}
		}
	}
	a.sums = append(a.sums, sums[:]...)
}

// addAllLags inverts the chains' total power spectrum. Padding to twice the
// length keeps the lags from wrapping round.
func (a *autocovariance) addAllLags() {
	size := 2 << bits.Len(uint(a.length-1))
	if len(a.padded) != size {
		a.fft, a.padded = fourier.NewFFT(size), make([]float64, size)
		a.spectrum, a.power = make([]complex128, size/2+1), make([]complex128, size/2+1)
	}
	clear(a.padded)
	clear(a.power)
	for chain := range slices.Chunk(a.series, a.length) {
		copy(a.padded, chain)
		for i, c := range a.fft.Coefficients(a.spectrum, a.padded) {
			a.power[i] += complex((real(c)*real(c)+imag(c)*imag(c))/float64(size), 0)
		}
	}
	a.sums = append(a.sums[:0], a.fft.Sequence(a.padded, a.power)[:a.length]...)
}
