package adapt

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
)

// ErrStuck means that no step, however small, moves the chain. Another start may do better.
var ErrStuck = errors.New("the chain cannot move")

const (
	firstUpdate   = 5
	updateGrowth  = 1.35 // from the time of one metric update to that of the next
	firstRecentre = 15
	roughLength   = 40 // iterations with short trajectories
	roughDepth    = 3  // at first
	deepenEvery   = 15
	finalShare    = 0.15
	leastFinal    = 25
	// An automatic warm-up learns the metric for leastLearning + misfitLearning·misfit iterations.
	leastLearning  = 50
	misfitLearning = 800
	mostLearning   = 300
	keepShare      = 0.6
	// A warm-up from an earlier tuning leaves its metric alone for this long.
	trustedLength = 100
	stuckLength   = 100
	// highestTarget is as far as divergences push the target acceptance.
	highestTarget = 0.95
)

// A Warmup tunes a system, one transition at a time. It has three stages:
// rough, with short trajectories, while the chain finds the posterior; learning,
// in which metric and centring are refitted to the latest draws at growing
// intervals; and final, in which only the step size changes.
type Warmup struct {
	learner metricLearner
	system  *dynamics.System
	trial   *dynamics.Point
	window  window
	step    stepTuner

	iteration  int
	roughEnd   int
	nextUpdate int
	finalStart int
	end        int
	automatic  bool

	logProbs    []float64 // since the last update
	evaluations int64     // at the last update
	unmoved     int       // transitions in a row
}

// New starts a warm-up at the evaluated point p. A positive stepSize says that it
// and the system's metric and centring are an earlier tuning, to be trusted.
// With a negative config.Length it only searches for a step size.
func New(system *dynamics.System, p *dynamics.Point, config Config, stepSize float64) *Warmup {
	w := &Warmup{
		learner: metricLearner{Config: config, dim: system.Dim(), random: system.Rand},
		system:  system, trial: dynamics.NewPoint(system.Dim()),
		step: stepTuner{size: stepSize, target: config.TargetAccept},
		end:  config.Length, evaluations: system.Evaluations,
	}
	if stepSize > 0 {
		w.step.age, w.nextUpdate = 10, trustedLength
		if w.end == 0 {
			w.end = trustedLength
		}
	} else {
		if w.automatic = w.end == 0; w.automatic {
			w.end = MaxAutomaticLength
		}
		w.roughEnd, w.nextUpdate = min(roughLength, w.end/2), firstUpdate
		w.guess(p)
	}
	w.finalStart = w.end - min(finalLength(w.end), w.end/3)
	return w
}

func finalLength(length int) int { return max(leastFinal, int(finalShare*float64(length))) }

// guess sets a first metric and step size. A steep gradient shrinks a scale, but
// a flat one does not inflate it: the chain may just be at a mode.
func (w *Warmup) guess(p *dynamics.Point) {
	w.step.size = 0.25
	if w.end > 0 && !w.learner.NoGradient {
		climb(w.system, p, w.trial)
		scale := make([]float64, len(p.Gradient))
		for i, g := range p.Gradient {
			scale[i] = 1 / math.Sqrt(min(max(math.Abs(g), 1), scaleLimit))
		}
		w.system.SetMetric(dynamics.Metric{Scale: scale})
	}
	w.resetStep(p)
}

func (w *Warmup) resetStep(p *dynamics.Point) {
	if w.learner.NoGradient {
		// The best random walk on a normal (Roberts, Gelman and Gilks 1997).
		w.step.size, w.step.age = 2.38/math.Sqrt(float64(w.system.Dim())), 0
		return
	}
	w.step.search(w.system, p, w.trial)
}

// Done reports whether the warm-up is over.
func (w *Warmup) Done() bool { return w.iteration >= w.end }

// Pace is how to make the next transition, or all later ones once the warm-up is done.
func (w *Warmup) Pace() dynamics.Pace {
	pace := dynamics.Pace{StepSize: w.step.size}
	if w.iteration < w.roughEnd {
		pace.RoughDepth = roughDepth + w.iteration/deepenEvery
	}
	return pace
}

