package ir_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/diff/fd"

	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/ir/interp"
)

func TestEveryOpsPartialsMatchDifferences(t *testing.T) {
	for _, op := range ir.ElementwiseOps() {
		rule, compared := op.Rule(), 0
		// LogBetaI's last two arguments can only move together, and Where's first is 0 or 1.
		if rule.Partials == nil || op == ir.LogBetaI || op == ir.Where {
			continue
		}
		for _, point := range [][]float64{{0.3, 0.6, 1.4}, {2.5, 0.2, -1}, {-0.8, 1.7, 0.4}} {
			g, env, at := ir.NewGraph(), interp.Env{Inputs: map[*ir.Input][]float64{}}, point[:rule.Arity]
			var args []*ir.Node
			for _, value := range at {
				input := &ir.Input{Kind: ir.Variable, Range: ir.Finite}
				env.Inputs[input], args = []float64{value}, append(args, g.Read(input))
			}
			if math.IsNaN(rule.Eval(at)) {
				continue
			}
			differences := fd.Gradient(nil, rule.Eval, at, &fd.Settings{Formula: fd.Central})
			for i, partial := range rule.Partials(ir.Apply(op, args...), args) {
				got, want := env.Scalar(partial), differences[i]
				if compared++; !math.IsNaN(want) && !(math.Abs(got-want) <= 1e-6*(1+math.Abs(want))) {
					t.Errorf("%s%v: partial %d is %v, want %v", op, at, i, got, want)
				}
			}
		}
		if compared == 0 {
			t.Errorf("%s is defined at none of the points", op)
		}
	}
}
