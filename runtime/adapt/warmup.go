package adapt

import (
	"cmp"
	"errors"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
)

// ErrStuck means that no step, however small, moves the chain. Another start may do better.
var ErrStuck = errors.New("the chain cannot move")

// The schedule, in iterations.
const (
	roughLength   = 40 // or for as long as the density climbs
	roughDepth    = 3  // at first, and one more after each deepenEvery
	deepenEvery   = 15
	firstUpdate   = 5
	firstRecentre = 15
	updateGrowth  = 1.35 // from the time of one update to that of the next
	windowShare   = 0.6  // of the iterations so far, the latest that an update uses
	finalShare    = 0.15
	trustedLength = 100 // before an earlier tuning's metric and centring are refitted
	stuckLength   = 100
	leastDraws    = 3 // from which anything is fitted
)

// smallChange is the distance between metrics within which a step size stays good.
const smallChange = 1.5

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
	orbit   dynamics.Orbit

	iteration  int
	roughEnd   int
	nextUpdate int
	finalStart int
	end        int
	automatic  bool

	logProbs    []float64 // since the last update
	evaluations int64     // at the last update
	misfit      float64   // at the last update
	unmoved     int       // transitions in a row
}

// New starts a warm-up at the evaluated point p, which it may move uphill.
func New(system *dynamics.System, p *dynamics.Point, config Config) *Warmup {
	w := Blank(system, config)
	w.step.target, w.end, w.evaluations = config.TargetAccept, config.Length, system.Evaluations
	if earlier := config.Earlier; earlier != nil {
		w.step = stepTuner{size: earlier.StepSize, target: max(config.TargetAccept, earlier.TargetAccept), age: 10}
		w.orbit = earlier.Orbit
		w.end = cmp.Or(w.end, trustedLength)
	} else {
		if w.automatic = w.end == 0; w.automatic {
			w.end = MaxAutomaticLength
		}
		w.roughEnd, w.nextUpdate = min(roughLength, w.end/2), firstUpdate
		w.guess(p)
	}
	w.finalStart = w.end - min(w.finalLength(w.end), w.end/3)
	return w
}

// finalLength allows for a high target: the step size is learned from rejections, which are then rare.
func (w *Warmup) finalLength(length int) int {
	const rejections, most = 7, 200
	return int(max(finalShare*float64(length), min(rejections/(1-w.step.target), most)))
}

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

// Iterations counts the transitions taken in.
func (w *Warmup) Iterations() int { return w.iteration }

// LooksNormal reports whether the posterior, so far as the chain has seen it, is nearly normal.
func (w *Warmup) LooksNormal() bool { return w.misfit < 0.1 }

// Tuning returns what has been learned so far.
func (w *Warmup) Tuning() Tuning {
	return Tuning{StepSize: w.step.size, TargetAccept: w.step.target, Metric: w.system.Metric(), Orbit: w.orbit, Centring: w.system.Centring}
}

// Pace is how to make the next transition.
func (w *Warmup) Pace() dynamics.Pace {
	pace := dynamics.Pace{StepSize: w.step.size, Orbit: w.orbit}
	if w.iteration < w.roughEnd {
		pace.RoughDepth = roughDepth + w.iteration/deepenEvery
	}
	if w.iteration < w.finalStart {
		pace.Turn = 0 // a tree's longer reach can carry the chain out of a minor mode
	}
	return pace
}

// Learn takes in a transition that ended at p. If it changes the system's
// centring it takes p to the new coordinates.
func (w *Warmup) Learn(p *dynamics.Point, stats dynamics.Stats) error {
	orbit := w.Pace().Orbit
	w.iteration++
	if w.unmoved++; stats.Moved && w.window.differsFromLatest(p.Position) {
		w.unmoved = 0
		w.window.add(p)
	}
	if w.unmoved >= stuckLength || w.step.size <= smallestStep {
		return ErrStuck
	}
	// A young step size adapts fast.
	if w.unmoved > 3 || w.iteration <= w.roughEnd {
		w.step.age = min(w.step.age, 1)
	}
	w.step.update(stats.AcceptStat, orbit)
	const settledAge = 20
	if w.iteration > w.finalStart || w.step.age > settledAge {
		w.backOff(stats)
	}
	trusted := w.learner.Earlier != nil && w.iteration < trustedLength
	if trusted && w.iteration == w.finalStart && w.orbit.Turn > 0 && !w.learner.stillWhitens(&w.window, w.system.Metric()) {
		w.orbit, w.step.age = dynamics.Orbit{}, 1 // new data have changed the periods, which only a tree can find
	}
	if w.iteration > w.finalStart || trusted {
		return nil
	}
	w.logProbs = append(w.logProbs, stats.LogProb)
	if w.iteration >= w.nextUpdate || w.iteration == w.finalStart {
		w.update(p)
	}
	return nil
}

