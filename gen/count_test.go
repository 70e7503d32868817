package gen_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/gen"
	"github.com/mcgen-dev/mcgen/gen/internal/trial"
	"github.com/mcgen-dev/mcgen/gen/internal/trial/testdata/driver"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

// thresholds counts and weighs rows on each side of one threshold, of many, and of one that a scan carries.
func thresholds(m *mc.Model) {
	rows, groups := m.Dim("N"), m.Dim("J")
	t, w := m.Data("t", rows), m.Data("w", rows)
	one, many := m.Param("one", mc.Normal(0, 1)), m.Param("many", mc.Normal(0, 1), groups)
	m.Potential("below", mc.Sum(mc.Lt(t, one)).Mul(one))
	m.Potential("from", mc.Sum(mc.Ge(t, many), rows).Mul(many))
	m.Potential("weighed", mc.Sum(w.Mul(mc.Le(t, many)), rows).Mul(mc.Square(many)))
	m.Potential("above", mc.Sum(mc.Where(mc.Gt(t, one), w, 0)).Mul(0.3, one))
	m.Potential("carried", mc.Scan(groups, one, func(level mc.Expr) mc.Expr { return mc.Sum(mc.Lt(t, level), rows).Div(100).Add(many) }))
}

func TestThresholdCountsAreSearches(t *testing.T) {
	t.Parallel()
	program, r := trial.New(t), rand.New(rand.NewPCG(7, 8))
	model := trial.Model(t, "Thresholds", thresholds)
	listing, err := gen.Dump(model, "count")
	if err != nil || !strings.Contains(listing, "= below") || !strings.Contains(listing, "= up_to") {
		t.Fatalf("the sums are not searches: %v\n%s", err, listing)
	}
	program.Add(model)
	tied := func(n int) []float64 {
		x := uniforms(r, n, -2, 2)
		for i := range x {
			x[i] = math.Round(4*x[i]) / 4
		}
		return x
	}
	for _, rows := range []int{0, 1, 700} {
		data := trial.Data{Sizes: map[string]int{"N": rows, "J": 300}, Arrays: map[string][]float64{"t": tied(rows), "w": uniforms(r, rows, -1, 2)}}
		q := tied(301)
		want := data.Reference(model, q).Unconstrained
		program.Expect(fmt.Sprint(rows), driver.Request{Model: model.Name, Data: data.JSON(model), Points: [][]float64{q}}, func(t *testing.T, reply driver.Reply) {
			if reply.Err != "" {
				t.Fatal(reply.Err)
			}
			near(t, "value", []float64{reply.Points[0].Value}, []float64{want.Value}, 1e-12)
			near(t, "gradient", reply.Points[0].Grad, want.Grad, 1e-11)
		})
	}
	program.Judge(t)
}
