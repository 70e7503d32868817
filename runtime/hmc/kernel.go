package hmc

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
)

// A Kernel makes HMC transitions of jittered length, without allocating. It is
// what mcmc.Sample adapts and runs.
type Kernel struct {
	system   *dynamics.System
	steps    int
	proposal *dynamics.Point
}

// NewKernel returns a kernel whose trajectories take the given number of steps on average.
func NewKernel(system *dynamics.System, steps int) *Kernel {
	return &Kernel{system: system, steps: steps, proposal: dynamics.NewPoint(system.Dim())}
}

// Transition implements dynamics.Kernel. The number of steps is uniform within
// half of its mean either way: a fixed length can bring a chain back to its start.
func (k *Kernel) Transition(p *dynamics.Point, pace dynamics.Pace) dynamics.Stats {
	spread := k.steps / 2
	steps := k.steps - spread + k.system.Rand.IntN(2*spread+1)
	stats := k.travel(p, k.system.Jitter(pace.StepSize), steps)
	stats.StepSize = pace.StepSize
	return stats
}

// travel proposes the end of one trajectory from p, and moves p there if it is accepted.
func (k *Kernel) travel(p *dynamics.Point, stepSize float64, steps int) dynamics.Stats {
	var stats dynamics.Stats
	k.system.Launch(p)
	// Only leaving the support ends a trajectory early, since its reverse would leave too.
	for from := p; stats.Steps < steps && !math.IsInf(from.Energy, 1); from = k.proposal {
		k.system.Leapfrog(k.proposal, from, stepSize)
		stats.Steps++
	}
	rise := k.proposal.Energy - p.Energy
	stats.Divergent = stats.Steps == 0 || !(rise <= dynamics.DivergentError)
	if !stats.Divergent {
		stats.AcceptStat = dynamics.AcceptProbability(-rise)
	}
	if k.system.Rand.Float64() < stats.AcceptStat {
		p.MoveTo(k.proposal)
		stats.Moved = true
	}
	stats.LogProb, stats.Energy = p.LogProb, p.Energy
	return stats
}

// Resize implements dynamics.Resizer.
func (k *Kernel) Resize(dim int) { k.proposal.Resize(dim) }