// update refits the centring and the metric, and plans what follows.
func (w *Warmup) update(p *dynamics.Point) {
	const keptAge = 4
	w.nextUpdate = max(w.iteration+firstUpdate, int(updateGrowth*float64(w.iteration)))
	w.window.keepLatest(max(firstUpdate, int(windowShare*float64(w.iteration))))
	if w.iteration <= w.roughEnd && drifting(w.logProbs) {
		w.roughEnd = max(w.roughEnd, min(w.nextUpdate, w.finalStart))
	}
	if w.window.len() < leastDraws {
		return
	}
	if w.system.Centring != nil && w.iteration >= firstRecentre && !w.learner.NoGradient {
		recentre(w.system, &w.window, w.learner.Tunable, p, w.learner.Scratch)
	}
	old := w.system.Metric()
	learner := w.learner
	learner.Orbits = learner.Orbits && w.iteration > w.roughEnd // the rough stage, and so every pilot, takes plain steps
	fitted := learner.learn(&w.window, old, w.system.Evaluations-w.evaluations)
	w.system.SetMetric(fitted.metric)
	w.misfit = fitted.misfit
	if learner.Orbits {
		w.orbit = dynamics.Orbit{Whitened: true, Turn: fitted.turn}
	}
	change := distance(old, fitted.metric)
	if w.step.age = min(w.step.age, keptAge); change > smallChange || w.iteration <= w.roughEnd {
		w.resetStep(p)
	}
	if w.automatic && !w.learner.NoGradient {
		w.plan(change)
	}
	w.logProbs, w.evaluations = w.logProbs[:0], w.system.Evaluations
}

// plan ends the learning stage of an automatic warm-up if it has done enough:
// soon for a nearly normal posterior, whose metric few draws fix, but never while
// the density is still climbing or the metric still swinging.
func (w *Warmup) plan(change float64) {
	const least, perMisfit, most = 50, 800, 300
	needed := min(least+int(perMisfit*w.misfit), most)
	if w.learner.Shape == Dense {
		needed = max(needed, int(2.1*float64(w.system.Dim())/windowShare))
	}
	if w.iteration < needed {
		// Meet the need on time, rather than overshoot it or fall just short.
		if needed < w.nextUpdate+w.nextUpdate/7 {
			w.nextUpdate = max(needed, w.iteration+w.iteration/5)
		}
		return
	}
	if change < smallChange && !drifting(w.logProbs) {
		w.finalStart = w.iteration
		w.end = min(w.iteration+w.finalLength(w.iteration), MaxAutomaticLength)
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

// backOff raises the target acceptance a little after a step that had to be cut or
// a hopeless trajectory, and halves the rejections that it allows after a
// divergence. An automatic warm-up then runs on, to see whether that was enough.
func (w *Warmup) backOff(stats dynamics.Stats) {
	const caution, hopeless = 0.12, 0.01
	// Against a hard wall no step is small enough, so stop at a sixth of the rejections asked for.
	highestTarget := 1 - (1-w.learner.TargetAccept)/6
	switch {
	case w.learner.NoGradient, w.step.target >= highestTarget:
	case stats.Divergent:
		w.step.target = min(highestTarget, (1+w.step.target)/2)
		w.step.scale(math.Sqrt2 / 2) // rejections go as the square of the step
		if w.automatic && w.iteration > w.finalStart {
			w.end = min(w.iteration+w.finalLength(w.finalStart), MaxAutomaticLength)
		}
	case stats.Refined, stats.AcceptStat < hopeless:
		w.step.target += caution * (highestTarget - w.step.target)
	}
}
