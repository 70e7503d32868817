package random

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// A law pairs a sampler with its CDF, and the points at which to cut its range into cells.
type law struct {
	name string
	draw func(*rand.Rand) float64
	cdf  func(float64) float64
	cuts []float64
}

// pValue is that of Pearson's test, on cells pooled until each expects 20 draws.
func (l law) pValue() float64 {
	const draws, least = 200_000, 20
	r, counts := newRand(), make([]float64, len(l.cuts)+1)
	for range draws {
		cell, _ := slices.BinarySearch(l.cuts, l.draw(r))
		counts[cell]++
	}
	var statistic, freedom, seen, seenBelow, expectedBelow float64
	closeCell := func(expected float64) {
		excess := seen - seenBelow - (expected - expectedBelow)
		statistic += excess * excess / (expected - expectedBelow)
		seenBelow, expectedBelow = seen, expected
	}
	for cell, cut := range l.cuts {
		seen += counts[cell]
		if expected := draws * l.cdf(cut); expected-expectedBelow >= least && draws-expected >= least {
			closeCell(expected)
			freedom++
		}
	}
	seen = draws
	closeCell(draws)
	return distuv.ChiSquared{K: freedom}.Survival(statistic)
}

func around(mean, sd float64, round func(float64) float64) (cuts []float64) {
	for z := -5.0; z <= 5; z += 0.125 {
		cuts = append(cuts, round(mean+z*sd))
	}
	return slices.Compact(cuts)
}

func unrounded(x float64) float64 { return x }

// normalFrom is the variance from which a normal CDF is right to 1e-5, and gonum's own are not.
const normalFrom = 1e8

func countLaw(name string, draw func(*rand.Rand) float64, mean, variance float64, cdf func(float64) float64) law {
	if variance >= normalFrom {
		cdf = distuv.Normal{Mu: mean, Sigma: math.Sqrt(variance)}.CDF
	}
	return law{name, draw, cdf, around(mean, math.Sqrt(variance+1), math.Floor)}
}

func poissonLaw(mean float64) law {
	draw := func(r *rand.Rand) float64 { return Poisson(r, mean) }
	return countLaw(fmt.Sprint("Poisson ", mean), draw, mean, mean, distuv.Poisson{Lambda: mean}.CDF)
}

func binomialLaw(n, p float64) law {
	cdf := distuv.Binomial{N: n, P: p}.CDF
	if p < 1e-9 {
		cdf = distuv.Poisson{Lambda: n * p}.CDF
	}
	return countLaw(fmt.Sprint("Binomial ", n, " ", p), func(r *rand.Rand) float64 { return Binomial(r, n, p) }, n*p, n*p*(1-p), cdf)
}

func logGammaLaw(shape float64) law {
	cdf := func(y float64) float64 {
		switch {
		case shape >= normalFrom:
			return distuv.UnitNormal.CDF((y - math.Log(shape)) * math.Sqrt(shape))
		case y < -40: // the series' first term
			return math.Exp(shape*y) / math.Gamma(shape+1)
		}
		return mathext.GammaIncReg(shape, math.Exp(min(y, 700)))
	}
	draw := func(r *rand.Rand) float64 { return LogGamma(r, shape) }
	return law{fmt.Sprint("LogGamma ", shape), draw, cdf, around(math.Log(shape), math.Sqrt(1/shape)+1/shape, unrounded)}
}

var laws = []law{
	{"Uniform", Uniform, distuv.UnitUniform.CDF, around(0.5, 0.1, unrounded)},
	{"Normal", Normal, distuv.UnitNormal.CDF, around(0, 1, unrounded)},
	logGammaLaw(1e-300), logGammaLaw(1e-4), logGammaLaw(0.3), logGammaLaw(1), logGammaLaw(2.5), logGammaLaw(1e3), logGammaLaw(1e18),
	poissonLaw(0.01), poissonLaw(3), poissonLaw(31.9), poissonLaw(32), poissonLaw(77.7), poissonLaw(1e4), poissonLaw(1e15), poissonLaw(1e22),
	binomialLaw(1, 0.3), binomialLaw(12, 0.5), binomialLaw(40, 0.97), binomialLaw(64, 0.5), binomialLaw(300, 0.7), binomialLaw(1e5, 0.2),
	binomialLaw(1e15, 0.4), binomialLaw(1e22, 0.6), binomialLaw(1e18, 3e-18), binomialLaw(1e18, 1e-16), binomialLaw(1e300, 1e-297),
}

