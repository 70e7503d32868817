package main

var mathKernels = []kernel{
	{"exp", ofOne, dear((*gen).exp)},
	{"expm1", ofOne, dear((*gen).expm1)},
	{"log", ofOne, dear((*gen).log)},
	{"log1p", ofOne, dear((*gen).log1p)},
	{"logistic", ofOne, dear((*gen).logistic)},
	{"softplus", ofOne, dear((*gen).softplus)},
	{"tanh", ofOne, dear((*gen).tanh)},
	{"softplusLogistic", "(softplus, logistic, x []float64)", softplusLogistic},
	{"logGamma", ofOne, ofPositive((*gen).logGamma)},
	{"digamma", ofOne, ofPositive((*gen).digamma)},
}

// streams is how many vectors of a long formula the registers have room for.
func (g *gen) streams() int {
	if g.evex {
		return 4
	}
	return 2
}

// dear writes an elementwise kernel with a long formula.
func dear(f func(g *gen, x value) value) func(*gen) {
	return func(g *gen) {
		s, _ := g.arguments()
		g.eachMasked(g.streams(), func(count int) {
			g.interleaved(count, func(int) { g.store(s[0], f(g, g.load(s[1]))) })
		})
	}
}

// ofPositive writes a kernel with a very long formula that holds only for positive x.
// It looks at all of x first, since dst may overwrite it.
func ofPositive(f func(g *gen, x value) value) func(*gen) {
	return func(g *gen) {
		s, _ := g.arguments()
		g.eachMasked(1, func(int) { g.requirePositive(g.load(s[1])) })
		g.eachMasked(g.streams()/2, func(count int) {
			g.interleaved(count, func(int) { g.store(s[0], f(g, g.load(s[1]))) })
		})
	}
}

func softplusLogistic(g *gen) {
	s, _ := g.arguments()
	g.eachMasked(g.streams(), func(count int) {
		g.interleaved(count, func(int) {
			x := g.load(s[2])
			e := g.expNegAbs(x)
			g.store(s[1], g.logisticFrom(x, e, g.add(e, number(1))))
			g.store(s[0], g.softplusFrom(x, e))
		})
	})
}
