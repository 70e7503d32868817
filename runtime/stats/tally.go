package stats

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/special"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// A Tally takes one point's log likelihood under each of S draws, a batch at a time, and keeps
// what WAIC and Pareto-smoothed leave-one-out need of them: a few sums, and about 3√S extremes.
// See Vehtari, Gelman and Gabry (2017).
type Tally struct {
	count, mean, squares float64   // squares are about the mean
	logLikelihoods       float64   // log Σ likelihood
	tail                 []float64 // a min-heap of the largest log ratios, −log likelihood
	logRest              float64   // log Σ of the ratios that are not in tail
}

// NewTally returns a tally for so many draws, whose effective sample size is efficiency times that.
func NewTally(draws int, efficiency float64) *Tally {
	s, none := float64(draws), math.Inf(-1)
	tailLength := int(math.Ceil(min(s/5, 3*math.Sqrt(s/efficiency))))
	return &Tally{logLikelihoods: none, logRest: none, tail: slices.Repeat([]float64{none}, min(tailLength+1, draws))}
}

// Add takes the log likelihoods under some more draws. It overwrites them, and scratch, which is as long.
func (t *Tally) Add(logLik, scratch []float64) {
	n := float64(len(logLik))
	mean := vec.Sum(logLik) / n
	vec.Linear1(scratch, -mean, 1, logLik)
	shift := mean - t.mean
	t.squares += vec.Dot(scratch, scratch) + shift*shift*t.count*n/(t.count+n)
	t.count += n
	t.mean += shift * n / t.count
	t.logLikelihoods = special.LogAddExp(t.logLikelihoods, logSumExp(logLik, scratch))

	ratios := logLik
	vec.Scale(ratios, -1, logLik)
	for i, ratio := range ratios {
		if ratio > t.tail[0] {
			ratios[i] = t.tail[0]
			replaceLeast(t.tail, ratio)
		}
	}
	t.logRest = special.LogAddExp(t.logRest, logSumExp(ratios, scratch))
}

func logSumExp(xs, scratch []float64) float64 {
	top := vec.MaxOf(xs)
	if math.IsInf(top, 0) {
		return top
	}
	vec.Linear1(scratch, -top, 1, xs)
	vec.Exp(scratch, scratch)
	return top + math.Log(vec.Sum(scratch))
}

func replaceLeast(heap []float64, x float64) {
	at := 0
	for child := 1; child < len(heap); child = 2*at + 1 {
		if child+1 < len(heap) && heap[child+1] < heap[child] {
			child++
		}
		if heap[child] >= x {
			break
		}
		heap[at], at = heap[child], child
	}
	heap[at] = x
}

// Finite reports whether every log likelihood was. If not, the other results mean nothing.
func (t *Tally) Finite() bool { return !notFinite(t.mean) }

// LogMean is the log of the mean likelihood: the point's log predictive density, with itself in the fit.
func (t *Tally) LogMean() float64 { return t.logLikelihoods - math.Log(t.count) }

// Variance is that of the log likelihood: WAIC's penalty for the point.
func (t *Tally) Variance() float64 { return t.squares / (t.count - 1) }

// LeaveOut estimates the point's log predictive density had it been left out of the fit. It also gives
// the shape k of the ratios' tail, which is +Inf if the tail is too short to judge. Above 0.7 the estimate is unreliable.
func (t *Tally) LeaveOut() (logDensity, paretoK float64) {
	slices.Sort(t.tail) // which leaves it a heap
	top := t.tail[len(t.tail)-1]
	raw := make([]float64, len(t.tail))
	vec.Linear1(raw, -top, 1, t.tail)
	vec.Exp(raw, raw)
	cutoff, total := raw[0], math.Exp(t.logRest-top)
	for len(raw) > 0 && raw[0] == cutoff {
		total, raw = total+cutoff, raw[1:]
	}
	smoothed, paretoK := smoothTail(raw, cutoff)
	// Ratio times likelihood is 1 for every draw whose ratio is left as it is.
	products := t.count - float64(len(raw))
	for i, ratio := range smoothed {
		products, total = products+ratio/raw[i], total+ratio
	}
	return math.Log(products/total) - top, paretoK
}

// smoothTail replaces increasing ratios, the last of which is 1, by the quantiles of a fitted generalised Pareto.
func smoothTail(ratios []float64, cutoff float64) (smoothed []float64, k float64) {
	const shortest = 5
	switch {
	case len(ratios) == 0 && cutoff == 1: // the largest ratio is common, so there is no tail
		return nil, 0
	case len(ratios) < shortest:
		return ratios, math.Inf(1)
	}
	n := float64(len(ratios))
	smoothed = make([]float64, len(ratios))
	vec.Linear1(smoothed, -cutoff, 1, ratios)
	k, scale := fitPareto(smoothed)
	if k = (n*k + 5) / (n + 10); notFinite(k) || notFinite(scale) {
		return ratios, math.Inf(1)
	}
	for i := range smoothed {
		smoothed[i] = -(float64(i) + 0.5) / n
	}
	vec.Log1p(smoothed, smoothed)
	vec.Scale(smoothed, -k, smoothed)
	vec.Expm1(smoothed, smoothed)
	for i, x := range smoothed {
		smoothed[i] = min(cutoff+scale*x/k, 1)
	}
	return smoothed, k
}

// fitPareto estimates a generalised Pareto from increasing excesses, by the
// posterior mean of θ = −k/σ on a grid (Zhang and Stephens 2009).
func fitPareto(excess []float64) (k, scale float64) {
	n, scratch := float64(len(excess)), make([]float64, len(excess))
	shape := func(theta float64) float64 {
		vec.Scale(scratch, -theta, excess)
		vec.Log1p(scratch, scratch)
		return vec.Sum(scratch) / n
	}
	points, quartile := 30+int(math.Sqrt(n)), excess[int(n/4+0.5)-1]
	thetas, weights := make([]float64, points), make([]float64, points)
	for j := range thetas {
		thetas[j] = 1/excess[len(excess)-1] + (1-math.Sqrt(float64(points)/(float64(j)+0.5)))/(3*quartile)
		k := shape(thetas[j])
		weights[j] = n * (math.Log(-thetas[j]/k) - k - 1)
	}
	vec.Linear1(weights, -vec.MaxOf(weights), 1, weights)
	vec.Exp(weights, weights)
	theta := vec.Dot(thetas, weights) / vec.Sum(weights)
	k = shape(theta)
	return k, -k / theta
}
