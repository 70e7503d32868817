package main

const (
	ofOne = "(dst, x []float64)"
	ofTwo = "(dst, x, y []float64)"
)

var arithmeticKernels = []kernel{
	{"fill", "(dst []float64, k float64)", cheap(func(_ *gen, k, _ []value) value { return k[0] })},
	{"add", ofTwo, cheapOfTwo((*gen).add)},
	{"sub", ofTwo, cheapOfTwo((*gen).sub)},
	{"mul", ofTwo, cheapOfTwo((*gen).mul)},
	{"div", ofTwo, cheapOfTwo((*gen).div)},
	{"scale", "(dst []float64, a float64, x []float64)",
		cheap(func(g *gen, a, x []value) value { return g.mul(a[0], x[0]) })},
	{"linear1", "(dst []float64, k, a float64, x []float64)", cheap(linear)},
	{"linear2", "(dst []float64, k, a float64, x []float64, b float64, y []float64)", cheap(linear)},
	{"linear3", "(dst []float64, k, a float64, x []float64, b float64, y []float64, c float64, z []float64)", cheap(linear)},
	{"linear4", "(dst []float64, k, a float64, x []float64, b float64, y []float64, c float64, z []float64, d float64, w []float64)", cheap(linear)},
	{"addScaled", "(dst, x []float64, a float64, y []float64)",
		cheap(func(g *gen, a, x []value) value { return g.addProduct(x[0], a[0], x[1]) })},
	{"mulScaled", "(dst []float64, a float64, x, y []float64)",
		cheap(func(g *gen, a, x []value) value { return g.mul(g.mul(a[0], x[0]), x[1]) })},
	{"mulAdd", "(dst, x []float64, a float64, y, z []float64)",
		cheap(func(g *gen, a, x []value) value { return g.addProduct(x[0], g.mul(a[0], x[1]), x[2]) })},
	{"reciprocal", "(dst []float64, a float64, x []float64)",
		cheap(func(g *gen, a, x []value) value { return g.div(a[0], x[0]) })},
	{"weigh", ofTwo, cheapOfTwo(func(g *gen, x, y value) value { return g.unlessZero(x, g.unlessZero(y, g.mul(x, y))) })},
	{"weighDiv", ofTwo, cheapOfTwo(func(g *gen, x, y value) value { return g.unlessZero(x, g.div(x, y)) })},
	{"sqrt", ofOne, cheap(func(g *gen, _, x []value) value { return g.unary(g.VSQRTPD, x[0]) })},
	{"abs", ofOne, cheap(func(g *gen, _, x []value) value { return g.abs(x[0]) })},
	{"floor", ofOne, cheap(func(g *gen, _, x []value) value { return g.floor(x[0]) })},
	{"lesser", ofTwo, cheapOfTwo((*gen).min)},
	{"greater", ofTwo, cheapOfTwo(func(g *gen, x, y value) value { return g.neg(g.min(g.neg(x), g.neg(y))) })},
	{"less", ofTwo, comparison(less)},
	{"lessEq", ofTwo, comparison(lessEq)},
	{"equal", ofTwo, comparison(equal)},
	{"notEqual", ofTwo, comparison(notEqual)},
	{"where", "(dst, cond, x, y []float64)",
		cheap(func(g *gen, _, x []value) value { return g.choose(g.compare(x[0], notEqual, number(0)), x[1], x[2]) })},
}

// cheap writes an elementwise kernel of a few instructions. f gets the scalar
// arguments, and a vector of each input slice that it may overwrite.
func cheap(f func(g *gen, scalars, inputs []value) value) func(*gen) {
	return func(g *gen) {
		slices, scalars := g.arguments()
		g.eachInPieces(4, func(count int) {
			g.inTurn(count, func(int) {
				var inputs []value
				for _, s := range slices[1:] {
					inputs = append(inputs, g.load(s))
				}
				g.store(slices[0], f(g, scalars, inputs))
			})
		})
	}
}

func cheapOfTwo(f func(g *gen, x, y value) value) func(*gen) {
	return cheap(func(g *gen, _, x []value) value { return f(g, x[0], x[1]) })
}

func comparison(p predicate) func(*gen) {
	return cheapOfTwo(func(g *gen, x, y value) value { return g.keep(g.compare(x, p, y), number(1)) })
}

// linear is k + a*x + b*y + ….
func linear(g *gen, scalars, inputs []value) value {
	sum := g.mulAdd(inputs[0], scalars[1], scalars[0])
	for i, x := range inputs[1:] {
		g.addProduct(sum, scalars[2+i], x)
	}
	return sum
}

// unlessZero returns v, but 0 where x is 0.
func (g *gen) unlessZero(x, v value) value { return g.keep(g.compare(x, notEqual, number(0)), v) }
