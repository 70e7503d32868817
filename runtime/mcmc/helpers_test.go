package mcmc_test

import (
	"math"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

type model = mcmc.Model[[]float64]

var samplers = []mcmc.Sampler{mcmc.NUTS, mcmc.HMC, mcmc.Metropolis}

func sample(t *testing.T, m model, options mcmc.Options) *mcmc.Fit[[]float64] {
	t.Helper()
	fit, err := mcmc.Sample(t.Context(), m, options)
	if err != nil {
		t.Fatal(err)
	}
	return fit
}

func sampleHealthy(t *testing.T, m model, options mcmc.Options) *mcmc.Fit[[]float64] {
	t.Helper()
	fit := sample(t, m, options)
	if err := fit.Check(); err != nil {
		t.Errorf("Check: %v", err)
	}
	return fit
}

// mapped returns f of every draw, by chain.
func mapped(fit *mcmc.Fit[[]float64], f func(row []float64) float64) [][]float64 {
	chains := make([][]float64, len(fit.Chains()))
	i := 0
	for draw := range fit.Draws() {
		c := i / fit.Options().Draws
		chains[c] = append(chains[c], f(draw))
		i++
	}
	return chains
}

func indicator(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

// nested has lo ~ Normal(0, 1), x[j] − lo ~ Exponential(1) for two j, and their first gap as a deterministic.
type nested struct {
	// extra is a further term, "y", of the parameter lo.
	extra func(lo float64) (logProb, slope float64)
}

func (nested) Name() string                  { return "Nested" }
func (nested) Dim() int                      { return 3 }
func (nested) Draw(row []float64) []float64  { return append([]float64(nil), row...) }
func (n nested) Evaluator() target.Evaluator { return n }
func (n nested) Grad(q, grad []float64)      { n.LogProbGrad(q, grad) }
func (n nested) LogProb(q []float64) float64 { return n.LogProbGrad(q, make([]float64, 3)) }

func (nested) Variables() []target.Variable {
	lo, x := target.Span{End: 1}, target.Span{Start: 1, End: 3}
	return []target.Variable{
		{Name: "lo", Row: lo, Free: lo},
		{Name: "x", Axes: []target.Axis{{Name: "J", Size: 2, Labels: []string{"east", "west"}}}, Row: x, Free: x},
		{Name: "gap", Deterministic: true, Row: target.Span{Start: 3, End: 4}},
	}
}

func (n nested) LogProbGrad(q, grad []float64) float64 {
	var logProb, slope float64
	if n.extra != nil {
		logProb, slope = n.extra(q[0])
	}
	grad[0], grad[1], grad[2] = slope-q[0], 1-math.Exp(q[1]), 1-math.Exp(q[2])
	return logProb - q[0]*q[0]/2 + q[1] - math.Exp(q[1]) + q[2] - math.Exp(q[2])
}

func (n nested) Terms(q []float64) []target.Term {
	y, _ := n.extra(q[0])
	return []target.Term{{Name: "lo", Source: "model.go:5", Value: -q[0] * q[0] / 2}, {Name: "y", Source: "model.go:9", Value: y}}
}

func (nested) ToRow(q, row []float64) {
	row[0], row[1], row[2], row[3] = q[0], q[0]+math.Exp(q[1]), q[0]+math.Exp(q[2]), math.Exp(q[1])
}

func (nested) FromRow(row, q []float64) {
	q[0], q[1], q[2] = row[0], math.Log(row[1]-row[0]), math.Log(row[2]-row[0])
}
