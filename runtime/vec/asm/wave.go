package main

import "math"

var waveKernels = []kernel{
	{"sin", ofOne, dear((*gen).sin)},
	{"cos", ofOne, dear((*gen).cos)},
}

// piParts add up to π, to about 160 bits.
var piParts = []float64{math.Pi, 1.2246467991473532e-16, -2.9947698097183397e-33}

// sineSeries is Taylor's for (sin r − r)/r³ in powers of r², which errs by 1e-18 at π/2.
func sineSeries() (series []float64) {
	for n, term := 3.0, -1.0/6; n <= 21; n += 2 {
		series, term = append(series, term), -term/((n+1)*(n+2))
	}
	return series
}

// shiftedSine returns (−1)^k·sin(x − turns·π), for a whole k and a difference within ±π/2.
func (g *gen) shiftedSine(x, turns, k value) value {
	for _, part := range piParts {
		x = g.fma(turns, number(-part), x)
	}
	square := g.mul(x, x)
	sine := g.fma(g.mul(x, square), g.polynomial(square, sineSeries()), x)
	half := g.mul(k, number(0.5))
	return g.mul(sine, g.fma(g.sub(half, g.floor(half)), number(-4), number(1)))
}

func (g *gen) sin(x value) value {
	k := g.floor(g.fma(x, number(1/math.Pi), number(0.5)))
	return g.shiftedSine(x, k, k)
}

func (g *gen) cos(x value) value {
	k := g.floor(g.fma(x, number(1/math.Pi), number(1)))
	return g.shiftedSine(x, g.sub(k, number(0.5)), k)
}