// Learn takes in a transition that ended at p. If it changes the system's
// centring it takes p to the new coordinates.
func (w *Warmup) Learn(p *dynamics.Point, stats dynamics.Stats) error {
	w.iteration++
	if w.unmoved++; stats.Moved && w.window.differsFromLatest(p.Position) {
		w.unmoved = 0
		w.window.add(p)
	}
	if w.unmoved >= stuckLength || w.step.size <= smallestStep {
		return ErrStuck
	}
	if w.unmoved > 3 || w.iteration <= w.roughEnd {
		w.step.age = min(w.step.age, 1)
	}
	w.step.update(stats.AcceptStat)
	if stats.Divergent && (w.iteration > w.finalStart || w.step.age > 20) {
		w.backOff()
	}
	if w.iteration > w.finalStart {
		return nil
	}
	w.logProbs = append(w.logProbs, stats.LogProb)
	if w.iteration >= w.nextUpdate || w.iteration == w.finalStart && w.nextUpdate != trustedLength {
		w.update(p)
	}
	return nil
}

// update refits the centring and the metric, and plans what follows.
func (w *Warmup) update(p *dynamics.Point) {
	const leastDraws = 3
	w.nextUpdate = max(w.iteration+firstUpdate, int(updateGrowth*float64(w.iteration)))
	w.window.keepLatest(max(firstUpdate, int(keepShare*float64(w.iteration))))
	if w.iteration <= w.roughEnd && drifting(w.logProbs) {
		w.roughEnd = max(w.roughEnd, min(w.nextUpdate, w.finalStart))
	}
	if w.window.len() < leastDraws {
		return
	}
	if w.system.Centring != nil && w.iteration >= firstRecentre && !w.learner.NoGradient {
		recentre(w.system, &w.window, w.learner.Tunable, p)
	}
	old := w.system.Metric()
	metric, misfit := w.learner.learn(&w.window, old, w.system.Evaluations-w.evaluations)
	w.system.SetMetric(metric)
	change := distance(old, metric)
	if w.step.age = min(w.step.age, keptAge); change > resetChange || w.iteration <= w.roughEnd {
		w.resetStep(p)
	}
	if w.automatic {
		w.plan(misfit, change)
	}
	w.logProbs, w.evaluations = w.logProbs[:0], w.system.Evaluations
}

const keptAge = 4
const resetChange = 1.5
const settledChange = 1.5

// plan ends the learning stage of an automatic warm-up if it has done enough:
// soon for a nearly normal posterior, whose metric few draws fix, but never while
// the density is still climbing or the metric still swinging.
func (w *Warmup) plan(misfit, change float64) {
	needed := min(leastLearning+int(misfitLearning*misfit), mostLearning)
	if w.learner.NoGradient {
		return
	}
	if w.iteration < needed {
		if float64(needed) < 1.15*float64(w.nextUpdate) {
			w.nextUpdate = max(needed, w.iteration+w.iteration/5)
		}
		return
	}
	if change < settledChange && !drifting(w.logProbs) {
		w.finalStart = w.iteration
		w.end = min(w.iteration+finalLength(w.iteration), MaxAutomaticLength)
	}
}

// drifting reports whether the later half of the log densities lies clear above the earlier.
func drifting(logProbs []float64) bool {
	half := len(logProbs) / 2
	late, spread := stat.MeanStdDev(logProbs[half:], nil)
	return late-stat.Mean(logProbs[:half], nil) > 2.5*spread
}

// distance is the largest change in the log variance of a coordinate, or in the
// log of the smallest variance of a direction, which limits the step size.
func distance(a, b dynamics.Metric) float64 {
	narrowest := func(m dynamics.Metric) float64 {
		least := 1.0
		for _, variance := range m.Variances {
			least = min(least, variance)
		}
		return least
	}
	largest := math.Abs(math.Log(narrowest(a) / narrowest(b)))
	before := a.Diagonal()
	for i, after := range b.Diagonal() {
		largest = max(largest, math.Abs(math.Log(after/before[i])))
	}
	return largest
}

// backOff answers a late divergence by halving the rejections that the step size
// may cause. An automatic warm-up then runs on, to see whether that was enough.
func (w *Warmup) backOff() {
	if w.step.target >= highestTarget {
		return
	}
	w.step.target = min(highestTarget, (1+w.step.target)/2)
	w.step.scale(math.Sqrt2 / 2) // rejections go as the square of the step
	if w.automatic && w.iteration > w.finalStart {
		w.end = min(w.iteration+2*finalLength(w.finalStart), MaxAutomaticLength)
	}
}
