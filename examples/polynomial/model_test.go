package polynomial_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mcgen-dev/mcgen/examples/internal/judge"
	"github.com/mcgen-dev/mcgen/examples/polynomial"
	"github.com/mcgen-dev/mcgen/runtime/dist"
	"github.com/mcgen-dev/mcgen/runtime/imh"
	"github.com/mcgen-dev/mcgen/runtime/schedule"
)

type oracle struct {
	data polynomial.PolynomialData
	Data struct {
		XNew []float64 `json:"x_new"`
	}
	Expected struct {
		PDegree []float64 `json:"p_degree"`
		FMean   []float64 `json:"f_mean"`
	}
}

func load(t *testing.T) (o oracle) {
	judge.Oracle(t, "polynomial", &o, &struct{ Data *polynomial.PolynomialData }{&o.data})
	return o
}

func curve(b []float64, x float64) (y float64) {
	for j, coefficient := range b {
		y += coefficient * math.Pow(x, float64(j))
	}
	return y
}

// check is given a way to make a series out of a function of the coefficients.
func (o oracle) check(t *testing.T, of func(func(b []float64) float64) judge.Series) {
	of(func(b []float64) float64 { return float64(len(b) - 1) }).Probabilities(t, "degree", o.Expected.PDegree, nil)
	for i, x := range o.Data.XNew {
		of(func(b []float64) float64 { return curve(b, x) }).Mean(t, fmt.Sprintf("f(%v)", x), o.Expected.FMean[i], 0.1)
	}
}

var proposal = dist.Normal{Mu: 0, Sigma: 0.7}

// birthDeath draws a direction, and for a birth a coefficient.
var birthDeath = imh.Move{
	Name: "in Go",
	Propose: func(_ *imh.Trace, random *rand.Rand) (imh.Aux, float64) {
		if random.IntN(2) == 0 {
			return imh.Aux{}, -math.Ln2
		}
		u := proposal.Rand(random)
		return imh.Aux{Reals: []float64{u}}, proposal.LogProb(u) - math.Ln2
	},
	LogQ: func(_ *imh.Trace, u imh.Aux) float64 {
		if len(u.Reals) == 0 {
			return -math.Ln2
		}
		return proposal.LogProb(u.Reals[0]) - math.Ln2
	},
	Involution: func(t *imh.Trace, u imh.Aux) imh.Jump {
		degree := t.Int("degree")
		if len(u.Reals) == 1 {
			return imh.Jump{Choices: map[string]float64{"degree": float64(degree + 1), imh.At("b", degree+1): u.Reals[0]}}
		}
		last := imh.At("b", degree)
		return imh.Jump{
			Choices: map[string]float64{"degree": float64(degree - 1)}, Removed: []string{last}, Aux: imh.Aux{Reals: []float64{t.Real(last)}},
		}
	},
}

func TestExactPosterior(t *testing.T) {
	o := load(t)
	model := judge.Must(polynomial.NewPolynomial(o.data))
	for name, steps := range map[string]schedule.Schedule{
		"no move":       judge.Must(schedule.Parse("sites, nuts")),
		"its move":      judge.Must(schedule.Parse("5*birth_death, nuts")),
		"a move in Go":  schedule.Sequence(schedule.Repeat(5, schedule.Go(birthDeath)), schedule.NUTS()),
		"mixed and HMC": judge.Must(schedule.Parse("5*mix(2: birth_death, 1: sites(degree), 1: sites(b)), hmc")),
	} {
		t.Run(name, func(t *testing.T) {
			fit := judge.FitBy(t, model, steps, 3000)
			o.check(t, func(f func([]float64) float64) judge.Series {
				return judge.Of(fit, func(d polynomial.PolynomialDraw) float64 { return f(d.B) })
			})
		})
	}
}

func TestExactPosteriorInPlainGo(t *testing.T) {
	o := load(t)
	program := func(r *imh.Run) {
		b := make([]float64, 1+r.Int("degree", dist.Categorical{P: o.data.DegreePrior}))
		for j := range b {
			b[j] = r.Real(imh.At("b", j), dist.Normal{Mu: 0, Sigma: 1})
		}
		for i, x := range o.data.X {
			r.Observe("y", dist.Normal{Mu: curve(b, x), Sigma: o.data.Sigma}, o.data.Y[i])
		}
	}
	moves := []imh.Move{birthDeath, birthDeath, birthDeath}
	chain := judge.Must(imh.Sample(t.Context(), program, imh.Options{Seed: 1, Draws: 25000, Thin: judge.Thin(), Moves: moves}))
	o.check(t, func(f func([]float64) float64) judge.Series {
		return judge.OfTraces(chain, func(t *imh.Trace) float64 { return f(t.Vector("b")) })
	})
}

func TestMoveReturnsThePrior(t *testing.T) {
	prior := []float64{0.1, 0.4, 0.2, 0.3}
	model := judge.Must(polynomial.NewPolynomial(polynomial.PolynomialData{DegreePrior: prior, Sigma: 1, X: []float64{}, Y: []float64{}}))
	fit := judge.Fit(t, model, "5*birth_death, nuts", 2000)
	judge.Of(fit, func(d polynomial.PolynomialDraw) float64 { return float64(d.Degree) }).Probabilities(t, "degree", prior, nil)
	judge.Of(fit, func(d polynomial.PolynomialDraw) float64 { return d.B[d.Degree] * d.B[d.Degree] }).Mean(t, "last squared", 1, 0.05)
}
