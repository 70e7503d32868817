package changepoints_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mcgen-dev/mcgen/examples/changepoints"
	"github.com/mcgen-dev/mcgen/examples/internal/judge"
	"github.com/mcgen-dev/mcgen/runtime/imh"
	"github.com/mcgen-dev/mcgen/runtime/schedule"
)

// inPlainGo is the model's move, for package imh. A birth draws two reals, and a death one integer.
func inPlainGo(span float64) imh.Move {
	logQ := func(t *imh.Trace, u imh.Aux) float64 {
		if len(u.Reals) > 0 {
			return -math.Log(2 * span)
		}
		return -math.Log(2 * float64(t.Int("k")))
	}
	return imh.Move{
		Name: "in Go", LogQ: logQ,
		Propose: func(t *imh.Trace, random *rand.Rand) (u imh.Aux, _ float64) {
			if random.IntN(2) == 0 {
				u.Reals = []float64{span * random.Float64(), random.Float64()}
			} else {
				u.Ints = []int{random.IntN(max(1, t.Int("k")))}
			}
			return u, logQ(t, u)
		},
		Involution: func(t *imh.Trace, u imh.Aux) (j imh.Jump) {
			s, h := t.Vector("s"), t.Vector("h")
			edges := slices.Concat([]float64{0}, s, []float64{span})
			var i int
			if len(u.Reals) > 0 {
				at, ratio := u.Reals[0], (1-u.Reals[1])/u.Reals[1]
				i, _ = slices.BinarySearch(s, at)
				right := h[i] * math.Pow(ratio, (at-edges[i])/(edges[i+1]-edges[i]))
				j.Aux.Ints, j.LogJacobian = []int{i}, 2*math.Log(right/ratio+right)-math.Log(h[i])
				s, h = slices.Insert(s, i, at), slices.Replace(h, i, i+1, right/ratio, right)
			} else {
				i = u.Ints[0]
				whole := h[i+1] * math.Pow(h[i]/h[i+1], (s[i]-edges[i])/(edges[i+2]-edges[i]))
				j.Aux.Reals, j.LogJacobian = []float64{s[i], h[i] / (h[i] + h[i+1])}, math.Log(whole)-2*math.Log(h[i]+h[i+1])
				j.Removed = []string{imh.At("s", len(s)-1), imh.At("h", len(h)-1)}
				s, h = slices.Delete(s, i, i+1), slices.Replace(h, i, i+2, whole)
			}
			j.Choices = map[string]float64{"k": float64(len(s))}
			for ; i < len(h); i++ {
				if j.Choices[imh.At("h", i)] = h[i]; i < len(s) {
					j.Choices[imh.At("s", i)] = s[i]
				}
			}
			return j
		},
	}
}

func TestCoalByAMoveInPlainGo(t *testing.T) {
	o := coal(t)
	steps := schedule.Sequence(schedule.Repeat(5, schedule.Go(inPlainGo(o.data.L))), schedule.Sites("s"), schedule.NUTS())
	fit := judge.FitBy(t, judge.Must(changepoints.NewChangePoints(o.data)), steps, 5000)
	judge.Of(fit, size).Probabilities(t, "k", o.Expected.PK, nil)
}
