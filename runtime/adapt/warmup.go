package adapt

import (
	"errors"
	"math"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// ErrStuck means that no step, however small, is accepted. Another start may do better.
var ErrStuck = errors.New("the chain cannot move")

// A Warmup tunes a system, one iteration at a time.
type Warmup struct {
	config Config
	system *dynamics.System
	window window
	t      int
	step   float64
}

// FirstCentring returns the coordinates in which a chain starts.
func FirstCentring(dim int, tunable []target.Span) *target.Centring { return nil }

// New starts a warm-up at the evaluated point p.
func New(system *dynamics.System, p *dynamics.Point, config Config, stepSize float64) *Warmup {
	if config.Length == 0 {
		config.Length = 400
	}
	return &Warmup{config: config, system: system, step: 0.1}
}

// Done reports whether the warm-up is over.
func (w *Warmup) Done() bool { return w.t >= w.config.Length }

// Pace is how to make the next transition.
func (w *Warmup) Pace() dynamics.Pace { return dynamics.Pace{StepSize: w.step} }

// Learn takes in a transition that ended at p.
func (w *Warmup) Learn(p *dynamics.Point, stats dynamics.Stats) error {
	w.t++
	w.step *= math.Exp((stats.AcceptStat - w.config.TargetAccept) * min(1, 30/float64(w.t)))
	w.window.add(p)
	if w.t%10 == 0 && w.t < w.config.Length*85/100 {
		w.window.keepLatest(max(10, w.t/2))
		_, vx := moments(w.window.positions)
		_, vg := moments(w.window.gradients)
		for i := range vx {
			if vx[i] = math.Sqrt(math.Sqrt(vx[i] / vg[i])); !finite(vx[i]) || vx[i] == 0 {
				vx[i] = w.system.Metric().Scale[i]
			}
		}
		w.system.SetMetric(dynamics.Metric{Scale: vx})
	}
	return nil
}
