package gen_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/gen/internal/trial"
	"github.com/mcgen-dev/mcgen/gen/internal/trial/testdata/driver"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

// groupedRegression has y ~ Normal(a[g] + X·b, 1) or, if binary, the same logit.
func groupedRegression(binary bool) func(*mc.Model) {
	return func(m *mc.Model) {
		rows, groups, columns := m.Dim("N"), m.Dim("J"), m.Dim("K")
		eta := m.Param("a", mc.Flat(), groups).At(m.Index("g", groups, rows)).Add(mc.Dot(m.Data("X", rows, columns), m.Param("b", mc.Flat(), columns)))
		if binary {
			m.Observe("y", mc.BernoulliLogit(eta), m.IntData("y", rows))
		} else {
			m.Observe("y", mc.Normal(eta, 1), m.Data("y", rows))
		}
	}
}

// An awkward is a data set that an inexact rewrite would get wrong.
type awkward struct {
	name                  string
	rows, groups, columns int
	offset                float64 // of y and of the intercepts
	collinear, shrinks    bool
}

func (a awkward) data(r *rand.Rand, binary bool) (trial.Data, []float64) {
	d := trial.Data{Sizes: map[string]int{"N": a.rows, "J": a.groups + 2, "K": a.columns}, Arrays: map[string][]float64{"g": {}, "X": {}, "y": {}}}
	for range a.rows {
		x, y := float64(r.IntN(2)), a.offset+r.NormFloat64()
		for range a.columns {
			if !a.collinear {
				x = float64(r.IntN(2))
			}
			d.Arrays["X"] = append(d.Arrays["X"], x)
		}
		if binary {
			y = float64(r.IntN(2))
		}
		// The first and the last group are empty.
		d.Arrays["g"], d.Arrays["y"] = append(d.Arrays["g"], float64(1+r.IntN(a.groups))), append(d.Arrays["y"], y)
	}
	q := uniforms(r, a.groups+2+a.columns, -1, 1)
	for j := 0; j < a.groups+2 && !binary; j++ {
		q[j] += a.offset
	}
	return d, q
}

// exactSquares is Σ (y − a[g] − X·b)² with no rounding.
func exactSquares(d trial.Data, q []float64) float64 {
	exact := func(x float64) *big.Rat { return new(big.Rat).SetFloat64(x) }
	sum, columns := new(big.Rat), d.Sizes["K"]
	for i, y := range d.Arrays["y"] {
		r := new(big.Rat).Sub(exact(y), exact(q[int(d.Arrays["g"][i])]))
		for k, b := range q[d.Sizes["J"]:] {
			r.Sub(r, exact(b*d.Arrays["X"][i*columns+k]))
		}
		sum.Add(sum, r.Mul(r, r))
	}
	total, _ := sum.Float64()
	return total
}

func TestShrinkingIsExact(t *testing.T) {
	t.Parallel()
	program, r := trial.New(t), rand.New(rand.NewPCG(5, 6))
	for _, binary := range []bool{false, true} {
		for _, skip := range [][]string{nil, {"collapse", "merge"}} {
			model := trial.Model(t, fmt.Sprintf("Binary%t%d", binary, len(skip)), groupedRegression(binary))
			program.Add(model, skip...)
			for _, a := range []awkward{
				{name: "plain", rows: 900, groups: 4, columns: 3, shrinks: true},
				{name: "y = 1e8 ± 1", rows: 900, groups: 4, columns: 3, offset: 1e8, shrinks: true},
				{name: "collinear", rows: 600, groups: 2, columns: 5, collinear: true, shrinks: true},
				{name: "fewer rows than columns", rows: 5, groups: 1, columns: 9},
				{name: "no rows", groups: 1, columns: 2},
			} {
				data, q := a.data(r, binary)
				want, tolerance := data.Reference(model, q).Unconstrained, 1e-11
				if !binary {
					// Next to 1e8, the intercepts themselves are held to only 1e-8.
					want.Value, tolerance = -0.5*exactSquares(data, q)-0.9189385332046727*float64(a.rows), 1e-11+a.offset*1e-14
				}
				request := driver.Request{Model: model.Name, Data: data.JSON(model), Points: [][]float64{q}}
				program.Expect(model.Name+"/"+a.name, request, func(t *testing.T, reply driver.Reply) {
					if reply.Err != "" {
						t.Fatal(reply.Err)
					}
					near(t, "value", []float64{reply.Points[0].Value}, []float64{want.Value}, tolerance/100)
					near(t, "gradient", reply.Points[0].Grad, want.Grad, tolerance)
					note := map[bool]string{false: "collapsed", true: "merged"}[binary]
					if shrunk := strings.Contains(strings.Join(reply.Rewrites, ""), note); shrunk != (a.shrinks && skip == nil) {
						t.Errorf("the rewrites are %q", reply.Rewrites)
					}
				})
			}
		}
	}
	program.Judge(t)
}
