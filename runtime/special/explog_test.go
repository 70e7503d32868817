package special

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func wide(x float64) *big.Float { return big.NewFloat(x).SetPrec(160) }

// wideExp is (e^(x/2²⁰))^(2²⁰), by Taylor's series and repeated squaring.
func wideExp(x float64) *big.Float {
	small, sum := wide(x/0x1p20), wide(1)
	for n := 12.0; n > 0; n-- {
		sum.Mul(sum, small).Quo(sum, wide(n)).Add(sum, wide(1))
	}
	for range 20 {
		sum.Mul(sum, sum)
	}
	return sum
}

// inUlps returns |miss| in units of the spacing of float64 at x.
func inUlps(miss *big.Float, x float64) float64 {
	x = math.Abs(x)
	ulps, _ := miss.Quo(miss, wide(math.Nextafter(x, math.Inf(1))-x)).Float64()
	return math.Abs(ulps)
}

// logError is how far y is from log x, which to first order is x·e⁻ʸ − 1.
func logError(x *big.Float, y float64) float64 {
	x.Mul(x, wideExp(-y))
	return inUlps(x.Sub(x, wide(1)), y)
}

func TestWithinTwoUlps(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	between := func(low, high float64) float64 { return low + (high-low)*rng.Float64() }
	expError := func(x float64) float64 { return inUlps(wide(0).Sub(wideExp(x), wide(Exp(x))), Exp(x)) }
	plainError := func(x float64) float64 { return logError(wide(x), Log(x)) }
	log1pError := func(x float64) float64 { return logError(wide(0).Add(wide(1), wide(x)), Log1p(x)) }
	for name, trial := range map[string]func() float64{
		"Exp near 0":     func() float64 { return expError(between(-2, 2)) },
		"Exp":            func() float64 { return expError(between(-700, 700)) },
		"Exp, huge":      func() float64 { return expError(between(700, 709.78)) },
		"Exp, tiny":      func() float64 { return expError(between(-746, -700)) },
		"Log near 1":     func() float64 { return plainError(between(0.98, 1.02)) },
		"Log, one table": func() float64 { return plainError(between(0.5, 2)) },
		"Log":            func() float64 { return plainError(math.Float64frombits(1 + rng.Uint64N(0x7ff<<52-1))) },
		"Log, denormal":  func() float64 { return plainError(math.Float64frombits(1 + rng.Uint64N(1<<52)>>rng.IntN(52))) },
		"Log1p":          func() float64 { return log1pError(between(-1, 3)) },
		"Log1p near 0":   func() float64 { return log1pError(math.Ldexp(between(-1, 1), -rng.IntN(60))) },
	} {
		worst := 0.0
		for range 5000 {
			worst = max(worst, trial())
		}
		t.Logf("%s: %.2f ulps", name, worst)
		if !(worst <= 2) {
			t.Errorf("%s is off by %v ulps", name, worst)
		}
	}
}

// Each call waits for the last, as in the density of a small model.
func BenchmarkLatency(b *testing.B) {
	for _, c := range []struct {
		name string
		step func(float64) float64
	}{
		{"Exp", func(x float64) float64 { return Exp(-x) }},
		{"math.Exp", func(x float64) float64 { return math.Exp(-x) }},
		{"Log", func(x float64) float64 { return Log(x + 2) }},
		{"math.Log", func(x float64) float64 { return math.Log(x + 2) }},
		{"Log1p", func(x float64) float64 { return Log1p(x + 2) }},
		{"math.Log1p", func(x float64) float64 { return math.Log1p(x + 2) }},
		{"LogRising", func(x float64) float64 { return LogRising(x+12, 0.3) }},
		{"LogGammaP", func(x float64) float64 { return LogGammaP(3.5, x+4) }},
		{"LogBetaI", func(x float64) float64 { return LogBetaI(1e6+x, 1e6, 0.5, 0.5) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			x := 0.5
			for range b.N {
				x = c.step(x)
			}
		})
	}
}
