package selection_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mcgen-dev/mcgen/examples/internal/judge"
	"github.com/mcgen-dev/mcgen/examples/selection"
	"github.com/mcgen-dev/mcgen/runtime/dist"
	"github.com/mcgen-dev/mcgen/runtime/imh"
	"github.com/mcgen-dev/mcgen/runtime/schedule"
	"github.com/mcgen-dev/mcgen/runtime/special"
)

type oracle struct {
	Data     selection.SelectionData
	Expected struct {
		PInclusion []float64 `json:"p_inclusion"`
		PSize      []float64 `json:"p_size"`
		GivenOn    []float64 `json:"coef_mean_given_on"`
	}
}

func load(t *testing.T) (o oracle) {
	judge.Oracle(t, "spike_slab", &o)
	return o
}

// check is given a way to make a series out of a function of the coefficients, which are NaN where absent.
func (o oracle) check(t *testing.T, of func(func(b []float64) float64) judge.Series) {
	on := func(b float64) float64 { return special.Bool(!math.IsNaN(b)) }
	for j, p := range o.Expected.PInclusion {
		of(func(b []float64) float64 { return on(b[j]) }).Probabilities(t, imh.At("included", j), []float64{0, p}, nil)
		of(func(b []float64) float64 { return b[j] }).Mean(t, fmt.Sprintf("b[%d] if included", j), o.Expected.GivenOn[j], 0.03)
	}
	of(func(b []float64) (size float64) {
		for _, coefficient := range b {
			size += on(coefficient)
		}
		return size
	}).Probabilities(t, "size", o.Expected.PSize, nil)
}

func addDrop(predictors int) imh.Move {
	proposal := dist.Normal{Mu: 0, Sigma: 0.6}
	logQ := func(_ *imh.Trace, u imh.Aux) (logQ float64) {
		for _, b := range u.Reals {
			logQ += proposal.LogProb(b)
		}
		return logQ - math.Log(float64(predictors))
	}
	return imh.Move{
		Name: "in Go", LogQ: logQ,
		Propose: func(t *imh.Trace, random *rand.Rand) (imh.Aux, float64) {
			u := imh.Aux{Ints: []int{random.IntN(predictors)}}
			if !t.Has(imh.At("b", u.Ints[0])) {
				u.Reals = []float64{proposal.Rand(random)}
			}
			return u, logQ(t, u)
		},
		Involution: func(t *imh.Trace, u imh.Aux) imh.Jump {
			included, b := imh.At("included", u.Ints[0]), imh.At("b", u.Ints[0])
			if t.Int(included) == 0 {
				return imh.Jump{Choices: map[string]float64{included: 1, b: u.Reals[0]}, Aux: imh.Aux{Ints: u.Ints}}
			}
			return imh.Jump{Choices: map[string]float64{included: 0}, Removed: []string{b}, Aux: imh.Aux{Ints: u.Ints, Reals: []float64{t.Real(b)}}}
		},
	}
}

func TestExactPosterior(t *testing.T) {
	o := load(t)
	model := judge.Must(selection.NewSelection(o.Data))
	for name, steps := range map[string]schedule.Schedule{
		"no move":      judge.Must(schedule.Parse("2*sites, nuts")),
		"its move":     judge.Must(schedule.Parse("15*add_drop, nuts")),
		"a move in Go": schedule.Sequence(schedule.Repeat(15, schedule.Go(addDrop(len(o.Data.SlabSd)))), schedule.NUTS()),
	} {
		t.Run(name, func(t *testing.T) {
			fit := judge.FitBy(t, model, steps, 4000)
			o.check(t, func(f func([]float64) float64) judge.Series {
				return judge.Of(fit, func(d selection.SelectionDraw) float64 { return f(d.B) })
			})
		})
	}
}

func TestExactPosteriorInPlainGo(t *testing.T) {
	o := load(t)
	data, predictors := o.Data, len(o.Data.SlabSd)
	var included, addresses []string
	for j := range predictors {
		included, addresses = append(included, imh.At("included", j)), append(addresses, imh.At("b", j))
	}
	program := func(r *imh.Run) {
		fitted := make([]float64, len(data.Y))
		for j := range predictors {
			if r.Int(included[j], dist.Bernoulli{P: data.POn}) == 1 {
				b := r.Real(addresses[j], dist.Normal{Mu: data.SlabMean[j], Sigma: data.SlabSd[j]})
				for i, row := range data.X {
					fitted[i] += row[j] * b
				}
			}
		}
		for i, y := range data.Y {
			r.Observe("y", dist.Normal{Mu: fitted[i], Sigma: data.Sigma}, y)
		}
	}
	move := addDrop(predictors)
	options := imh.Options{Seed: 1, Draws: 70000, Thin: min(judge.Thin(), 7), Moves: []imh.Move{move, move, move, move, move}}
	chain := judge.Must(imh.Sample(t.Context(), program, options))
	b := make([]float64, predictors)
	o.check(t, func(f func([]float64) float64) judge.Series {
		return judge.OfTraces(chain, func(t *imh.Trace) float64 {
			for j, address := range addresses {
				b[j] = t.Real(address)
			}
			return f(b)
		})
	})
}

func TestMoveReturnsThePrior(t *testing.T) {
	data := selection.SelectionData{POn: 0.3, Sigma: 1, SlabMean: []float64{0, 0.5, -1}, SlabSd: []float64{1, 0.5, 0.4}, X: [][]float64{}, Y: []float64{}}
	fit := judge.Fit(t, judge.Must(selection.NewSelection(data)), "9*add_drop, nuts", 2000)
	for j, mean := range data.SlabMean {
		judge.Of(fit, func(d selection.SelectionDraw) float64 { return float64(d.Included[j]) }).Probabilities(t, imh.At("included", j), []float64{0.7, 0.3}, nil)
		judge.Of(fit, func(d selection.SelectionDraw) float64 { return d.B[j] }).Mean(t, imh.At("b", j), mean, 0.03)
	}
}
