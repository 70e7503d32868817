package gen_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/mcgen-dev/mcgen/gen/internal/trial"
	"github.com/mcgen-dev/mcgen/gen/internal/trial/testdata/driver"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

var infinity = math.Inf(1)

// A scenario is a small model, and what its generated code must do.
type scenario struct {
	name   string
	model  func(*mc.Model)
	checks []check
}

// A check is a request, less its model, and the test of the reply.
type check struct {
	driver.Request
	judge func(*testing.T, driver.Reply)
}

func scenarioOf(name string, model func(*mc.Model), checks ...check) scenario {
	return scenario{name, model, checks}
}

// atPoint judges the results at q, which is evaluated twice so that leftovers of the first time show.
func atPoint(data string, q []float64, judge func(*testing.T, driver.Point)) check {
	return check{driver.Request{Data: []byte(data), Points: [][]float64{q, q}, Differences: true}, func(t *testing.T, reply driver.Reply) {
		if reply.Err != "" {
			t.Fatal(reply.Err)
		}
		if reply.Allocations > 0 {
			t.Errorf("%v allocations", reply.Allocations)
		}
		for _, p := range reply.Points {
			judge(t, p)
		}
	}}
}

// gives expects a value at q, and the gradient if one is listed, to 1e-10 of their size.
func gives(data string, q []float64, value float64, grad ...float64) check {
	return atPoint(data, q, func(t *testing.T, p driver.Point) {
		near(t, "values", []float64{p.Value, p.ValueOnly}, []float64{value, value}, 1e-10)
		if grad != nil {
			near(t, "gradients", slices.Concat(p.Grad, p.GradOnly), slices.Repeat(grad, 2), 1e-10)
		}
	})
}

// rejects expects −Inf at q from every method.
func rejects(data string, q ...float64) check {
	return atPoint(data, q, func(t *testing.T, p driver.Point) {
		near(t, "values", []float64{p.Value, p.ValueOnly, p.Natural.Value}, slices.Repeat([]float64{-infinity}, 3), 0)
	})
}

// follows expects the density at q to be a formula of the parameters on their
// natural scale, and the gradient to match differences.
func follows(data string, q []float64, formula func(x []float64) float64) check {
	return atPoint(data, q, func(t *testing.T, p driver.Point) {
		near(t, "natural density", []float64{p.Natural.Value}, []float64{formula(p.Row)}, 1e-10)
		if slices.Equal(p.Row[:len(q)], q) {
			near(t, "value", []float64{p.Value}, []float64{formula(p.Row)}, 1e-10)
		}
		near(t, "round trip", p.Back, q, 1e-9)
		nearDifferences(t, "gradient", p.Density)
	})
}

func vector(x ...float64) []float64 { return x }

func TestScenarios(t *testing.T) {
	t.Parallel()
	program := trial.New(t)
	for _, s := range slices.Concat(pitfalls, closedForms, markovScenarios(), textbookScenarios(), failures, []scenario{regressionScenario(), ridgeScenario()}) {
		program.Add(trial.Model(t, s.name, s.model))
		for i, c := range s.checks {
			c.Model = s.name
			program.Expect(fmt.Sprint(s.name, "/", i), c.Request, c.judge)
		}
	}
	program.Judge(t)
}
