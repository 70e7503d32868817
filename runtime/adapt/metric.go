package adapt

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

const (
	lowRankSearch = 32  // directions that LowRank examines
	lowRankCutoff = 2.0 // and the variance, or its inverse, beyond which it keeps one
	leastSearch   = 4   // Auto always examines this many more directions than it has
	mostSearch    = 100
	// A direction counts if its log variance exceeds the noise so many times. A false
	// wide one only trims the step size, but a false narrow one mixes slowly.
	wideMargin   = 0.6
	narrowMargin = 1.5
	// A direction stronger than this has distorted the diagonal, which is then refitted.
	distortion = 8.0
	rescalings = 2
	// searchShare is the most that looking for directions may add to the work of sampling.
	searchShare = 0.5
)

// A metricLearner fits metrics, choosing their rank by counted cost.
type metricLearner struct {
	Config
	dim    int
	random *rand.Rand
}

// stepCost counts the operations of a leapfrog step under a metric of the given rank.
func (l metricLearner) stepCost(rank int) float64 {
	const perStep, perDimension, mostAssumed = 300, 16, 1e12
	gradient := l.GradientCost
	if !(gradient >= 0 && gradient < mostAssumed) {
		gradient = mostAssumed
	}
	return gradient + float64(perStep+perDimension*l.dim+dynamics.ProductCost(l.dim, rank))
}

// searchCost counts the operations of examining so many directions in n draws.
func (l metricLearner) searchCost(rank, n int) float64 {
	const passes, factorising = 10, 150
	k := float64(rank)
	return passes*k*float64(n*l.dim) + factorising*k*k*k
}

// searchRank is how many directions to examine in n draws, after the given
// number of steps under a metric of the current rank.
func (l metricLearner) searchRank(n, current int, steps int64) int {
	most := min(l.dim, n/2)
	if n > l.dim+2 {
		most = l.dim
	}
	switch {
	case l.Shape == Diagonal || l.dim == 1:
		return 0
	case l.Shape == Auto && l.NoGradient && l.dim > mostSearch: // a random walk has hardly moved, so any direction is noise
		return 0
	case l.Shape == Dense && most == l.dim:
		return most
	case l.Shape == Dense:
		return min(most, mostSearch)
	case l.Shape == LowRank:
		return min(most, lowRankSearch)
	}
	most = min(most, mostSearch)
	budget := searchShare * float64(steps) * l.stepCost(current)
	rank := min(most, current+current/2+leastSearch)
	for rank < most && rank < 4*(current+leastSearch) && l.searchCost(rank+1, n) <= budget {
		rank++
	}
	if most == l.dim && (2*rank >= l.dim || l.searchCost(l.dim, n) <= budget) {
		return l.dim
	}
	return rank
}

// A fit is a metric, and how well it whitens the window.
type fit struct {
	metric dynamics.Metric
	misfit float64
	turn   float64 // as in dynamics.Orbit
}

// learn fits a metric to the window. If the linear algebra fails it returns the old metric.
func (l metricLearner) learn(w *window, old dynamics.Metric, steps int64) fit {
	c := newCloud(w, old.Scale, !l.NoGradient, l.Scratch)
	rank := l.searchRank(c.n, old.Rank(), steps)
	for round := 0; ; round++ {
		found, ok := c.solve(c.subspace(rank, l.random))
		if !ok {
			return fit{metric: old, misfit: 1}
		}
		misfit := min(1, c.misfit(found)*float64(c.n)/float64(c.n-len(found)))
		strong := slices.DeleteFunc(slices.Clone(found), func(d direction) bool { return d.strength() < math.Log(distortion) })
		if round < rescalings && rank < l.dim && c.g != nil && len(strong) > 0 {
			c.rescale(strong)
			continue
		}
		metric, kept := dynamics.Metric{Scale: c.scale}, l.keep(found, misfit, c.n)
		metric.Directions, metric.Variances = slices.Grow(metric.Directions, len(kept)*l.dim), slices.Grow(metric.Variances, len(kept))
		for _, d := range kept {
			metric.Directions, metric.Variances = append(metric.Directions, d.vector...), append(metric.Variances, d.variance)
		}
		return fit{metric, misfit, l.turn(c, kept, misfit)}
	}
}

