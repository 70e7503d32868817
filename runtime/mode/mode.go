// Package mode finds where a posterior's density is highest, by L-BFGS.
package mode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/internal/guard"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// Options steer Find. The zero value of each is a good default.
type Options struct {
	// Jacobian finds the mode of the unconstrained vector's density, and not of the parameters' own.
	Jacobian bool
	// Start is an unconstrained vector, as the model's Unconstrain gives; near 0 by default.
	Start []float64
}

// A Mode is a local maximum of the density.
type Mode[D any] struct {
	Draw          D // the parameters and deterministics
	Unconstrained []float64
	LogDensity    float64
}

// Find climbs to a mode. It fails if it reaches none, as in most hierarchical
// models: their density grows without bound as a scale goes to 0.
func Find[D any](ctx context.Context, model mcmc.Model[D], options Options) (mode *Mode[D], err error) {
	defer guard.CatchPanic(&err)
	q, logDensity, err := find(ctx, model, options)
	if err != nil {
		return nil, fmt.Errorf("cannot find the mode of %s: %w", model.Name(), err)
	}
	row := slices.Clone(q)
	if transformer, ok := model.Evaluator().(target.Transformer); ok {
		row = make([]float64, target.RowLen(model.Variables()))
		transformer.ToRow(q, row)
	}
	return &Mode[D]{Draw: model.Draw(row), Unconstrained: q, LogDensity: logDensity}, nil
}

// A density returns its log at q, and overwrites grad.
type density func(q, grad []float64) float64

// A sentry stops calling a density once the context ends or a call panics, and gives NaN from then on.
// The optimizer calls it on a goroutine of its own, where a panic would end the process.
type sentry struct {
	ctx context.Context
	f   density
	err error
}

func (g *sentry) density(q, grad []float64) (logDensity float64) {
	defer guard.CatchPanic(&g.err)
	if logDensity, g.err = math.NaN(), cmp.Or(g.err, g.ctx.Err()); g.err != nil {
		return logDensity
	}
	return g.f(q, grad)
}

func find(ctx context.Context, model target.Model, options Options) (q []float64, logDensity float64, err error) {
	g := &sentry{ctx: ctx}
	if g.f, err = densityOf(model, options.Jacobian); err != nil {
		return nil, 0, err
	}
	if q, err = start(g.density, model.Dim(), options.Start); err != nil {
		return nil, 0, cmp.Or(g.err, err)
	}
	const restarts = 5 // each forgets a curvature that has stalled the line search
	unsettled := 0
	for range restarts {
		q = climb(g, q)
		switch logDensity, unsettled = firstUnsettled(g.density, q); {
		case g.err != nil:
			return nil, 0, g.err
		case unsettled < 0:
			return q, logDensity, nil
		}
	}
	variables := model.Variables()
	v := variables[slices.IndexFunc(variables, func(v target.Variable) bool { return unsettled < v.Free.End })]
	return nil, 0, fmt.Errorf("the density still rises along %s; it may have a kink, or no maximum, as when a hierarchical scale can shrink to 0", v.Name)
}

func densityOf(model target.Model, jacobian bool) (density, error) {
	if described, ok := model.(target.Described); ok && described.Info().ForNewData {
		return nil, errors.New("it comes from ForNewData, and is for prediction only")
	}
	for _, v := range model.Variables() {
		if v.Integer && !v.Deterministic {
			return nil, fmt.Errorf("%s is discrete, and has no gradient to follow", v.Name)
		}
	}
	if model.Dim() == 0 {
		return nil, errors.New("it has no parameters")
	}
	evaluator := model.Evaluator()
	if _, transforms := evaluator.(target.Transformer); jacobian || !transforms {
		return evaluator.LogProbGrad, nil
	}
	natural, ok := evaluator.(naturalEvaluator)
	if !ok {
		return nil, errors.New("it has no density on the natural scale; set Options.Jacobian")
	}
	return newPullback(model, natural).density, nil
}

func start(f density, dim int, given []float64) ([]float64, error) {
	q, grad := make([]float64, dim), make([]float64, dim)
	usable := func() bool { return !math.IsNaN(0*f(q, grad) + 0*floats.Sum(grad)) }
	if given != nil {
		if len(given) != dim {
			return nil, fmt.Errorf("the start has length %d, but the model's Dim() is %d", len(given), dim)
		}
		if copy(q, given); !usable() {
			return nil, errors.New("the density or its gradient is not finite at the start")
		}
		return q, nil
	}
	// Not 0 itself, which is often a saddle or a kink.
	const tries = 100
	r := rand.New(dynamics.NewStream(0, 0))
	for try := range tries {
		for i := range q {
			q[i] = (2*r.Float64() - 1) * min(0.1*float64(try+1), 2)
		}
		if usable() {
			return q, nil
		}
	}
	return nil, fmt.Errorf("the density is 0 at each of %d starts; give one in Options.Start", tries)
}

// climb returns the best point that L-BFGS reaches, however it stops.
func climb(g *sentry, from []float64) []float64 {
	at, slope := make([]float64, len(from)), make([]float64, len(from))
	best, highest := slices.Clone(from), math.Inf(-1)
	value := func(q []float64) float64 {
		copy(at, q)
		logDensity := g.density(q, slope)
		if math.IsNaN(0*logDensity + 0*floats.Sum(slope)) {
			clear(slope)
			return math.Inf(1)
		}
		if logDensity >= highest {
			highest = logDensity
			copy(best, q)
		}
		return -logDensity
	}
	problem := optimize.Problem{
		Func: value,
		Grad: func(grad, q []float64) {
			if !slices.Equal(q, at) {
				value(q)
			}
			floats.ScaleTo(grad, -1, slope)
		},
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, g.err },
	}
	settings := &optimize.Settings{GradientThreshold: 1e-9, MajorIterations: 10_000, Converger: &optimize.FunctionConverge{Relative: 1e-15, Iterations: 20}}
	_, _ = optimize.Minimize(problem, from, settings, &optimize.LBFGS{}) // rounding makes its line search fail at a mode too
	return best
}

// firstUnsettled finds a coordinate along which a Newton step would still gain, or returns -1.
// Unlike a bound on the gradient, that does not depend on the parameters' units.
func firstUnsettled(f density, q []float64) (logDensity float64, coordinate int) {
	const flat, negligibleGain = 1e-8, 1e-7
	grad, moved := make([]float64, len(q)), make([]float64, len(q))
	logDensity = f(q, grad)
	for i, x := range q {
		if math.Abs(grad[i]) <= flat {
			continue
		}
		step := 1e-6 * max(1, math.Abs(x))
		q[i] = x + step
		f(q, moved)
		q[i] = x
		if curvature := (grad[i] - moved[i]) / step; !(grad[i]*grad[i] <= 2*curvature*(negligibleGain+1e-14*math.Abs(logDensity))) {
			return logDensity, i
		}
	}
	return logDensity, -1
}