func TestGoodnessOfFit(t *testing.T) {
	for _, l := range laws {
		if p := l.pValue(); !(p > 1e-4) {
			t.Errorf("%s has the p-value %g", l.name, p)
		}
	}
}

func TestGoodnessOfFitSeesPlantedBugs(t *testing.T) {
	for _, pair := range [][2]law{
		{poissonLaw(77.7), poissonLaw(78)}, {binomialLaw(300, 0.7), binomialLaw(301, 0.7)},
		{logGammaLaw(1e-4), logGammaLaw(1.03e-4)}, {poissonLaw(1e15), poissonLaw(1e15 + 1e6)},
	} {
		pair[0].draw = pair[1].draw
		if p := pair[0].pValue(); !(p < 1e-4) {
			t.Errorf("%s passes for %s with the p-value %g", pair[1].name, pair[0].name, p)
		}
	}
}

type constantSource uint64

func (s constantSource) Uint64() uint64 { return uint64(s) }

func TestUniformExcludesItsEnds(t *testing.T) {
	for _, s := range []constantSource{0, math.MaxUint64} {
		if u := Uniform(rand.New(s)); !(u > 0 && u < 1) {
			t.Errorf("drew %v", u)
		}
	}
}

func TestExtremeArgumentsStayInTheSupport(t *testing.T) {
	r := newRand()
	sizes := []float64{0, 1, 64, 1 << 53, 1e17, 1e32, 1e33, 1e100, math.MaxFloat64}
	isCount := func(k, mean, most float64) bool {
		return k >= 0 && k <= most && k == math.Floor(k) && math.Abs(k-mean) <= 8*math.Sqrt(mean)+1e-15*mean
	}
	for range 200 {
		for _, n := range sizes {
			if k := Poisson(r, n); !isCount(k, n, math.MaxFloat64) {
				t.Fatalf("Poisson(%v) drew %v", n, k)
			}
			if y := LogGamma(r, n+1e-300); y-y != 0 {
				t.Fatalf("LogGamma(%v) drew %v", n+1e-300, y)
			}
			for _, p := range []float64{0, 5e-324, 1e-300, 1e-15, 0.3, 0.5, 1 - 0x1p-53, 1} {
				if k := Binomial(r, n, p); !isCount(k, n*p, n) || p == 1 && k != n {
					t.Fatalf("Binomial(%v, %v) drew %v", n, p, k)
				}
			}
		}
	}
}

func TestBadArgumentsGiveNaN(t *testing.T) {
	r := newRand()
	draws := []float64{LogGamma(r, 0), Binomial(r, 2.5, 0.5), Binomial(r, 3, 1.1)}
	for _, bad := range []float64{-1, math.NaN(), math.Inf(1), math.Inf(-1)} {
		draws = append(draws, LogGamma(r, bad), Poisson(r, bad), Binomial(r, bad, 0.5), Binomial(r, 3, bad))
	}
	if slices.ContainsFunc(draws, func(x float64) bool { return !math.IsNaN(x) }) {
		t.Errorf("drew %v", draws)
	}
}

func TestNoAllocation(t *testing.T) {
	r := newRand()
	for _, l := range laws {
		if n := testing.AllocsPerRun(10, func() { l.draw(r) }); n != 0 {
			t.Errorf("%s allocates %v times", l.name, n)
		}
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, l := range laws {
		b.Run(l.name, func(b *testing.B) {
			r := newRand()
			for b.Loop() {
				l.draw(r)
			}
		})
	}
}
