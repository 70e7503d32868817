package gen_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mcgen-dev/mcgen/gen"
	"github.com/mcgen-dev/mcgen/gen/internal/trial"
	"github.com/mcgen-dev/mcgen/gen/internal/trial/testdata/driver"
	"github.com/mcgen-dev/mcgen/ir/mc"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first random model")
	seedCount = flag.Uint64("models", 48, "how many random models to try")
)

// An invention is a random model at one point, and what the interpreter makes of it.
type invention struct {
	request   driver.Request
	want      trial.Reference
	tolerance float64
	rows      int
}

func uniforms(r *rand.Rand, n int, lo, hi float64) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = lo + (hi-lo)*r.Float64()
	}
	return x
}

func someCentring(r *rand.Rand, n int) target.Centring {
	return target.Centring{A: uniforms(r, n, 0, 1), B: uniforms(r, n, 0, 1), LogScale: uniforms(r, n, -1, 1)}
}

// TestRandomModels holds generated code against the interpreter and against
// finite differences. Some of the models go without one optional pass, or all.
func TestRandomModels(t *testing.T) {
	t.Parallel()
	program, passes := trial.New(t), gen.Passes()
	var inventions []invention
	var requests []driver.Request
	for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
		var v *inventor
		model := trial.Model(t, fmt.Sprint("Seed", seed), func(m *mc.Model) { v = invent(seed, m) })
		switch seed % 8 {
		case 0:
			program.Add(model, passes...)
		case 1, 2:
			program.Add(model, passes[v.IntN(len(passes))])
		default:
			program.Add(model)
		}
		for _, rows := range []int{v.IntN(12), 257 + v.IntN(40)} {
			data := v.dataFor(model, v.Rand, rows)
			dim := data.Dim(model)
			q := uniforms(v.Rand, dim, -0.7, 0.7)
			request := driver.Request{Model: model.Name, Data: data.JSON(model), Points: [][]float64{q}, Differences: true, Simulate: true,
				Centring: someCentring(v.Rand, dim), Other: someCentring(v.Rand, dim)}
			tolerance := map[bool]float64{false: 1e-10, true: 1e-7}[v.solves]
			inventions, requests = append(inventions, invention{request, data.Reference(model, q), tolerance, rows}), append(requests, request)
		}
	}
	for _, path := range trial.Paths {
		for i, reply := range program.Ask(path, requests...) {
			t.Run(fmt.Sprintf("%s/%s/%d", path, requests[i].Model, i%2), func(t *testing.T) { inventions[i].judge(t, reply) })
			requests[i].Differences = false
		}
	}
}

func (c invention) judge(t *testing.T, reply driver.Reply) {
	if reply.Err != "" {
		t.Fatal(reply.Err)
	}
	got, want := reply.Points[0], c.want
	if math.IsInf(want.Unconstrained.Value, 0) {
		// Only a mean over no rows does this.
		near(t, "values and rows", []float64{got.Value, got.ValueOnly, float64(c.rows)}, []float64{math.Inf(-1), math.Inf(-1), 0}, 0)
		return
	}
	if reply.Allocations > 0 {
		t.Errorf("%v allocations", reply.Allocations)
	}
	terms := 0.0
	for _, term := range got.Terms {
		terms += term.Value
		if likelihood, observed := got.Likelihoods[term.Name]; observed {
			near(t, "pointwise "+term.Name, []float64{likelihood}, []float64{term.Value}, c.tolerance)
		}
	}
	if len(got.Undrawn) > 0 {
		t.Errorf("draws of %v are NaN", got.Undrawn)
	}
	value := want.Unconstrained.Value
	near(t, "values", []float64{got.Value, got.ValueOnly, terms, got.Natural.Value}, []float64{value, value, value, want.Natural.Value}, c.tolerance)
	near(t, "gradient", got.Grad, want.Unconstrained.Grad, c.tolerance)
	near(t, "shared rows", append(got.Shared.Grad, got.Shared.Value), append(want.Unconstrained.Grad, value), c.tolerance)
	near(t, "Grad", got.GradOnly, want.Unconstrained.Grad, c.tolerance)
	near(t, "natural gradient", got.Natural.Grad[:len(want.Natural.Grad)], want.Natural.Grad, c.tolerance)
	near(t, "row", got.Row, want.Row, c.tolerance)
	near(t, "derived row", got.Derived, want.Row, c.tolerance)
	near(t, "parameters with none to draw", got.Copied, want.Row[:len(got.Copied)], c.tolerance)
	near(t, "round trip", got.Back, c.request.Points[0], 1e-9)
	near(t, "recentred gradient", got.MovedGrad, got.WantGrad, c.tolerance)
	nearDifferences(t, "gradient", got.Density)
	nearDifferences(t, "tuned gradient", got.Tuned)
}

// near compares each number to within tolerance·max(1, |want|).
func near(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: %d numbers, want %d", what, len(got), len(want))
	}
	for i := range want {
		if got[i] != want[i] && !(math.Abs(got[i]-want[i]) <= tolerance*max(1, math.Abs(want[i])) && !math.IsInf(want[i], 0)) {
			t.Errorf("%s[%d] = %.17g, want %.17g", what, i, got[i], want[i])
			return
		}
	}
}

// nearDifferences accepts either step size, since the larger may straddle a kink and the smaller suffers rounding.
func nearDifferences(t *testing.T, what string, d driver.Density) {
	t.Helper()
	for i := range d.Differences[0] {
		gap := min(math.Abs(d.Grad[i]-d.Differences[0][i]), math.Abs(d.Grad[i]-d.Differences[1][i]))
		if !(gap <= 1e-5*max(1, math.Abs(d.Grad[i]))) {
			t.Errorf("%s[%d] = %v, but differences give %v and %v", what, i, d.Grad[i], d.Differences[0][i], d.Differences[1][i])
			return
		}
	}
}
