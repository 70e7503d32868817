package imh_test

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/dist"
	"github.com/mcgen-dev/mcgen/runtime/imh"
	"github.com/mcgen-dev/mcgen/runtime/internal/testmodel"
	"github.com/mcgen-dev/mcgen/runtime/special"
)

var sizes = []float64{0, 1.0 / 3, 1.0 / 3, 2.0 / 9, 1.0 / 9}

// pieces has k Exponential(1) values, and no data.
func pieces(r *imh.Run) {
	for i := range r.Int("k", dist.Categorical{P: sizes}) {
		r.Real(imh.At("x", i), dist.Exponential{Rate: 1})
	}
}

// split cuts the last value in two by a uniform share, or joins the last two. The result goes through alter.
func split(alter func(j *imh.Jump, splitting bool)) imh.Move {
	return imh.Move{
		Name: "split",
		Propose: func(_ *imh.Trace, random *rand.Rand) (u imh.Aux, _ float64) {
			if random.IntN(2) == 0 {
				u.Reals = []float64{random.Float64()}
			}
			return u, -math.Ln2
		},
		LogQ: func(*imh.Trace, imh.Aux) float64 { return -math.Ln2 },
		Involution: func(t *imh.Trace, u imh.Aux) (j imh.Jump) {
			x, k := t.Vector("x"), t.Int("k")
			switch {
			case len(u.Reals) > 0:
				j.Choices = map[string]float64{"k": float64(k + 1), imh.At("x", k-1): x[k-1] * u.Reals[0], imh.At("x", k): x[k-1] * (1 - u.Reals[0])}
				j.LogJacobian = math.Log(x[k-1])
			case k == 1:
				return imh.Jump{Reject: true}
			default:
				sum := x[k-2] + x[k-1]
				j.Choices, j.Removed = map[string]float64{"k": float64(k - 1), imh.At("x", k-2): sum}, []string{imh.At("x", k-1)}
				j.Aux.Reals, j.LogJacobian = []float64{x[k-2] / sum}, -math.Log(sum)
			}
			alter(&j, len(u.Reals) > 0)
			return j
		},
	}
}

func unaltered(*imh.Jump, bool) {}

// stretch multiplies the first value by e^u, and claims the given share of its log Jacobian.
func stretch(claimed float64) imh.Move {
	q := dist.Normal{Mu: 0, Sigma: 1}
	return imh.Move{
		Name: "stretch",
		Propose: func(_ *imh.Trace, random *rand.Rand) (imh.Aux, float64) {
			u := q.Rand(random)
			return imh.Aux{Reals: []float64{u}}, q.LogProb(u)
		},
		LogQ: func(_ *imh.Trace, u imh.Aux) float64 { return q.LogProb(u.Reals[0]) },
		Involution: func(t *imh.Trace, u imh.Aux) imh.Jump {
			return imh.Jump{
				Choices: map[string]float64{"x[0]": t.Real("x[0]") * math.Exp(u.Reals[0])},
				Aux:     imh.Aux{Reals: []float64{-u.Reals[0]}}, LogJacobian: claimed * u.Reals[0],
			}
		},
	}
}

// walk makes the moves in turn, and returns the trace after each round.
func walk(rounds int, moves ...imh.Move) (traces []*imh.Trace, err error) {
	random := rand.New(rand.NewPCG(1, 2))
	t, err := imh.Program(pieces).Start(random, nil)
	for ; rounds > 0 && err == nil; rounds-- {
		for i := 0; i < len(moves) && err == nil; i++ {
			t, _, _, err = imh.Step(t, moves[i], random)
		}
		traces = append(traces, t)
	}
	return traces, err
}

// Every step is checked, so this also shows that the checks raise no false alarm.
func TestMovesKeepThePrior(t *testing.T) {
	for name, moves := range map[string][]imh.Move{
		"split and stretch": {split(unaltered), split(unaltered), stretch(1)},
		"single sites":      {imh.SingleSite(), imh.SingleSite(), imh.SingleSite()},
	} {
		t.Run(name, func(t *testing.T) {
			traces, err := walk(40_000, moves...)
			if err != nil {
				t.Fatal(err)
			}
			of := func(f func(*imh.Trace) float64) [][]float64 {
				values := make([]float64, len(traces))
				for i, trace := range traces {
					values[i] = f(trace)
				}
				return [][]float64{values}
			}
			for k := 1; k < len(sizes); k++ {
				testmodel.CheckMean(t, imh.At("P", k), of(func(t *imh.Trace) float64 { return special.Bool(t.Int("k") == k) }), sizes[k], 0.01)
			}
			testmodel.CheckMean(t, "the first value", of(func(t *imh.Trace) float64 { return t.Real("x[0]") }), 1, 0.03)
		})
	}
}