// turn is a little over a quarter of the slowest coordinate's orbit, or 0 if the orbits differ too much for one length to serve.
func (l metricLearner) turn(c *cloud, directions []direction, misfit float64) float64 {
	const mostMisfit, widest, quarter = 0.35, 1.25, 1.8
	if !l.Orbits || misfit > mostMisfit {
		return 0
	}
	if width := c.width(directions); width < widest {
		return quarter * width * math.Sqrt(width) // a heavy tail is slower than its sd says
	}
	return 0
}

// stillWhitens reports whether an earlier metric leaves each coordinate of the window a variance near 1.
func (l metricLearner) stillWhitens(w *window, metric dynamics.Metric) bool {
	const mostRatio = 1.5
	if w.len() < leastDraws {
		return false
	}
	c := newCloud(w, metric.Scale, true, l.Scratch)
	unit := c.take(c.dim)
	vec.Div(unit, metric.Scale, c.scale)
	c.divide(unit)
	directions := make([]direction, metric.Rank())
	for k, variance := range metric.Variances {
		directions[k] = direction{c.row(metric.Directions, k), variance}
	}
	xx, gg, _ := c.whitenedSums(directions)
	for i := range xx {
		if variance := math.Sqrt(xx[i] / gg[i]); !(variance < mostRatio && variance > 1/mostRatio) {
			return false
		}
	}
	return true
}

// keep shrinks the directions by what noise would give, and returns those worth having.
// By Marchenko and Pastur's law, noise spreads log variances in proportion to
// √(dim/n); it cancels to the extent that gradients are linear in the draws.
func (l metricLearner) keep(found []direction, misfit float64, n int) []direction {
	if l.Shape == Dense && len(found) == l.dim && n > 2*l.dim {
		return found
	}
	noise := misfit * float64(l.dim) / float64(n)
	if l.NoGradient {
		noise *= 4 // a random walk's draws are far from independent
	}
	var clearCut []direction
	for _, d := range found {
		logVariance, margin := math.Log(d.variance), wideMargin
		if logVariance < 0 {
			margin = narrowMargin
		}
		if signal := logVariance*logVariance - margin*margin*noise; signal > 0 {
			clearCut = append(clearCut, direction{d.vector, math.Exp(math.Copysign(math.Sqrt(signal), logVariance))})
		}
	}
	sortByStrength(clearCut)
	switch l.Shape {
	case LowRank:
		return slices.DeleteFunc(clearCut, func(d direction) bool { return d.strength() < math.Log(lowRankCutoff) })
	case Auto:
		return clearCut[:l.bestRank(clearCut, len(found))]
	default:
		return clearCut
	}
}

// bestRank minimises the cost of a step times the steps in a trajectory. Those
// go as the widest sd that remains, over a step size of (Σ variance⁻²)^(−¼).
func (l metricLearner) bestRank(directions []direction, examined int) int {
	widest := 1.0
	if examined < l.dim && len(directions) == examined && examined > 0 {
		// The search ran out, so what it missed may be as wide as the last that it found.
		widest = math.Exp(directions[examined-1].strength())
	}
	best, leastCost, stiffness := 0, math.Inf(1), float64(l.dim)
	for rank := len(directions); rank >= 0; rank-- {
		if cost := l.stepCost(rank) * math.Sqrt(widest*math.Sqrt(stiffness)); cost < leastCost {
			best, leastCost = rank, cost
		}
		if rank > 0 {
			variance := directions[rank-1].variance
			widest, stiffness = max(widest, variance), stiffness+max(0, 1/(variance*variance)-1)
		}
	}
	return best
}
