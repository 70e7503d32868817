package mcmc_test

import (
	"math"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// walled is a standard normal times a term that is zero above 1.
type walled struct{}

func (walled) Name() string                  { return "Walled" }
func (walled) Dim() int                      { return 1 }
func (walled) Evaluator() target.Evaluator   { return walled{} }
func (walled) Draw(row []float64) float64    { return row[0] }
func (walled) Grad(q, grad []float64)        { grad[0] = -q[0] }
func (w walled) LogProb(q []float64) float64 { return w.Terms(q)[0].Value + w.Terms(q)[1].Value }

func (walled) Variables() []target.Variable {
	return []target.Variable{{Name: "x", Row: target.Span{End: 1}, Free: target.Span{End: 1}}}
}

func (w walled) LogProbGrad(q, grad []float64) float64 {
	w.Grad(q, grad)
	return w.LogProb(q)
}

func (walled) Terms(q []float64) []target.Term {
	terms := []target.Term{{Name: "x", Source: "model.go:3", Value: -q[0] * q[0] / 2}, {Name: "solve", Source: "model.go:4"}}
	if q[0] > 1 {
		terms[1].Value = math.Inf(-1)
	}
	return terms
}

func TestDivergencesAreCountedByTerm(t *testing.T) {
	fit, err := mcmc.Sample(t.Context(), walled{}, mcmc.Options{Seed: 1, Chains: 1})
	if err != nil {
		t.Fatal(err)
	}
	chain, divergent := fit.Chains()[0], 0
	for _, stats := range chain.Stats {
		if stats.Divergent {
			divergent++
		}
	}
	if want := (mcmc.ImpossibleTerm{Name: "solve", Source: "model.go:4", Count: divergent}); len(chain.Impossible) != 1 || chain.Impossible[0] != want {
		t.Errorf("got %+v, want only %+v", chain.Impossible, want)
	}
	if err := fit.Check(); err == nil || !strings.Contains(err.Error(), `"solve" (model.go:4) had zero density`) {
		t.Errorf("Check gives %v", err)
	}
}
