package ir_test

import (
	"math"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/ir"
)

// A sample graph has data x and an index g over N, and a parameter a over J.
type sample struct {
	*ir.Graph
	n, j    *ir.Dim
	x, g, a *ir.Node
}

func newSample() sample {
	s := sample{Graph: ir.NewGraph()}
	s.n, s.j = s.NewDim("N", nil, ir.Pos{}), s.NewDim("J", nil, ir.Pos{})
	s.x = s.Read(&ir.Input{Name: "x", Kind: ir.RealData, Axes: []*ir.Dim{s.n}, Range: ir.Finite})
	s.g = s.Read(&ir.Input{Name: "g", Kind: ir.IndexData, Axes: []*ir.Dim{s.n}, Into: s.j, Range: ir.NonNegative})
	s.a = s.Read(&ir.Input{Name: "a", Kind: ir.Variable, Axes: []*ir.Dim{s.j}, Range: ir.Finite})
	return s
}

func TestEqualExpressionsAreOneNode(t *testing.T) {
	s := newSample()
	both := s.x.Mul(s.a)
	for name, c := range map[string]struct {
		a, b *ir.Node
		same bool
	}{
		"built twice":      {s.a.Gather(s.j, s.g).Plus(1), s.a.Gather(s.j, s.g).Plus(1), true},
		"commuted":         {both, s.a.Mul(s.x), true},
		"dims reordered":   {both.Sum(s.n, s.j), both.Sum(s.j, s.n), true},
		"signed zero":      {s.Const(0), s.Const(math.Copysign(0, -1)), true},
		"folded":           {s.x.Times(1).Plus(0).Neg().Neg(), s.x, true},
		"constant":         {s.Const(2).Plus(3), s.Const(5), true},
		"subtracted":       {s.x.Sub(s.a), s.a.Sub(s.x), false},
		"summed otherwise": {both.Sum(s.n), both.Sum(s.j), false},
		"drawn twice":      {s.Draw(ir.DrawNormal, nil), s.Draw(ir.DrawNormal, nil), false},
		"namesake":         {s.x, s.Read(&ir.Input{Name: "x", Kind: ir.RealData, Axes: []*ir.Dim{s.n}, Range: ir.Finite}), false},
	} {
		if (c.a == c.b) != c.same {
			t.Errorf("%s: same is %v", name, !c.same)
		}
	}
}

func TestPrinting(t *testing.T) {
	s := newSample()
	picked := s.a.Gather(s.j, s.g)
	for want, n := range map[string]*ir.Node{
		"x - (a[g] - 1)":    s.x.Sub(picked.Plus(0).Sub(s.Const(1))),
		"-(x + a[g])*x":     s.x.Add(picked).Neg().Mul(s.x),
		"x/(2*x)":           s.x.Div(s.x.Times(2)),
		"sum(exp(x < 0.5))": ir.Apply(ir.Exp, ir.Apply(ir.Lt, s.x, s.Const(0.5))).Sum(s.n),
	} {
		if got := ir.Formula(n); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	doubled := s.x
	for range 200 {
		doubled = doubled.Add(doubled)
	}
	if text := ir.Formula(doubled); len(text) > 400 || !strings.Contains(text, "…") {
		t.Errorf("a shared expression prints as %d bytes", len(text))
	}

	s = newSample()
	picked = s.a.Gather(s.j, s.g).Named("mean")
	want := `	%2 = read "a" : real [J] continuous
	%1 = read "g" : int [N] data
	%3 = gather[J] %2 %1 : real [N] continuous  # mean
first: %3
	%4 = sum[N] %3 : real [] continuous
second: %4
`
	if got := ir.Listing(ir.Root{Label: "first", Node: picked}, ir.Root{Label: "second", Node: picked.Sum(s.n)}); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestVerifier(t *testing.T) {
	s := newSample()
	binder := s.NewBinder()
	carry := s.NewCarry(binder, 0, ir.Dims{s.n})
	scan := func(init, step *ir.Node) *ir.Node {
		return ir.Recurrence{Op: ir.Scan, Binder: binder, Along: s.n, Carries: []*ir.Node{carry}, Inits: []*ir.Node{init}, Steps: []*ir.Node{step}}.Node()
	}
	good := scan(s.Const(0), carry.Add(s.x))
	if err := ir.Verify(good.Select(0), s.x.Scatter(s.j, s.g, s.n)); err != nil {
		t.Error(err)
	}
	for want, n := range map[string]*ir.Node{
		"index is not an integer": s.a.Gather(s.j, s.x),
		"both keeps and scatters": s.x.Mul(s.a).Scatter(s.j, s.g, s.n),
		"do not fill":             ir.StackOn(s.NewDim("K", s.Const(3), ir.Pos{}), s.x, s.a),
		"varies over the stacked": ir.StackOn(s.j, s.x, s.a),
		"outside its scan":        carry.Plus(1),
		"takes a tuple":           good.Plus(1),
		"does not fit":            scan(s.a, carry).Select(0),
		"that the state lacks":    scan(s.Const(0), carry.Add(s.a)).Select(0),
	} {
		if err := ir.Verify(n); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
