package mcmc

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/adapt"
	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

const (
	pilotLength = 27 // iterations, enough to come down in some mode
	fewRivals   = 2  // enough if the first pilot looks normal and they all join it
	mostRivals  = 12
	rivalBudget = 6 * pilotLength // iterations, for all the rivals of a chain
)

// chooseStart returns the warm-up of the best pilot. Their trajectories are short, so no state is saved among them.
func (r *runner) chooseStart() (*adapt.Warmup, error) {
	if err := r.start(r.attempt == 0); err != nil {
		return nil, err
	}
	best, err := r.runPilot(func() bool { return false })
	if err == nil && r.wantsRivals() {
		best, err = r.compete(best)
	}
	if err != nil {
		return nil, err
	}
	return best.warmup, nil
}

// A pilot is the beginning of a warm-up, from which it can be taken up again.
type pilot struct {
	warmup *adapt.Warmup
	tuning adapt.Tuning
	point  *dynamics.Point
}

// logMass is Laplace's estimate, up to a constant, for the mode that the pilot is
// in. Unlike the density alone, it does not favour the neck of a funnel.
func (p pilot) logMass() float64 { return p.point.LogProb + p.tuning.Metric.LogVolume() }

// runPilot warms up from the chain's point for pilotLength iterations, or until there is no need to.
func (r *runner) runPilot(needless func() bool) (pilot, error) {
	warmup := adapt.New(r.system, r.point, r.warmupConfig())
	err := r.ctx.Err()
	for err == nil && !warmup.Done() && warmup.Iterations() < pilotLength && !needless() {
		err = r.advance(warmup)
	}
	p := pilot{warmup: warmup, tuning: warmup.Tuning(), point: dynamics.NewPoint(r.model.Dim())}
	p.point.MoveTo(r.point)
	return p, err
}

// wantsRivals is true unless the user has said where to start, or asked for a short warm-up.
func (r *runner) wantsRivals() bool {
	o := r.options
	return !samplers[o.Sampler].noGradient && o.Tuning == nil && len(o.Init) == 0 &&
		(o.Warmup == 0 || o.Warmup > rivalBudget)
}

// compete runs pilots from other starts, and leaves the chain at the end of the
// winner. A rival wins only by a wide margin: chains should escape modes of no
// weight, but still scatter over modes that matter, for R-hat to see.
func (r *runner) compete(best pilot) (pilot, error) {
	margin, gap := 10+float64(r.model.Dim())/2, make([]float64, r.model.Dim())
	wanted := mostRivals
	if best.warmup.LooksNormal() {
		wanted = fewRivals
	}
	for rivals, spent := 0, 0; rivals < wanted && spent < rivalBudget && r.start(false) == nil; rivals++ {
		rival, err := r.runPilot(func() bool { return r.hasJoined(best, gap) })
		spent += rival.warmup.Iterations()
		if err != nil || rival.warmup.Iterations() < pilotLength {
			continue
		}
		if wanted = mostRivals; rival.logMass() > best.logMass()+margin {
			best = rival
		}
	}
	r.system.Centring = best.tuning.Centring
	r.system.SetMetric(best.tuning.Metric)
	r.point.MoveTo(best.point)
	return best, r.ctx.Err()
}

// hasJoined reports whether the chain is about as near the pilot's end as another draw from
// its mode would be: their squared distance is then 2χ², and their log densities differ by about √dim.
func (r *runner) hasJoined(other pilot, gap []float64) bool {
	f, dim := r.frame, float64(len(gap))
	logProb := r.point.LogProb - f.toOwn(f.own, r.system.Centring, r.point.Position)
	f.fromOwn(gap, other.tuning.Centring, f.own)
	if other.tuning.Centring != nil {
		logProb += f.logJacobian(other.tuning.Centring)
	}
	vec.Sub(gap, gap, other.point.Position)
	return math.Abs(logProb-other.point.LogProb) < 3+2*math.Sqrt(dim) && other.tuning.Metric.SquaredLength(gap) < 10+4*dim
}