func TestStepGivesItsRatioAndLeavesTheOldTrace(t *testing.T) {
	choices := map[string]float64{"k": 2, "x[0]": 0.5, "x[1]": 0.2}
	old, err := imh.Program(pieces).Replay(choices)
	if err != nil || math.Abs(old.LogDensity()-(math.Log(1.0/3)-0.7)) > 1e-12 {
		t.Fatal(old, err)
	}
	move, random, outcomes := split(unaltered), rand.New(rand.NewPCG(1, 2)), map[bool]int{}
	move.Propose = func(*imh.Trace, *rand.Rand) (imh.Aux, float64) { return imh.Aux{Reals: []float64{0.25}}, -math.Ln2 }
	for range 100 {
		next, accepted, logRatio, err := imh.Step(old, move, random)
		outcomes[accepted]++
		if want := math.Log(2.0 / 3 * 0.2); err != nil || math.Abs(logRatio-want) > 1e-12 {
			t.Fatalf("the log ratio is %v, want %v; the error is %v", logRatio, want, err)
		}
		if accepted != (next != old) || accepted && math.Abs(next.Real("x[2]")-0.15) > 1e-12 || !maps.Equal(maps.Collect(old.All()), choices) {
			t.Fatalf("accepted is %v; the old trace is %v, and the new %v", accepted, maps.Collect(old.All()), maps.Collect(next.All()))
		}
	}
	if len(outcomes) != 2 {
		t.Errorf("the outcomes were %v", outcomes)
	}
}

func TestMistakesAreCaught(t *testing.T) {
	inMerge := func(alter func(*imh.Jump)) imh.Move {
		return split(func(j *imh.Jump, splitting bool) {
			if !splitting {
				alter(j)
			}
		})
	}
	rewritten := func(involution func(x, u float64) imh.Jump) imh.Move {
		m := stretch(1)
		m.Involution = func(t *imh.Trace, u imh.Aux) imh.Jump { return involution(t.Real("x[0]"), u.Reals[0]) }
		m.LogQ = func(_ *imh.Trace, u imh.Aux) float64 { return dist.Normal{Mu: 0, Sigma: 1}.LogProb(u.Reals[0]) }
		return m
	}
	otherQ := stretch(1)
	otherQ.LogQ = func(*imh.Trace, imh.Aux) float64 { return 0 }
	for want, move := range map[string]imh.Move{
		"claims the log Jacobian":       stretch(0.9),
		"and a LogQ that gives it 0":    otherQ,
		"disagree on whether x[":        inMerge(func(j *imh.Jump) { j.Removed = nil }),
		"does not undo itself: u.Reals": inMerge(func(j *imh.Jump) { j.Aux.Reals[0] *= 0.99; j.LogJacobian = -99 }),
		"does not undo itself: k was":   inMerge(func(j *imh.Jump) { j.Choices["k"]++; j.Removed = nil; j.Reject = false; j.Aux.Reals = nil }),
		"which did not exist before":    split(func(j *imh.Jump, _ bool) { j.Removed = append(j.Removed, "y") }),
		"singular Jacobian": rewritten(func(x, u float64) imh.Jump {
			return imh.Jump{Choices: map[string]float64{"x[0]": x * math.Exp(u)}, Aux: imh.Aux{Reals: []float64{1}}}
		}),
		"not square: it turns the real values [x[0] u.Reals[0]] into [x[0] Aux.Reals[0] Aux.Reals[1]]": rewritten(func(x, u float64) imh.Jump {
			return imh.Jump{Choices: map[string]float64{"x[0]": x * math.Exp(u)}, Aux: imh.Aux{Reals: []float64{-u, x}}}
		}),
	} {
		_, err := walk(100, move)
		if fault, ok := errors.AsType[*imh.MoveError](err); !ok || !strings.Contains(fault.Finding, want) || !strings.HasPrefix(fault.Source, "step_test.go:") {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
}

func TestFaultyPrograms(t *testing.T) {
	normal := dist.Normal{Mu: 0, Sigma: 1}
	for want, program := range map[string]imh.Program{
		"chooses x twice":          func(r *imh.Run) { r.Real("x", normal); r.Real("x", normal) },
		"chooses n as an integer":  func(r *imh.Run) { r.Int("n", normal) },
		"y has log density -Inf":   func(r *imh.Run) { r.Observe("y", dist.Exponential{Rate: 1}, -1) },
		"makes no choice":          func(*imh.Run) {},
		"the model panicked: oops": func(*imh.Run) { panic("oops") },
	} {
		if _, err := imh.Sample(t.Context(), program, imh.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
	if _, err := imh.Program(pieces).Replay(map[string]float64{"k": 1}); err == nil || !strings.Contains(err.Error(), "x[0], which has no value") {
		t.Errorf("a replay without x[0] gives %v", err)
	}
}

func TestFDLogJacobian(t *testing.T) {
	polar := func(v []float64) []float64 { return []float64{v[0] * math.Cos(v[1]), v[0] * math.Sin(v[1])} }
	if got := imh.FDLogJacobian(polar, []float64{3, 0.4}, 0); math.Abs(got-math.Log(3)) > 1e-8 {
		t.Errorf("polar coordinates have the log Jacobian %v", got)
	}
	cube := func(v []float64) []float64 { return []float64{v[0] * v[0] * v[0]} }
	if got := imh.FDLogJacobian(cube, []float64{1}, 0.5); math.Abs(got-math.Log(3.25)) > 1e-12 {
		t.Errorf("a step of 0.5 gives %v", got)
	}
	twice := func(v []float64) []float64 { return []float64{v[0], v[0]} }
	if singular, oblong := imh.FDLogJacobian(twice, []float64{1, 2}, 0), imh.FDLogJacobian(twice, []float64{1}, 0); !math.IsInf(singular, -1) || !math.IsNaN(oblong) {
		t.Errorf("a singular map gives %v, and one that is not square %v", singular, oblong)
	}
}
