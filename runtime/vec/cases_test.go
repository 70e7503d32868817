package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// onEveryPath runs a test or a benchmark with each set of kernels that this processor has.
func onEveryPath[T interface{ Run(string, func(T)) bool }](t T, f func(T)) {
	defer func(was isa) { active = was }(active)
	for active = range supported() + 1 {
		t.Run(Path(), f)
	}
}

// A kernelCase describes a kernel whose slices all have one length.
type kernelCase struct {
	name            string
	outputs, inputs int
	// call passes on the outputs and then the inputs, and returns any results.
	call func(s [][]float64) results
	// row gives one row's outputs, followed by its term of each result.
	row      func(x []float64) []float64
	results  int
	positive bool // inputs must be
}

type results [4]float64

func elementwise(name string, inputs int, call func(s [][]float64), row func(x []float64) float64) kernelCase {
	return kernelCase{
		name: name, outputs: 1, inputs: inputs,
		call: func(s [][]float64) results { call(s); return results{} },
		row:  func(x []float64) []float64 { return []float64{row(x)} },
	}
}

func unary(name string, kernel func(dst, x []float64), f func(float64) float64) kernelCase {
	return elementwise(name, 1, func(s [][]float64) { kernel(s[0], s[1]) }, func(x []float64) float64 { return f(x[0]) })
}

func binary(name string, kernel func(dst, x, y []float64), f func(x, y float64) float64) kernelCase {
	return elementwise(name, 2, func(s [][]float64) { kernel(s[0], s[1], s[2]) }, func(x []float64) float64 { return f(x[0], x[1]) })
}

func ofPositive(c kernelCase) kernelCase {
	c.positive = true
	return c
}

func dots(name string, columns int, call func(s [][]float64) results) kernelCase {
	return kernelCase{name: name, inputs: 1 + columns, results: columns, call: call, row: func(x []float64) (terms []float64) {
		for _, v := range x[1:] {
			terms = append(terms, x[0]*v)
		}
		return terms
	}}
}

func either(cond bool, x, y float64) float64 {
	if cond {
		return x
	}
	return y
}

// The scalars are powers of two, so fusing a product with a sum changes no result.
var arithmeticCases = []kernelCase{
	elementwise("Fill", 0, func(s [][]float64) { Fill(s[0], 3) }, func([]float64) float64 { return 3 }),
	binary("Add", Add, func(x, y float64) float64 { return x + y }),
	binary("Sub", Sub, func(x, y float64) float64 { return x - y }),
	binary("Mul", Mul, func(x, y float64) float64 { return x * y }),
	binary("Div", Div, func(x, y float64) float64 { return x / y }),
	unary("Scale", func(dst, x []float64) { Scale(dst, -2, x) }, func(x float64) float64 { return -2 * x }),
	unary("Linear1", func(dst, x []float64) { Linear1(dst, 3, -2, x) }, func(x float64) float64 { return 3 - 2*x }),
	binary("Linear2", func(dst, x, y []float64) { Linear2(dst, 3, -2, x, 4, y) }, func(x, y float64) float64 { return 3 - 2*x + 4*y }),
	elementwise("Linear3", 3, func(s [][]float64) { Linear3(s[0], 3, -2, s[1], 4, s[2], 8, s[3]) },
		func(x []float64) float64 { return 3 - 2*x[0] + 4*x[1] + 8*x[2] }),
	elementwise("Linear4", 4, func(s [][]float64) { Linear4(s[0], 3, -2, s[1], 4, s[2], 8, s[3], -16, s[4]) },
		func(x []float64) float64 { return 3 - 2*x[0] + 4*x[1] + 8*x[2] - 16*x[3] }),
	binary("AddScaled", func(dst, x, y []float64) { AddScaled(dst, x, -2, y) }, func(x, y float64) float64 { return x - 2*y }),
	binary("MulScaled", func(dst, x, y []float64) { MulScaled(dst, -2, x, y) }, func(x, y float64) float64 { return -2 * x * y }),
	elementwise("MulAdd", 3, func(s [][]float64) { MulAdd(s[0], s[1], -2, s[2], s[3]) },
		func(x []float64) float64 { return x[0] + -2*x[1]*x[2] }),
	unary("Reciprocal", func(dst, x []float64) { Reciprocal(dst, -2, x) }, func(x float64) float64 { return -2 / x }),
	binary("Weigh", Weigh, func(x, y float64) float64 { return either(x == 0 || y == 0, 0, x*y) }),
	binary("WeighDiv", WeighDiv, func(x, y float64) float64 { return either(x == 0, 0, x/y) }),
	ofPositive(unary("Sqrt", Sqrt, math.Sqrt)),
	unary("Abs", Abs, math.Abs),
	unary("Floor", Floor, math.Floor),
	binary("Min", Min, func(x, y float64) float64 { return min(x, y) }),
	binary("Max", Max, func(x, y float64) float64 { return max(x, y) }),
	binary("Less", Less, func(x, y float64) float64 { return either(x < y, 1, 0) }),
	binary("LessEq", LessEq, func(x, y float64) float64 { return either(x <= y, 1, 0) }),
	binary("Equal", Equal, func(x, y float64) float64 { return either(x == y, 1, 0) }),
	binary("NotEqual", NotEqual, func(x, y float64) float64 { return either(x != y, 1, 0) }),
	elementwise("Where", 3, func(s [][]float64) { Where(s[0], s[1], s[2], s[3]) },
		func(x []float64) float64 { return either(x[0] != 0, x[1], x[2]) }),
}

