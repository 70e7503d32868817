package nuts

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
)

const (
	// treeShare of the transitions build a tree all the same, for the tails that warm-up did not see.
	treeShare = 1.0 / 8
	// A turn's angle is drawn within this share of the one asked for.
	turnSpread = 0.15
)

// mayTurn reports whether a turn is asked for, and takes no more steps than a tree may.
func (k *Kernel) mayTurn(pace dynamics.Pace) bool {
	return pace.Turn > 0 && pace.Turn*(1+turnSpread) < dynamics.Angle(pace.StepSize)*float64(int(1)<<k.maxDepth-1)
}

// turn proposes the end of a trajectory of known length from k.ends[0]. On a normal a
// quarter of an orbit gives an independent draw, where a tree must run on to half of one.
func (k *Kernel) turn(p *dynamics.Point, pace dynamics.Pace) (stats dynamics.Stats) {
	random := k.system.Rand
	angle := pace.Turn * (1 + turnSpread*(2*random.Float64()-1))
	steps := math.Ceil(angle / dynamics.Angle(pace.StepSize))
	step := dynamics.StepFor(angle / steps)
	from, to := k.ends[0], k.ends[1]
	for range int(steps) {
		if !k.advance(to, from, step) {
			return stats
		}
		from, to = to, from
	}
	stats.AcceptStat = dynamics.AcceptProbability(k.startEnergy - from.Energy)
	if stats.Moved = random.Float64() < stats.AcceptStat; stats.Moved {
		p.MoveTo(from)
	}
	return stats
}
