package adapt

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/target"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

const (
	// The loss is measured at B = 0, ¼, ½, ¾ and 1.
	gridPoints = 5
	// anchorWeight is how strongly B is drawn to priorShare. The loss says nothing
	// while σ has hardly moved, and a wrong B can be just what keeps it from moving.
	anchorWeight = 0.05
	// lean adds lean·B·(1 − B) to B, because a short window has seldom been down
	// the funnel's neck, where a chain that is too centred sticks.
	lean = 0.2
)

// FirstCentring returns the coordinates in which a chain starts: halfway between
// centred and non-centred, or nil if nothing is tunable.
func FirstCentring(dim int, tunable []target.Span) *target.Centring {
	if len(tunable) == 0 {
		return nil
	}
	half := slices.Repeat([]float64{0.5}, dim)
	return &target.Centring{A: half, B: half, LogScale: make([]float64, dim)}
}

// recentre chooses new coordinates from the window, and takes the system, the
// window and the current point p to them.
func recentre(system *dynamics.System, w *window, tunable []target.Span, p *dynamics.Point, scratch *Scratch) {
	scratch.reset()
	recentrer, old := system.Recentrer(), system.Centring
	n, dim := w.len(), system.Dim()
	q, gradient := scratch.take(dim), scratch.take(dim)
	locs, logScales := scratch.take(n*dim), scratch.take(n*dim)
	for i, position := range w.positions {
		recentrer.Recentre(old, old, position, q, locs[i*dim:][:dim], logScales[i*dim:][:dim])
	}
	chosen := &target.Centring{A: slices.Clone(old.A), B: slices.Clone(old.B), LogScale: slices.Clone(old.LogScale)}
	history := newElementHistory(n, scratch)
	for _, span := range tunable {
		for j := span.Start; j < span.End; j++ {
			history.load(w, locs, logScales, old, j)
			history.choose(chosen, j)
		}
	}

	loc, logScale := locs[:dim], logScales[:dim]
	for i, position := range w.positions {
		recentrer.Recentre(old, chosen, position, q, loc, logScale)
		recentrer.RecentreGrad(old, chosen, q, w.gradients[i], gradient)
		copy(position, q)
		copy(w.gradients[i], gradient)
	}
	recentrer.Recentre(old, chosen, p.Position, q, loc, logScale)
	copy(p.Position, q)
	system.Centring = chosen
	system.Evaluate(p)
}

// argMin places the least of a smooth curve between its samples, by a parabola through the best three.
func argMin(curve []float64) float64 {
	best := slices.Index(curve, slices.Min(curve))
	middle := min(max(best, 1), len(curve)-2)
	curvature := curve[middle-1] - 2*curve[middle] + curve[middle+1]
	if curvature <= 0 {
		return float64(best)
	}
	vertex := float64(middle) + (curve[middle-1]-curve[middle+1])/(2*curvature)
	return min(max(vertex, 0), float64(len(curve)-1))
}

// An elementHistory follows one element x, of prior location μ and scale σ, through the window.
type elementHistory struct {
	residual     []float64 // x − μ
	gradient     []float64 // with respect to x
	loc          []float64 // μ less its mean
	logScale     []float64 // log σ less its mean
	meanLogScale float64
	factor, work []float64
}

func newElementHistory(n int, s *Scratch) *elementHistory {
	return &elementHistory{
		residual: s.take(n), gradient: s.take(n), loc: s.take(n), logScale: s.take(n), factor: s.take(n), work: s.take(n),
	}
}

func (h *elementHistory) load(w *window, locs, logScales []float64, c *target.Centring, j int) {
	dim := len(c.A)
	for i := range h.loc {
		h.residual[i], h.gradient[i] = w.positions[i][j], w.gradients[i][j]
		h.loc[i], h.logScale[i] = locs[i*dim+j], logScales[i*dim+j]
	}
	vec.Linear1(h.factor, -c.B[j]*c.LogScale[j], c.B[j], h.logScale)
	vec.Exp(h.factor, h.factor)
	vec.AddScaled(h.residual, h.residual, -c.A[j], h.loc)
	vec.Mul(h.residual, h.residual, h.factor)
	vec.Div(h.gradient, h.gradient, h.factor)
	demean(h.loc, h.loc)
	h.meanLogScale = demean(h.logScale, h.logScale)
}

// choose sets the weights of element j to those of the least loss. If the loss
// is undefined, as for an element that has not moved, it leaves them alone.
func (h *elementHistory) choose(c *target.Centring, j int) {
	const last = gridPoints - 1
	loss, a := h.measure()
	if !allFinite(loss[:]) {
		return
	}
	at := argMin(loss[:])
	at += lean * at * (1 - at/last)
	below := min(int(at), last-1)
	c.A[j] = a[below] + (at-float64(below))*(a[below+1]-a[below])
	c.B[j], c.LogScale[j] = at/last, h.meanLogScale
}

// measure finds, for each B of the grid, the A that leaves the element least
// spread out, and log(Var q · Var ∂q): its Fisher divergence under its best
// scale, up to constants. It uses up the history.
func (h *elementHistory) measure() (loss, a [gridPoints]float64) {
	anchor := h.priorShare()
	vec.Scale(h.factor, 1.0/(gridPoints-1), h.logScale)
	vec.Exp(h.factor, h.factor)
	locSquares := vec.Dot(h.loc, h.loc)
	for k := range gridPoints {
		demean(h.work, h.residual)
		if locSquares > 0 {
			a[k] = min(max(-vec.Dot(h.work, h.loc)/locSquares, 0), 1)
		}
		vec.AddScaled(h.work, h.work, a[k], h.loc)
		spread := vec.Dot(h.work, h.work)
		demean(h.work, h.gradient)
		loss[k] = math.Log(spread * vec.Dot(h.work, h.work))
		offset := float64(k)/(gridPoints-1) - anchor
		loss[k] += anchorWeight * offset * offset

		vec.Div(h.residual, h.residual, h.factor)
		vec.Mul(h.gradient, h.gradient, h.factor)
	}
	return loss, a
}

// priorShare is the part of the element's conditional precision that its prior
// supplies, 1/Var(σ·gradient). For a normal likelihood that is the best B.
func (h *elementHistory) priorShare() float64 {
	vec.Linear1(h.factor, h.meanLogScale, 1, h.logScale)
	vec.Exp(h.factor, h.factor)
	vec.Mul(h.work, h.gradient, h.factor)
	demean(h.work, h.work)
	return min(1, float64(len(h.work))/vec.Dot(h.work, h.work))
}

// demean sets dst to x less its mean, which it returns.
func demean(dst, x []float64) float64 {
	mean := vec.Sum(x) / float64(len(x))
	vec.Linear1(dst, -mean, 1, x)
	return mean
}
