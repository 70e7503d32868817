package stats

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// A Tally takes one point's log likelihood under each of S draws, a batch at a time, and keeps
// what WAIC and Pareto-smoothed leave-one-out need of them: a few sums, and about 3√S extremes.
// See Vehtari, Gelman and Gabry (2017).
type Tally struct {
	count, mean, squares float64 // squares are about the mean
	likelihoods          expSum

	// The log ratios, −log likelihood, that may yet be among the largest are in tail, and the others in rest.
	tail   []float64
	wanted int     // how many of the largest
	floor  float64 // so many are known to be at least this
	rest   expSum
}

// NewTally returns a tally for so many draws, whose effective sample size is efficiency times that.
func NewTally(draws int, efficiency float64) *Tally {
	s, none := float64(draws), math.Inf(-1)
	wanted := 1 + int(math.Ceil(min(s/5, 3*math.Sqrt(s/efficiency))))
	return &Tally{likelihoods: expSum{top: none}, rest: expSum{top: none}, floor: none, wanted: wanted, tail: make([]float64, 0, wanted+wanted/2+1)}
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
	ratios := scratch
	vec.Scale(ratios, -1, logLik)
	t.likelihoods.add(logLik)

	above := partition(ratios, t.floor)
	t.rest.add(ratios[above:])
	for ratios = ratios[:above]; len(ratios) > 0; {
		taken := min(len(ratios), cap(t.tail)-len(t.tail))
		if t.tail, ratios = append(t.tail, ratios[:taken]...), ratios[taken:]; len(t.tail) == cap(t.tail) {
			t.trim()
		}
	}
}

// trim leaves only the wanted ratios in the tail. Doing so now and then is much cheaper than keeping a heap.
func (t *Tally) trim() {
	if len(t.tail) <= t.wanted {
		return
	}
	for unsettled, need := t.tail, t.wanted; need > 0; { // quickselect
		t.floor = unsettled[len(unsettled)/2]
		above := partition(unsettled, t.floor)
		if above >= need {
			unsettled = unsettled[:above]
			continue
		}
		above += partition(unsettled[above:], math.Nextafter(t.floor, math.Inf(-1)))
		unsettled, need = unsettled[above:], need-above
	}
	t.rest.add(t.tail[t.wanted:])
	t.tail = t.tail[:t.wanted]
}

// partition moves the values above a limit to the front, without a branch, and counts them.
func partition(xs []float64, limit float64) (above int) {
	for i, x := range xs {
		xs[i], xs[above] = xs[above], x
		step := 0
		if x > limit {
			step = 1
		}
		above += step
	}
	return above
}

// An expSum is a sum of exponentials, which is scaled·exp(top).
type expSum struct{ top, scaled float64 }

// add overwrites the exponents.
func (s *expSum) add(exponents []float64) {
	if len(exponents) == 0 {
		return
	}
	if top := vec.MaxOf(exponents); top > s.top {
		s.top, s.scaled = top, s.scaled*math.Exp(s.top-top)
	}
	vec.Linear1(exponents, -s.top, 1, exponents)
	vec.Exp(exponents, exponents)
	s.scaled += vec.Sum(exponents)
}

// Finite reports whether every log likelihood was. If not, the other results mean nothing.
func (t *Tally) Finite() bool { return !notFinite(t.mean) }

// LogMean is the log of the mean likelihood: the point's log predictive density, with itself in the fit.
func (t *Tally) LogMean() float64 { return t.likelihoods.top + math.Log(t.likelihoods.scaled/t.count) }

// Variance is that of the log likelihood: WAIC's penalty for the point.
func (t *Tally) Variance() float64 { return t.squares / (t.count - 1) }

// LeaveOut estimates the point's log predictive density had it been left out of the fit. It also gives
// the shape k of the ratios' tail, which is +Inf if the tail is too short to judge. Above 0.7 the estimate is unreliable.
func (t *Tally) LeaveOut() (logDensity, paretoK float64) {
	t.trim()
	Sort(t.tail)
	top := t.tail[len(t.tail)-1]
	raw := make([]float64, len(t.tail))
	vec.Linear1(raw, -top, 1, t.tail)
	vec.Exp(raw, raw)
	cutoff, total := raw[0], t.rest.scaled*math.Exp(t.rest.top-top)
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
