package changepoints_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mcgen-dev/mcgen/examples/changepoints"
	"github.com/mcgen-dev/mcgen/examples/internal/judge"
	"github.com/mcgen-dev/mcgen/runtime/dist"
)

// byHand is the yardstick for the generated move: Green's birth and death for this model
// alone, with sorted events recorded throughout. It rescores only the segments that
// change, keeps their counts and log heights, and changes nothing until it accepts.
type byHand struct {
	changepoints.ChangePointsData
	random   *rand.Rand
	segments []segment // and a last one that only marks the end
	constant []float64 // by k: the part of a birth's log ratio that depends on nothing else
}

type segment struct {
	start, height, logHeight float64
	before                   int // events before its start
}

func newByHand(data changepoints.ChangePointsData) *byHand {
	c := &byHand{ChangePointsData: data, random: rand.New(rand.NewPCG(1, 2))}
	c.segments = append(make([]segment, 0, data.KMax+2), segment{}, segment{start: data.L, before: len(data.T)})
	logGamma, _ := math.Lgamma(data.HeightShape)
	for k := range data.KMax {
		n := float64(k)
		prior := math.Log(data.KRate/(n+1)*(2*n+2)*(2*n+3)/(data.L*data.L)) + data.HeightShape*math.Log(data.HeightRate) - logGamma
		c.constant = append(c.constant, prior+math.Log(data.L/(n+1)))
	}
	c.refresh()
	return c
}

func (c *byHand) k() int { return len(c.segments) - 2 }

// refresh draws the heights from their conditional distributions.
func (c *byHand) refresh() {
	for j, next := range c.segments[1:] {
		s := &c.segments[j]
		s.height = dist.Gamma{Shape: c.HeightShape + float64(next.before-s.before), Rate: c.HeightRate + next.start - s.start}.Rand(c.random)
		s.logHeight = math.Log(s.height)
	}
}

// logBirth is the log ratio for cutting whole, one of k + 1 segments, into left and right.
func (c *byHand) logBirth(k int, whole, left, right, next *segment) float64 {
	score := func(s, next *segment) float64 {
		return (float64(next.before-s.before)+c.HeightShape-1)*s.logHeight - s.height*(next.start-s.start+c.HeightRate)
	}
	sum := left.height + right.height
	spacingAndJacobian := (right.start - left.start) * (next.start - right.start) / (next.start - left.start) * sum * sum
	return c.constant[k] + score(left, right) + score(right, next) - score(whole, next) + math.Log(spacingAndJacobian) - whole.logHeight
}

func (c *byHand) step() {
	k := c.k()
	if birth := c.random.Uint64()&1 == 0; birth && k < c.KMax {
		at, u, j := c.L*c.random.Float64(), c.random.Float64(), 0
		for c.segments[j+1].start <= at {
			j++
		}
		whole, next, ratio := &c.segments[j], &c.segments[j+1], (1-u)/u
		inside, _ := slices.BinarySearch(c.T[whole.before:next.before], at)
		logRatio := math.Log(ratio)
		logRight := whole.logHeight + logRatio*(at-whole.start)/(next.start-whole.start)
		right := segment{at, math.Exp(logRight), logRight, whole.before + inside}
		left := segment{whole.start, right.height / ratio, logRight - logRatio, whole.before}
		if c.random.ExpFloat64() > -c.logBirth(k, whole, &left, &right, next) {
			c.segments[j] = left
			c.segments = slices.Insert(c.segments, j+1, right)
		}
	} else if !birth && k > 0 {
		j := c.random.IntN(k)
		left, right, next := &c.segments[j], &c.segments[j+1], &c.segments[j+2]
		logHeight := right.logHeight + (left.logHeight-right.logHeight)*(right.start-left.start)/(next.start-left.start)
		whole := segment{left.start, math.Exp(logHeight), logHeight, left.before}
		if c.random.ExpFloat64() > c.logBirth(k-1, &whole, left, right, next) {
			c.segments[j] = whole
			c.segments = slices.Delete(c.segments, j+1, j+2)
		}
	}
}

func TestByHandMatchesCoal(t *testing.T) {
	o := coal(t)
	c, sizes := newByHand(o.data), make([]float64, 21000*judge.Thin())
	for i := range sizes {
		for range 50 {
			c.step()
		}
		c.refresh()
		sizes[i] = float64(c.k())
	}
	judge.Series{sizes[1000:]}.Probabilities(t, "k", o.Expected.PK, nil)
}
