package simplify_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mcgen-dev/mcgen/gen/simplify"
	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/ir/interp"
)

// someExpression is made of the ops that identities look for, which random whole models seldom nest.
func someExpression(r *rand.Rand, leaves []*ir.Node, depth int) *ir.Node {
	if depth == 0 {
		return leaves[r.IntN(len(leaves))]
	}
	unary := []ir.Op{ir.Log, ir.Log1p, ir.Exp, ir.Square, ir.Sqrt, ir.Abs, ir.Neg, ir.Logistic}
	binary := []ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Div}
	x := someExpression(r, leaves, depth-1)
	switch r.IntN(8) {
	case 0:
		powers := []float64{2, 3, 4, 0.5, -0.5, -1, -2, 1.3}
		return ir.Apply(ir.Pow, x, x.Num(powers[r.IntN(len(powers))]))
	case 1, 2:
		return ir.Apply(binary[r.IntN(len(binary))], someExpression(r, leaves, r.IntN(depth)), x)
	}
	return ir.Apply(unary[r.IntN(len(unary))], x)
}

func TestValuesStayAtEitherSign(t *testing.T) {
	r, changed := rand.New(rand.NewPCG(1, 2)), 0
	for range 20_000 {
		g, env := ir.NewGraph(), interp.Env{Inputs: map[*ir.Input][]float64{}}
		variable := func(name string, within ir.Interval, value float64) *ir.Node {
			input := &ir.Input{Name: name, Kind: ir.Variable, Range: within}
			env.Inputs[input] = []float64{value}
			return g.Read(input)
		}
		leaves := []*ir.Node{g.Const(1), variable("a", ir.Finite, -0.7), variable("b", ir.Finite, 1.3), variable("p", ir.Positive, 0.4)}
		before := someExpression(r, leaves, 1+r.IntN(3))
		after := simplify.Run([]*ir.Node{before})[0]
		if want := env.Scalar(before); after != before && math.Abs(want) < 1e6 {
			changed++
			if got := env.Scalar(after); !(math.Abs(got-want) <= 1e-9*(1+math.Abs(want))) {
				t.Fatalf("%v is %v, but %v is %v", before, want, after, got)
			}
		}
	}
	if changed < 2000 {
		t.Errorf("only %d expressions were rewritten", changed)
	}
}
