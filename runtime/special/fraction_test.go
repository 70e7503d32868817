package special

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mathext"
)

func TestModerateTailsMatchGonum(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	shape := func() float64 { // whole ones end a fraction early
		if r.IntN(3) == 0 {
			return float64(1 + r.IntN(50))
		}
		return 0.25 * math.Pow(200, r.Float64())
	}
	check := func(name string, shape, value, slope float64, mass func(shape float64) float64) {
		t.Helper()
		h := 1e-3 * math.Sqrt(shape)
		change := func(h float64) float64 { return math.Log(mass(shape+h)/mass(shape-h)) / (2 * h) }
		if want, wantSlope := math.Log(mass(shape)), (4*change(h)-change(2*h))/3; !near(value, want, 1e-12, 1e-12) || !near(slope, wantSlope, 1e-8, 1e-9) {
			t.Fatalf("%s is %v with slope %v, want %v and %v", name, value, slope, want, wantSlope)
		}
	}
	for range 2000 {
		a, b, share := shape(), shape(), r.Float64()
		x := 1 + 3*(a+2)*r.Float64()
		name := fmt.Sprint(a, b, share, x)
		check("P at "+name, a, LogGammaP(a, x), LogGammaPShapeSlope(a, x), func(a float64) float64 { return mathext.GammaIncReg(a, x) })
		check("Q at "+name, a, LogGammaQ(a, x), LogGammaQShapeSlope(a, x), func(a float64) float64 { return mathext.GammaIncRegComp(a, x) })
		i := lowerBetaTail(a, b, share, 1-share)
		check("I in a at "+name, a, i.log, i.slopeA, func(a float64) float64 { return mathext.RegIncBeta(a, b, share) })
		check("I in b at "+name, b, i.log, i.slopeB, func(b float64) float64 { return mathext.RegIncBeta(a, b, share) })
	}
}

func BenchmarkTails(b *testing.B) {
	for _, c := range [][2]float64{{1.1, 0.5}, {0.5, 1.5}, {1.1, 5}, {8, 5}, {50, 52}} {
		b.Run(fmt.Sprint("gamma", c), func(b *testing.B) {
			for b.Loop() {
				gammaTail(c[0], c[1])
			}
		})
	}
	for _, c := range [][3]float64{{2, 0.5, 0.4}, {0.5, 2, 0.1}, {0.5, 10, 0.2}, {8, 12, 0.3}, {3, 40, 0.2}} {
		b.Run(fmt.Sprint("beta", c), func(b *testing.B) {
			for b.Loop() {
				betaTail(c[0], c[1], c[2])
			}
		})
	}
}
