package external

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// term is a·Σ x², of the inputs [a] and x. Both of its functions then wreck their arguments.
var term = Func{
	Value: func(x [][]float64) float64 {
		defer wreck(x)
		return x[0][0] * floats.Dot(x[1], x[1])
	},
	Gradient: func(x, grad [][]float64) {
		for i, v := range x[1] {
			grad[0][0] += v * v
			grad[1][i] += 2 * x[0][0] * v
		}
		wreck(x)
	},
}

func wreck(x [][]float64) {
	for i := range x {
		clear(x[i])
		x[i] = nil
	}
}

func TestCallerShieldsItsInputs(t *testing.T) {
	replacing := Func{term.Value, func(x, grad [][]float64) {
		grad[0], grad[1] = append(grad[0][:0:0], 0), make([]float64, len(x[1]))
		term.Gradient(x, grad)
	}}
	for name, f := range map[string]Func{"given": term, "differences": {Value: term.Value}, "replacing": replacing} {
		c := NewCaller(f)
		for _, want := range [][]float64{{1, -2}, {}, {30, 0, 40}, {5}} {
			a, x := []float64{3}, slices.Clone(want)
			value, da, dx := []float64{9}, []float64{9}, slices.Repeat([]float64{9}, len(x))
			c.Value(value, a, x)
			c.Gradient(da, dx, a, x)
			if a[0] != 3 || !slices.Equal(x, want) {
				t.Fatalf("%s: the inputs became %v and %v", name, a, x)
			}
			squares := floats.Dot(x, x)
			floats.Scale(6, x)
			if got := slices.Concat(value, da, dx); !floats.EqualApprox(got, append([]float64{3 * squares, squares}, x...), 1e-8) {
				t.Errorf("%s at %v: value and gradient are %v", name, want, got)
			}
		}
	}
}

func TestDifferencesScaleTheirStep(t *testing.T) {
	var seen []float64
	c := NewCaller(Func{Value: func(x [][]float64) float64 { seen = append(seen, x[0]...); return 0 }})
	c.Gradient(make([]float64, 2), []float64{0.5, -1000})
	if want := []float64{0.500001, -1000, 0.499999, -1000, 0.5, -999.999, 0.5, -1000.001}; !floats.EqualApprox(seen, want, 1e-14) {
		t.Errorf("called at %v, want %v", seen, want)
	}
}

func TestOnlyTheFirstCallAllocates(t *testing.T) {
	for _, f := range []Func{term, {Value: term.Value}} {
		c := NewCaller(f)
		if n := testing.AllocsPerRun(2, func() {
			var a, da [1]float64
			var x, dx [3]float64
			c.Value(da[:], a[:], x[:])
			c.Gradient(da[:], dx[:], a[:], x[:])
		}); n != 0 {
			t.Errorf("%v allocations", n)
		}
	}
}

func TestCheckGradient(t *testing.T) {
	spoiled := func(factor float64) Func {
		return Func{term.Value, func(x, grad [][]float64) { term.Gradient(x, grad); grad[1][2] *= factor }}
	}
	logPlus := func(offset float64) Func {
		return Func{
			func(x [][]float64) float64 { return offset + math.Log(x[0][0]) },
			func(x, grad [][]float64) { grad[0][0] = 1 / x[0][0] },
		}
	}
	point := [][]float64{{3}, {1, 0, -2}}
	for _, c := range []struct {
		f    Func
		x    [][]float64
		want string
	}{
		{term, point, ""},
		{logPlus(0), [][]float64{{1e-5}}, ""},
		{logPlus(1e8), [][]float64{{3}}, ""},
		{spoiled(1.001), point, "input 1, position 2: the gradient is -12.012, but central differences give -12"},
		{spoiled(math.NaN()), point, "input 1, position 2: the gradient is NaN"},
		{logPlus(0), [][]float64{{0}}, "the value is -Inf"},
		{logPlus(0), [][]float64{{1e-7}}, "input 0, position 0: the value is not finite"},
		{Func{Value: term.Value}, point, "needs both"},
	} {
		if err := c.f.CheckGradient(c.x...); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("at %v got %v, want %q", c.x, err, c.want)
		}
	}
}

func BenchmarkGradient(b *testing.B) {
	a, da, x, dx := []float64{3}, []float64{0}, make([]float64, 10), make([]float64, 10)
	for name, f := range map[string]Func{"given": term, "differences": {Value: term.Value}} {
		b.Run(name, func(b *testing.B) {
			c := NewCaller(f)
			for b.Loop() {
				c.Gradient(da, dx, a, x)
			}
		})
	}
}