// These textbook formulas serve for moderate x. accuracy_test.go covers the whole range.
func plainLogistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
func plainSoftplus(x float64) float64 { return math.Log1p(math.Exp(x)) }

func plainLogGamma(x float64) float64 {
	v, _ := math.Lgamma(x)
	return v
}

func plainDigamma(x float64) float64 {
	if x < 100 {
		return plainDigamma(x+1) - 1/x
	}
	return math.Log(x) - 1/(2*x) - 1/(12*x*x) + 1/(120*x*x*x*x)
}

var mathCases = []kernelCase{
	unary("Exp", Exp, math.Exp),
	unary("Expm1", Expm1, math.Expm1),
	ofPositive(unary("Log", Log, math.Log)),
	ofPositive(unary("Log1p", Log1p, math.Log1p)),
	unary("Logistic", Logistic, plainLogistic),
	unary("Softplus", Softplus, plainSoftplus),
	unary("Tanh", Tanh, math.Tanh),
	ofPositive(unary("LogGamma", LogGamma, plainLogGamma)),
	ofPositive(unary("Digamma", Digamma, plainDigamma)),
	{
		name: "SoftplusLogistic", outputs: 2, inputs: 1,
		call: func(s [][]float64) results { SoftplusLogistic(s[0], s[1], s[2]); return results{} },
		row:  func(x []float64) []float64 { return []float64{plainSoftplus(x[0]), plainLogistic(x[0])} },
	},
}

