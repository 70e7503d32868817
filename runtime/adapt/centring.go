package adapt

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/target"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// The loss is measured at B = 0, ¼, ½, ¾ and 1.
const gridPoints = 5

// poolWeight is how much a parameter's mean loss counts beside an element's
// own. Pooling steadies the choice where the elements are alike.
const poolWeight = 1.0

const firstWeight = 0.5

// FirstCentring returns the coordinates in which a chain starts: halfway between
// centred and non-centred, or nil if nothing is tunable.
func FirstCentring(dim int, tunable []target.Span) *target.Centring {
	if len(tunable) == 0 {
		return nil
	}
	half := slices.Repeat([]float64{firstWeight}, dim)
	return &target.Centring{A: half, B: half, LogScale: make([]float64, dim)}
}

// recentre chooses new coordinates from the window, and takes the system, the
// window and the current point p to them.
func recentre(system *dynamics.System, w *window, tunable []target.Span, p *dynamics.Point) {
	recentrer, old := system.Recentrer(), system.Centring
	n, dim := w.len(), system.Dim()
	q, gradient := make([]float64, dim), make([]float64, dim)
	locs, logScales := w.scratch(dim)
	for i, position := range w.positions {
		recentrer.Recentre(old, old, position, q, locs[i*dim:][:dim], logScales[i*dim:][:dim])
	}
	chosen := &target.Centring{A: slices.Clone(old.A), B: slices.Clone(old.B), LogScale: slices.Clone(old.LogScale)}
	history := newElementHistory(n)
	for _, span := range tunable {
		choose(chosen, span, func(j int) *elementHistory { return history.load(w, locs, logScales, old, j) })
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

// choose sets the weights of one parameter's elements.
func choose(c *target.Centring, span target.Span, history func(j int) *elementHistory) {
	type curve struct {
		loss, a      [gridPoints]float64
		meanLogScale float64
	}
	curves := make([]curve, span.Len())
	var pooled [gridPoints]float64
	for i := range curves {
		h := history(span.Start + i)
		curves[i].meanLogScale = h.meanLogScale
		h.measure(&curves[i].loss, &curves[i].a)
		if allFinite(curves[i].loss[:]) {
			vec.AddScaled(pooled[:], pooled[:], poolWeight/float64(span.Len()), curves[i].loss[:])
		}
	}
	for i := range curves {
		curve, j := &curves[i], span.Start+i
		if !allFinite(curve.loss[:]) {
			continue
		}
		vec.Add(curve.loss[:], curve.loss[:], pooled[:])
		at := argMin(curve.loss[:])
		below := min(int(at), gridPoints-2)
		c.A[j] = curve.a[below] + (at-float64(below))*(curve.a[below+1]-curve.a[below])
		c.B[j], c.LogScale[j] = at/(gridPoints-1), curve.meanLogScale
	}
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

func newElementHistory(n int) *elementHistory {
	return &elementHistory{
		residual: vec.Make(n), gradient: vec.Make(n), loc: vec.Make(n), logScale: vec.Make(n), factor: vec.Make(n), work: vec.Make(n),
	}
}

func (h *elementHistory) load(w *window, locs, logScales []float64, c *target.Centring, j int) *elementHistory {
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
	return h
}

// measure finds, for each B of the grid, the A that leaves the element least
// spread out, and log(Var q · Var ∂q): its Fisher divergence under its best
// scale, up to constants. It uses up the history.
func (h *elementHistory) measure(loss, a *[gridPoints]float64) {
	vec.Scale(h.factor, 1.0/(gridPoints-1), h.logScale)
	vec.Exp(h.factor, h.factor)
	locSquares := vec.Dot(h.loc, h.loc)
	for k := range gridPoints {
		demean(h.work, h.residual)
		a[k] = 0
		if locSquares > 0 {
			a[k] = min(max(-vec.Dot(h.work, h.loc)/locSquares, 0), 1)
		}
		vec.AddScaled(h.work, h.work, a[k], h.loc)
		spread := vec.Dot(h.work, h.work)
		demean(h.work, h.gradient)
		loss[k] = math.Log(spread * vec.Dot(h.work, h.work))

		vec.Div(h.residual, h.residual, h.factor)
		vec.Mul(h.gradient, h.gradient, h.factor)
	}
}

// demean sets dst to x less its mean, which it returns.
func demean(dst, x []float64) float64 {
	mean := vec.Sum(x) / float64(len(x))
	vec.Linear1(dst, -mean, 1, x)
	return mean
}
