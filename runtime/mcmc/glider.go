package mcmc

import (
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/adapt"
	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A glider runs NUTS or HMC on the continuous entries that exist, packed together, given all the rest.
type glider struct {
	jumper  *jumper
	sampler Sampler
	packing *packing
	system  *dynamics.System
	kernel  dynamics.Resizer
	warmup  *adapt.Slots
	point   *dynamics.Point
	version int64 // of the state that the point is evaluated at
}

func (j *jumper) glider(sampler Sampler) *glider {
	if i := slices.IndexFunc(j.steps.gliders, func(g *glider) bool { return g.sampler == sampler }); i >= 0 {
		return j.steps.gliders[i]
	}
	dim := j.model.Dim()
	var groups []target.Span
	for _, v := range j.state.Parameters() {
		groups = append(groups, v.Free)
	}
	g := &glider{
		jumper: j, sampler: sampler, point: dynamics.NewPoint(dim),
		packing: &packing{whole: j.frame.evaluator, active: make([]int, 0, dim), q: make([]float64, dim), grad: make([]float64, dim)},
		warmup:  adapt.NewSlots(dim, groups, j.options.scheduledWarmup(), j.options.TargetAccept),
	}
	g.system = dynamics.NewSystem(j.ctx, g.packing, dim, j.state.Rand)
	g.kernel = samplers[sampler].kernel(g.system, j.options).(dynamics.Resizer) // as NUTS and HMC are
	j.steps.gliders = append(j.steps.gliders, g)
	return g
}

func (g *glider) step() error {
	j, p := g.jumper, g.point
	if g.version != j.state.Version && !g.refresh() {
		return nil
	}
	stats := g.kernel.Transition(p, g.warmup.Prepare(g.system, p, g.packing.active))
	if err := j.ctx.Err(); err != nil {
		return err
	}
	g.warmup.Learn(j.point.Position, p, g.packing.active, stats)
	g.packing.unpack(p.Position)
	copy(j.point.Position, g.packing.q)
	j.state.Adopt(j.point.Position)
	g.version, j.converted, j.scored = j.state.Version, j.state.Version, j.state.Version
	j.latest = after(j.latest, stats)
	return nil
}

// refresh packs and evaluates the point after other steps have changed the
// state. It reports false if there is nothing that can move.
func (g *glider) refresh() bool {
	j, p, packing := g.jumper, g.point, g.packing
	j.convert()
	copy(packing.q, j.point.Position)
	packing.active = packing.active[:0]
	for i, smooth := range j.smooth {
		if smooth != 0 {
			packing.active = append(packing.active, i)
		}
	}
	if len(packing.active) == 0 {
		return false
	}
	p.Resize(len(packing.active))
	g.kernel.Resize(len(packing.active))
	for k, i := range packing.active {
		p.Position[k] = packing.q[i]
	}
	g.system.Evaluate(p)
	return !notFinite(p.LogProb) && !slices.ContainsFunc(p.Gradient, notFinite)
}

// A packing is the density of the active entries of an unconstrained vector.
type packing struct {
	whole   target.Evaluator
	active  []int
	q, grad []float64
}

func (p *packing) unpack(packed []float64) {
	for k, i := range p.active {
		p.q[i] = packed[k]
	}
}

func (p *packing) LogProbGrad(q, grad []float64) float64 {
	p.unpack(q)
	logProb := p.whole.LogProbGrad(p.q, p.grad)
	for k, i := range p.active {
		grad[k] = p.grad[i]
	}
	return logProb
}

func (p *packing) Grad(q, grad []float64) { p.LogProbGrad(q, grad) }

func (p *packing) LogProb(q []float64) float64 {
	p.unpack(q)
	return p.whole.LogProb(p.q)
}
