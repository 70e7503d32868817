package vec

import (
	"flag"
	"math"
	"slices"
	"testing"
)

var samples = flag.Int("samples", 1000, "points per interval in TestAccuracy")

// An interval is sampled evenly, or evenly in the logarithm if its ends are far apart and of one sign.
type interval struct{ lo, hi float64 }

func (r interval) sample(n int) []float64 {
	rng, x := newRand(), []float64{r.lo, r.hi}
	for range n {
		if ratio := r.hi / r.lo; r.lo != 0 && r.hi != 0 && (ratio > 1e3 || !math.Signbit(ratio) && ratio < 1e-3) {
			a, b := math.Float64bits(r.lo), math.Float64bits(r.hi)
			x = append(x, math.Float64frombits(min(a, b)+rng.Uint64N(max(a, b)-min(a, b))))
		} else {
			x = append(x, r.lo+(r.hi-r.lo)*rng.Float64())
		}
	}
	return x
}

const least, most = math.SmallestNonzeroFloat64, math.MaxFloat64

var (
	positives = []interval{{least, most}, {least, 1e-300}, {1e-20, 1}, {0.5, 3}, {0.99, 1.01}, {1, 20}, {1e-290, 1e290}}
	reals     = []interval{
		{least, most}, {-most, -least}, {least, 1e-300}, {1e-20, 1}, {-1, -1e-20}, {-1, 1}, {-5, 5}, {-45, 45},
		{-750, 750}, {-746, -700}, {709, 710}, {709.782712893383, 709.782712893385}, {-745.13321910195, -745.13321910193},
	}
	// The assembly for LogGamma and Digamma hands a call to Go if any x is outside stirlingRange.
	stirlingRange  = []interval{{0x1p-1000, 0x1p1000}, {1e-20, 1}, {0.01, 3}, {0.99, 1.01}, {1.99, 2.01}, {1, 20}, {8, 1e6}}
	beyondStirling = []interval{{-9.5, 9.5}, {least, 1e-300}, {1e300, most}}
)

func firstOutput(dst, x []float64)  { SoftplusLogistic(dst, make([]float64, len(x)), x) }
func secondOutput(dst, x []float64) { SoftplusLogistic(make([]float64, len(x)), dst, x) }
func sideOutput(dst, x []float64)   { SumSoftplus(dst, x) }

var (
	logisticEdges = [][2]float64{{0, 0.5}, {negZero, 0.5}, {inf, 1}, {-inf, 0}}
	softplusEdges = [][2]float64{{0, math.Ln2}, {inf, inf}, {-inf, 0}}
)

// A tolerance is in ulps. A result smaller than floor is judged in ulps of floor.
type tolerance struct{ assembly, portable, floor float64 }

var accuracyCases = []struct {
	name   string
	kernel func(dst, x []float64)
	exact  func(exact) exact
	over   []interval
	edges  [][2]float64 // arguments and their exact results
	within tolerance
}{
	{"Exp", Exp, exact.exp, reals, [][2]float64{{0, 1}, {negZero, 1}, {inf, inf}, {-inf, 0}}, tolerance{2, 4, 0}},
	{"Expm1", Expm1, exact.expm1, reals, [][2]float64{{0, 0}, {negZero, negZero}, {inf, inf}, {-inf, -1}}, tolerance{2, 4, 0}},
	{
		"Log", Log, exact.log, positives,
		[][2]float64{{1, 0}, {0, -inf}, {negZero, -inf}, {inf, inf}, {-inf, nan}, {-1, nan}, {-least, nan}}, tolerance{2, 2, 0},
	},
	{
		"Log1p", Log1p, exact.log1p, append([]interval{{-0.999, 0}, {-0.5, -least}, {-1 + 0x1p-53, -1 + 1e-12}}, positives...),
		[][2]float64{{0, 0}, {-1, -inf}, {inf, inf}, {-inf, nan}, {-1.5, nan}, {-most, nan}}, tolerance{2, 2, 0},
	},
	{"Tanh", Tanh, exact.tanh, reals, [][2]float64{{0, 0}, {negZero, negZero}, {inf, 1}, {-inf, -1}}, tolerance{3, 3, 0}},
	{"Logistic", Logistic, exact.logistic, reals, logisticEdges, tolerance{3, 3, 0}},
	{"Softplus", Softplus, exact.softplus, reals, softplusEdges, tolerance{3, 3, 0}},
	{"SoftplusLogistic's softplus", firstOutput, exact.softplus, reals, softplusEdges, tolerance{3, 3, 0}},
	{"SoftplusLogistic's logistic", secondOutput, exact.logistic, reals, logisticEdges, tolerance{3, 3, 0}},
	{"SumSoftplus's logistic", sideOutput, exact.logistic, reals, logisticEdges, tolerance{3, 3, 0}},
	{"LogGamma", LogGamma, exact.logGamma, stirlingRange, [][2]float64{{0, inf}, {-3, inf}, {inf, inf}}, tolerance{6, 16, 2}},
	{"Digamma", Digamma, exact.digamma, stirlingRange, [][2]float64{{0, -inf}, {-3, nan}, {inf, inf}, {-inf, nan}}, tolerance{6, 10, 2}},
	{"LogGamma elsewhere", LogGamma, exact.logGamma, beyondStirling, nil, tolerance{8, 8, 4}},
	{"Digamma elsewhere", Digamma, exact.digamma, beyondStirling, nil, tolerance{8, 8, 4}},
}

func TestAccuracy(t *testing.T) {
	for _, c := range accuracyCases {
		var xs, wants [][]float64
		for _, r := range c.over {
			x := r.sample(*samples)
			want := make([]float64, len(x))
			apply(want, x, func(v float64) float64 { return c.exact(exactly(v)).rounded() })
			xs, wants = append(xs, x), append(wants, want)
		}
		onEveryPath(t, func(t *testing.T) {
			worst, at := 0.0, 0.0
			for k, x := range xs {
				got := make([]float64, len(x))
				c.kernel(got, x)
				for i, want := range wants[k] {
					err := ulps(got[i], want)
					if math.Abs(want) < c.within.floor && !math.IsNaN(got[i]) {
						err = math.Abs(got[i]-want) / (c.within.floor * 0x1p-52)
					}
					if err > worst {
						worst, at = err, x[i]
					}
				}
			}
			t.Logf("%s: %.3g ulps at %v", c.name, worst, at)
			if limit := either(active == portable, c.within.portable, c.within.assembly); worst > limit {
				t.Errorf("%s may err by only %v ulps", c.name, limit)
			}
		})
	}
}

func TestEdgesInEveryLane(t *testing.T) {
	const n, ordinary = 59, 2.5
	onEveryPath(t, func(t *testing.T) {
		for _, c := range accuracyCases {
			usual := c.exact(exactly(ordinary)).rounded()
			for _, edge := range append([][2]float64{{nan, nan}, {-nan, nan}}, c.edges...) {
				for at := range n {
					x := slices.Repeat([]float64{ordinary}, n)
					x[at] = edge[0]
					c.kernel(x, x)
					if !identical(x[at], edge[1]) {
						t.Fatalf("%s(%v) in row %d is %v, want %v", c.name, edge[0], at, x[at], edge[1])
					}
					if x[at] = usual; !near(slices.Min(x), usual) || !near(slices.Max(x), usual) {
						t.Fatalf("%s(%v) in row %d spoils other rows: %v", c.name, edge[0], at, x)
					}
				}
			}
		}
	})
}
