package mcmc

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/internal/guard"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// Attach gives saved draws the model that made them, bound to the same data, so that package
// predict can use them. Only the parameters are kept; predict.Derived computes the deterministics,
// also those added since. It fails if the model's name, parameters, sizes, labels or density differ.
func (s *Saved) Attach(model target.Model) (attached *Trace, err error) {
	defer guard.CatchPanic(&err)
	if s.Model != model.Name() {
		return nil, fmt.Errorf("the draws are of the model %s, not of %s", s.Model, model.Name())
	}
	saved, err := s.Trace()
	if err != nil {
		return nil, err
	}
	trace := &Trace{model: model, options: saved.options, chains: slices.Clone(s.Chains), scheduled: s.Scheduled, gaps: s.Gaps}
	isDeterministic := func(v target.Variable) bool { return v.Deterministic }
	params, later := slices.DeleteFunc(slices.Clone(s.Variables), isDeterministic), slices.DeleteFunc(model.Variables(), isDeterministic)
	for _, v := range params {
		i := slices.IndexFunc(later, func(w target.Variable) bool { return w.Name == v.Name })
		if i < 0 {
			return nil, fmt.Errorf("the draws are of another model named %s: this one has no parameter %s in that place", s.Model, v.Name)
		}
		if !slices.EqualFunc(v.Axes, later[i].Axes, func(a, b target.Axis) bool { return a.Size == b.Size && slices.Equal(a.Labels, b.Labels) }) {
			return nil, fmt.Errorf("the draws are of %s with another data set: the sizes or labels of %s differ", s.Model, v.Name)
		}
		trace.options.Keep, later = append(trace.options.Keep, v.Name), later[i+1:]
	}
	width, rowLen := target.RowLen(params), target.RowLen(s.Variables)
	if width == 0 {
		return nil, fmt.Errorf("the draws of %s hold none of its parameters; fit again and keep them", s.Model)
	}
	if len(params) == len(slices.DeleteFunc(model.Variables(), isDeterministic)) && !s.Scheduled {
		for _, chain := range s.Chains {
			if !sameDensity(model, chain, width, rowLen) {
				return nil, fmt.Errorf("the draws are of another model or data set: %s does not give them the log densities that were saved", s.Model)
			}
		}
	}
	for i := 0; width < rowLen && i < len(trace.chains); i++ {
		rows := make([]float64, 0, width*len(s.Chains[i].Stats))
		for row := range slices.Chunk(s.Chains[i].Rows, rowLen) {
			rows = append(rows, row[:width]...)
		}
		trace.chains[i].Rows = rows
	}
	return trace, nil
}

// sameDensity recomputes the log density of a chain's first draws. One match is enough,
// since a draw next to a bound does not lead back to the point that it came from.
func sameDensity(model target.Model, chain Chain, width, rowLen int) bool {
	const tries, tolerance = 20, 1e-8
	f, differs := newFrame(model, model.Evaluator()), false
	gradient := make([]float64, model.Dim())
	for i, stats := range chain.Stats[:min(tries, len(chain.Stats))] {
		copy(f.row, chain.Rows[i*rowLen:][:width])
		f.fromRow(f.own, f.row)
		// An ODE is solved in other steps with the gradient than without, and the sampler may have used either.
		gap := min(math.Abs(f.evaluator.LogProb(f.own)-stats.LogProb), math.Abs(f.evaluator.LogProbGrad(f.own, gradient)-stats.LogProb))
		if gap <= tolerance*max(100, math.Abs(stats.LogProb)) {
			return true
		}
		differs = differs || gap <= math.MaxFloat64
	}
	return !differs
}