var reductionCases = []kernelCase{
	{name: "Sum", inputs: 1, results: 1, call: func(s [][]float64) results { return results{Sum(s[0])} }, row: slices.Clone[[]float64]},
	dots("Dot", 1, func(s [][]float64) results { return results{Dot(s[0], s[1])} }),
	dots("Dot2", 2, func(s [][]float64) (r results) { r[0], r[1] = Dot2(s[0], s[1], s[2]); return r }),
	dots("Dot3", 3, func(s [][]float64) (r results) { r[0], r[1], r[2] = Dot3(s[0], s[1], s[2], s[3]); return r }),
	dots("Dot4", 4, func(s [][]float64) (r results) { r[0], r[1], r[2], r[3] = Dot4(s[0], s[1], s[2], s[3], s[4]); return r }),
	{ // TestMaxOf checks its result, which is not a sum.
		name: "MaxOf", inputs: 1,
		call: func(s [][]float64) results { return results{MaxOf(s[0])} },
		row:  func([]float64) []float64 { return nil },
	},
	{ // TestMaxRelativeError checks its result.
		name: "MaxRelativeError", inputs: 3,
		call: func(s [][]float64) results { return results{MaxRelativeError(s[0], s[1], s[2], 1, 2)} },
		row:  func([]float64) []float64 { return nil },
	},
	{
		name: "SumLog", inputs: 1, results: 1, positive: true,
		call: func(s [][]float64) results { return results{SumLog(s[0])} },
		row:  func(x []float64) []float64 { return []float64{math.Log(x[0])} },
	},
	{
		name: "SumSoftplus", outputs: 1, inputs: 1, results: 1,
		call: func(s [][]float64) results { return results{SumSoftplus(s[0], s[1])} },
		row:  func(x []float64) []float64 { return []float64{plainLogistic(x[0]), plainSoftplus(x[0])} },
	},
	{
		name: "DotLog", inputs: 2, results: 1, positive: true,
		call: func(s [][]float64) results { return results{DotLog(s[0], s[1])} },
		row:  func(x []float64) []float64 { return []float64{x[0] * math.Log(x[1])} },
	},
	{
		name: "DotSoftplus", outputs: 1, inputs: 2, results: 1, positive: true, // so that the sum does not cancel
		call: func(s [][]float64) results { return results{DotSoftplus(s[0], s[1], s[2])} },
		row:  func(x []float64) []float64 { return []float64{plainLogistic(x[1]), x[0] * plainSoftplus(x[1])} },
	},
}

var allCases = slices.Concat(arithmeticCases, mathCases, reductionCases)

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// fillQuarters draws nonzero multiples of ¼, so that ties occur and sums of products are exact.
func fillQuarters(rng *rand.Rand, x []float64) []float64 {
	for i := range x {
		x[i] = float64(1+rng.IntN(40)) / 4 * either(rng.IntN(2) == 0, 1, -1)
	}
	return x
}

// arguments returns random slices for c, made by alloc.
func (c kernelCase) arguments(rng *rand.Rand, alloc func() []float64) [][]float64 {
	s := make([][]float64, c.outputs+c.inputs)
	for k := range s {
		s[k] = fillQuarters(rng, alloc())
		for i, v := range s[k] {
			s[k][i] = either(c.positive, math.Abs(v), v)
		}
	}
	return s
}

// check calls the kernel and compares its outputs and results with c.row's.
func (c kernelCase) check(t *testing.T, s [][]float64, agree func(got, want float64) bool) {
	t.Helper()
	n := len(s[0])
	inputs, want := make([][]float64, n), make([][]float64, n)
	for i := range n {
		for _, column := range s[c.outputs:] {
			inputs[i] = append(inputs[i], column[i])
		}
		want[i] = c.row(inputs[i])
	}
	got := c.call(s)
	var sums results
	for i, row := range want {
		for k, v := range row {
			if k >= c.outputs {
				sums[k-c.outputs] += v
			} else if !agree(s[k][i], v) {
				t.Fatalf("%s of %v, row %d of %d: output %d is %v, want %v", c.name, inputs[i], i, n, k, s[k][i], v)
			}
		}
	}
	for k := range c.results {
		if !agree(got[k], sums[k]) {
			t.Fatalf("%s of %d rows: result %d is %v, want %v", c.name, n, k, got[k], sums[k])
		}
	}
}

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-13*max(1, math.Abs(want)) }

// identical tells the zeros apart, but not the NaNs.
func identical(got, want float64) bool {
	return math.Float64bits(got) == math.Float64bits(want) || math.IsNaN(got) && math.IsNaN(want)
}

func panics(f func()) (did bool) {
	defer func() { did = recover() != nil }()
	f()
	return false
}

// lengths has every way to end a loop, and calls long enough to be split.
var lengths = func() []int {
	ns := []int{Block - 1, Block, Block + 1, maxFactors, maxFactors + 1, 2*maxFactors + 71}
	for n := range 137 {
		ns = append(ns, n)
	}
	return ns
}()

var (
	inf, nan = math.Inf(1), math.NaN()
	negZero  = math.Copysign(0, -1)
)
