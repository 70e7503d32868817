package mcmc

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/mcgen-dev/mcgen/runtime/adapt"
	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

const (
	// A chain starts at the best of this many usable points, which keeps it away
	// from cliffs and from where a recursion explodes.
	startsCompared = 8
	startsTried    = 300
)

func validateInit(init map[string][]float64, variables []target.Variable) error {
	var parameters []string
	byName := map[string]target.Variable{}
	for _, v := range variables {
		if !v.Deterministic {
			parameters, byName[v.Name] = append(parameters, v.Name), v
		}
	}
	var mistakes []error
	for _, name := range slices.Sorted(maps.Keys(init)) {
		values := init[name]
		v, known := byName[name]
		size := v.Row.Len()
		shorter := v.Resizes && len(values) < size && len(values)%(size/v.Axes[0].Size) == 0
		switch {
		case !known:
			mistakes = append(mistakes, fmt.Errorf("there is an initial value for %q, which is not a parameter; the parameters are %s", name, list(parameters, 20)))
		case len(values) != size && len(values) != 1 && !shorter:
			mistakes = append(mistakes, fmt.Errorf("%s has %d initial values; give %d, or one for all", name, len(values), size))
		case slices.ContainsFunc(values, notFinite):
			mistakes = append(mistakes, fmt.Errorf("the initial value of %s is not finite", name))
		case v.Integer && slices.ContainsFunc(values, func(x float64) bool { return x != math.Trunc(x) }):
			mistakes = append(mistakes, fmt.Errorf("the initial value of %s is not a whole number", name))
		}
	}
	return errors.Join(mistakes...)
}

func notFinite(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) }

// start resets the system and moves the chain to a point of finite density.
// With resume set it first tries where the chain of Options.Tuning stopped.
func (r *runner) start(resume bool) error {
	r.system.Centring = nil
	r.system.SetMetric(dynamics.UnitMetric(r.model.Dim()))
	if !samplers[r.options.Sampler].noGradient {
		r.system.Centring = adapt.FirstCentring(r.model.Dim(), r.frame.tunable)
	}
	if saved := r.saved(); saved != nil {
		r.system.Centring = saved.Centring
		r.system.SetMetric(saved.Metric)
		r.frame.fromOwn(r.point.Position, saved.Centring, saved.Position)
		if resume && r.applyInit(r.point) == nil && r.usable(r.point) {
			return nil
		}
	}
	return r.searchForStart()
}

// saved returns this chain's share of Options.Tuning, or nil.
func (r *runner) saved() *ChainTuning {
	if r.options.Tuning == nil {
		return nil
	}
	return &r.options.Tuning.Chains[r.id%len(r.options.Tuning.Chains)]
}

// scatter draws q uniformly from a box about the origin: (−2, 2) in the first
// tries, then narrower and wider ones.
func (r *runner) scatter(q []float64, try int) {
	radii := [...]float64{2, 2, 0.5, 0.1, 8, 32}
	for i := range q {
		q[i] = radii[try*len(radii)/startsTried] * (2*r.system.Rand.Float64() - 1)
	}
}

func (r *runner) searchForStart() error {
	trial := dynamics.NewPoint(r.model.Dim())
	found := 0
	var initErr error
	evaluated := false
	for try := 0; try < startsTried && found < startsCompared; try++ {
		r.scatter(trial.Position, try)
		if err := r.applyInit(trial); err != nil {
			initErr = err
			continue
		}
		usable := r.usable(trial)
		if err := r.ctx.Err(); err != nil {
			return err
		}
		if !evaluated || usable && (found == 0 || trial.LogProb > r.point.LogProb) {
			r.point.MoveTo(trial)
		}
		evaluated = true
		if usable {
			found++
		}
	}
	switch {
	case found > 0:
		return nil
	case !evaluated:
		return initErr
	}
	return r.noStart()
}

func (r *runner) noStart() error {
	return fmt.Errorf("found no point to start from in %d tries: at %s, %s", startsTried, r.describePoint(), r.explainPoint())
}

func (r *runner) usable(p *dynamics.Point) bool {
	if samplers[r.options.Sampler].noGradient {
		r.system.EvaluateValue(p)
		return !notFinite(p.LogProb)
	}
	r.system.Evaluate(p)
	return !notFinite(p.LogProb) && !slices.ContainsFunc(p.Gradient, notFinite)
}

// applyInit overwrites the parameters that Options.Init names. It takes them in
// the order declared, since a parameter's bounds can depend on earlier ones.
func (r *runner) applyInit(p *dynamics.Point) error {
	if len(r.options.Init) == 0 {
		return nil
	}
	f, centring := r.frame, r.system.Centring
	converted := make([]float64, len(f.own))
	for _, v := range r.model.Variables() {
		values, given := r.options.Init[v.Name]
		if !given || v.Deterministic {
			continue
		}
		f.toOwn(f.own, centring, p.Position)
		f.toRow(f.row, f.own)
		for i := range v.Row.Len() {
			f.row[v.Row.Start+i] = values[i%len(values)]
		}
		f.fromRow(converted, f.row)
		if i := slices.IndexFunc(v.Free.Of(converted), notFinite); i >= 0 {
			return outsideSupport(r.model.Variables(), v.Free.Start+i)
		}
		copy(v.Free.Of(f.own), v.Free.Of(converted))
		f.fromOwn(converted, centring, f.own)
		copy(v.Free.Of(p.Position), v.Free.Of(converted))
	}
	return nil
}

func outsideSupport(variables []target.Variable, entry int) error {
	return fmt.Errorf("the initial value of %s is outside its support, or on the edge of it", freeName(variables, entry))
}

// describePoint gives the first few parameters at the chain's position.
func (r *runner) describePoint() string {
	const shown = 6
	f := r.frame
	f.toOwn(f.own, r.system.Centring, r.point.Position)
	f.toRow(f.row, f.own)
	var values []string
	for _, v := range r.model.Variables() {
		if !v.Deterministic && v.Row.Len() > 0 {
			values = append(values, fmt.Sprintf("%s = %.4g", v.Element(0), f.row[v.Row.Start]))
		}
	}
	return "(" + strings.Join(values[:min(shown, len(values))], ", ") + ")"
}

// explainPoint says why the chain's position is not usable.
func (r *runner) explainPoint() string {
	const remedy = "; check that the priors allow the data, or give initial values"
	if i := slices.IndexFunc(r.point.Gradient, notFinite); i >= 0 && !notFinite(r.point.LogProb) {
		return fmt.Sprintf("the gradient for %s is %v; look for a square root, power or logarithm of 0",
			freeName(r.model.Variables(), i), r.point.Gradient[i])
	}
	if explainer, ok := r.frame.evaluator.(target.Explainer); ok {
		r.frame.toOwn(r.frame.own, r.system.Centring, r.point.Position)
		var faults []string
		for _, term := range explainer.Terms(r.frame.own) {
			if notFinite(term.Value) {
				faults = append(faults, fmt.Sprintf("the log density of %s (%s) is %v", term.Name, term.Source, term.Value))
			}
		}
		if faults != nil {
			return list(faults, 3) + remedy
		}
	}
	return fmt.Sprintf("the log density is %v", r.point.LogProb) + remedy
}

// list joins the first few items as prose: "a, b and 3 more".
func list(items []string, most int) string {
	if len(items) > most {
		items = append(items[:most:most], fmt.Sprintf("%d more", len(items)-most))
	}
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
