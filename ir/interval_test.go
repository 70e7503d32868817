package ir

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// someInterval returns an interval, and a value that it allows: moderate, so that nothing overflows or rounds to an end.
func someInterval(r *rand.Rand) (Interval, float64) {
	ends := []float64{-inf, -2, -1, -0.5, 0, 0.5, 1, 2, inf}
	i := r.IntN(len(ends) - 1)
	a := Interval{Lo: ends[i], Hi: ends[max(1, i+r.IntN(len(ends)-i))]}
	a.Strict, a.Wild = a.Lo < a.Hi && r.IntN(2) == 0, r.IntN(6) == 0
	values := []float64{max(a.Lo, -3) + (min(a.Hi, 3)-max(a.Lo, -3))*(0.05+0.9*r.Float64())}
	for _, x := range ends {
		if (a.Lo < x && x < a.Hi || !a.Strict && (x == a.Lo || x == a.Hi)) && (a.Wild || !math.IsInf(x, 0)) {
			values = append(values, x)
		}
	}
	if a.Wild {
		values = append(values, math.NaN())
	}
	return a, values[r.IntN(len(values))]
}

func (a Interval) allows(x float64) bool {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return a.Wild && !(x < a.Lo || x > a.Hi)
	}
	return a.Lo <= x && x <= a.Hi && !(x == 0 && a.NonZero()) && !(a.Above(x) || a.Below(x))
}

func TestRangesEncloseValues(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, op := range slices.Sorted(maps.Keys(rules)) {
		for range 2000 {
			g, rule := NewGraph(), op.Rule()
			args, values, ranges := make([]*Node, rule.Arity), make([]float64, rule.Arity), make([]Interval, rule.Arity)
			for i := range args {
				ranges[i], values[i] = someInterval(r)
				args[i] = g.Read(&Input{Kind: Variable, Range: ranges[i]})
			}
			if bound, y := Apply(op, args...).Range, rule.Eval(values); !bound.allows(y) {
				t.Errorf("%s%v is %v, outside %+v, from %+v", op, values, y, bound, ranges)
				break
			}
		}
	}
}
