// Package nuts is the multinomial No-U-Turn sampler (Hoffman and Gelman 2014;
// Betancourt 2017). A step that the integrator gets badly wrong is retaken in
// smaller ones, as in WALNUTS (Bou-Rabee, Carpenter, Kleppe and Liu 2025).
// Where warm-up has found the posterior nearly normal, most trajectories need no tree.
package nuts

import (
	"math"
	"math/bits"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/special"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// A Kernel makes NUTS transitions without allocating.
//
// Subtrees are built leaf by leaf, without recursion. An even leaf n begins a
// block of 2^k leaves, where k counts the trailing zeros of n, and an odd one
// ends such a block, k counting its trailing ones. Each is written straight to
// firsts[k] or lasts[k], where it lasts as long as a U-turn test can need it.
type Kernel struct {
	system   *dynamics.System
	maxDepth int

	firsts, lasts []*dynamics.Point
	ends          [2]*dynamics.Point // of the whole tree: backward, forward
	candidate     *dynamics.Point    // of the subtree being built
	retraced      *dynamics.Point    // scratch for the reversibility check
	gap           []float64

	trajectory
}

// A trajectory is what a transition has accumulated so far.
type trajectory struct {
	startEnergy float64
	baseEnergy  float64 // a point's weight is exp(baseEnergy − energy)
	treeWeight  float64
	acceptSum   float64
	leaves      int
	rotates     bool
	mayRefine   bool
	refined     bool
	divergent   bool
}

// New returns a kernel whose trees double at most maxDepth times.
func New(system *dynamics.System, maxDepth int) *Kernel {
	point := func() *dynamics.Point { return dynamics.NewPoint(system.Dim()) }
	k := &Kernel{
		system: system, maxDepth: maxDepth,
		ends: [2]*dynamics.Point{point(), point()}, candidate: point(), retraced: point(),
		gap: vec.Make(system.Dim()),
	}
	for range maxDepth {
		k.firsts, k.lasts = append(k.firsts, point()), append(k.lasts, point())
	}
	return k
}

// Transition implements dynamics.Kernel.
func (k *Kernel) Transition(p *dynamics.Point, pace dynamics.Pace) dynamics.Stats {
	system, start := k.system, k.ends[0]
	evaluations := system.Evaluations
	start.MoveTo(p)
	system.Launch(start)
	p.Energy = start.Energy
	k.trajectory = trajectory{
		startEnergy: start.Energy, baseEnergy: start.Energy, treeWeight: 1, mayRefine: pace.RoughDepth == 0, rotates: pace.Whitened,
	}

	var stats dynamics.Stats
	if k.mayTurn(pace) && system.Rand.Float64() >= treeShare {
		stats = k.turn(p, pace)
	} else {
		stats = k.growTree(p, pace)
	}
	stats.StepSize, stats.Steps = pace.StepSize, int(system.Evaluations-evaluations)
	stats.LogProb, stats.Energy = p.LogProb, p.Energy
	stats.Divergent, stats.Refined = k.divergent, k.refined
	return stats
}

// growTree doubles a trajectory from k.ends[0] until it turns back, and moves p to one of its points.
func (k *Kernel) growTree(p *dynamics.Point, pace dynamics.Pace) (stats dynamics.Stats) {
	system, start, maxDepth := k.system, k.ends[0], k.maxDepth
	if pace.RoughDepth > 0 {
		maxDepth = min(maxDepth, pace.RoughDepth)
	}
	step, directions := system.Jitter(pace.StepSize), system.Rand.Uint64()
	for depth := 0; ; depth++ {
		if depth == maxDepth {
			stats.Saturated = true
			break
		}
		side := directions >> depth & 1
		near, far := k.ends[side], k.ends[1-side]
		if depth == 0 {
			near, far = start, start
		}
		direction := float64(2*int(side) - 1)
		weight, ok := k.buildSubtree(near, depth, direction*step)
		if !ok {
			break
		}
		// Favouring the new half over the old carries the chain further.
		if weight >= k.treeWeight || system.Rand.Float64()*k.treeWeight < weight {
			p.MoveTo(k.candidate)
			stats.Moved = true
		}
		k.treeWeight += weight
		stats.TreeDepth++

		first, last := k.firsts[depth], k.slot(1<<depth-1, depth)
		if k.joinTurned(far, near, first, *last, direction) {
			break
		}
		if depth == 0 && side == 0 {
			k.ends[0], k.ends[1] = k.ends[1], k.ends[0]
		}
		k.ends[side], *last = *last, k.ends[side]
	}
	stats.AcceptStat = k.acceptSum / float64(k.leaves)
	return stats
}

// slot is where leaf n of a subtree of the given depth is kept.
func (k *Kernel) slot(n uint, depth int) **dynamics.Point {
	if n&1 == 0 {
		return &k.firsts[bits.TrailingZeros(n|1<<depth)]
	}
	return &k.lasts[bits.TrailingZeros(n+1)]
}

// buildSubtree takes 2^depth steps onward from a point and draws k.candidate
// among them by weight. It returns their total weight, and whether they may join the tree.
func (k *Kernel) buildSubtree(from *dynamics.Point, depth int, step float64) (total float64, ok bool) {
	direction := math.Copysign(1, step)
	for n := range uint(1) << depth {
		leaf := *k.slot(n, depth)
		if !k.advance(leaf, from, step) {
			return 0, false
		}
		weight, rescale := k.weigh(leaf)
		total = total*rescale + weight
		if n == 0 || k.system.Rand.Float64()*total < weight {
			k.candidate.MoveTo(leaf)
		}
		for half := uint(1); n&half != 0; half *= 2 {
			middle := n - half
			if k.joinTurned(*k.slot(middle+1-half, depth), *k.slot(middle, depth), *k.slot(middle+1, depth), leaf, direction) {
				return 0, false
			}
		}
		from = leaf
	}
	return total, true
}

// weigh returns a leaf's weight, and the factor by which earlier weights shrank
// to keep it from overflowing. Plain weights cost one exponential a leaf; logs cost three.
func (k *Kernel) weigh(leaf *dynamics.Point) (weight, rescale float64) {
	const largestLogWeight = 300
	logWeight := k.baseEnergy - leaf.Energy
	weight, rescale = 1, 1
	if logWeight > largestLogWeight {
		rescale = special.Exp(-logWeight)
		k.treeWeight *= rescale
		k.baseEnergy = leaf.Energy
	} else {
		weight = special.Exp(logWeight)
	}
	if k.baseEnergy == k.startEnergy {
		k.acceptSum += min(1, weight)
	} else {
		k.acceptSum += dynamics.AcceptProbability(k.startEnergy - leaf.Energy)
	}
	return weight, rescale
}

// joinTurned tests the stretch a…b followed by c…d. Testing each half with its
// neighbouring point too catches a turn that falls between the halves.
func (k *Kernel) joinTurned(a, b, c, d *dynamics.Point, direction float64) bool {
	if dynamics.Turned(a, d, direction, k.gap) {
		return true
	}
	return a != b && (dynamics.Turned(a, c, direction, k.gap) || dynamics.Turned(b, d, direction, k.gap))
}
