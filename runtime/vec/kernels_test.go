package vec

import (
	"math"
	"slices"
	"testing"
	"unsafe"
)

func TestEveryLengthAndOffset(t *testing.T) {
	const margin, canary = 16, 12345.0
	onEveryPath(t, func(t *testing.T) {
		rng := newRand()
		for _, c := range allCases {
			for _, n := range lengths {
				var buffers [][]float64
				s := c.arguments(rng, func() []float64 {
					buf := slices.Repeat([]float64{canary}, n+2*margin)
					buffers = append(buffers, buf)
					return buf[margin/2+rng.IntN(8):][:n]
				})
				before := make([][]float64, len(s))
				for k := range s {
					before[k] = slices.Clone(s[k])
					if k > 0 {
						s[k] = s[k][:n+rng.IntN(8)] // only the first slice sets the length
					}
				}
				c.check(t, s, near)
				for k, buf := range buffers {
					if k >= c.outputs && !slices.Equal(s[k][:n], before[k]) {
						t.Fatalf("%s of %d rows changed input %d", c.name, n, k)
					}
					copy(s[k], slices.Repeat([]float64{canary}, n))
					if slices.Min(buf) != canary || slices.Max(buf) != canary {
						t.Fatalf("%s of %d rows wrote outside slice %d", c.name, n, k)
					}
				}
			}
		}
	})
}

func TestOutputMayBeAnInput(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		rng := newRand()
		for _, c := range allCases {
			for pair := range c.outputs * c.inputs {
				for _, n := range []int{1, 7, 63, 127, maxFactors + 7} {
					s := c.arguments(rng, func() []float64 { return make([]float64, n) })
					s[pair/c.inputs] = s[c.outputs+pair%c.inputs]
					c.check(t, s, near)
				}
			}
		}
	})
}

func TestNilSlices(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for _, c := range allCases {
			c.check(t, make([][]float64, c.outputs+c.inputs), identical)
		}
	})
}

func TestShortSlicePanicsWhateverItsCapacity(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for _, c := range allCases {
			for short := 1; short < c.outputs+c.inputs; short++ {
				s := c.arguments(newRand(), func() []float64 { return make([]float64, 9) })
				s[short] = s[short][:8]
				if !panics(func() { c.call(s) }) {
					t.Errorf("%s accepts a short slice %d", c.name, short)
				}
			}
		}
	})
}

func TestArithmeticOnSpecialValues(t *testing.T) {
	values := []float64{0, negZero, 1, -1.5, 0.75, 0x1p-1074, -0x1p-1030, 0x1p52 + 1, -0x1p60, inf, -inf, nan, -nan}
	onEveryPath(t, func(t *testing.T) {
		for _, c := range arithmeticCases {
			// Every combination of values, each in a whole vector and alone.
			n := int(math.Pow(float64(len(values)), float64(c.inputs)))
			s := c.arguments(newRand(), func() []float64 { return make([]float64, n) })
			for i := range n {
				one, rest := [][]float64{{0}}, i
				for _, column := range s[1:] {
					column[i], rest = values[rest%len(values)], rest/len(values)
					one = append(one, column[i:i+1])
				}
				c.check(t, one, c.sameRounding)
			}
			c.check(t, s, c.sameRounding)
		}
	})
}

// sameRounding demands the same bits, unless the product that underflows may be fused with a sum.
func (c kernelCase) sameRounding(got, want float64) bool {
	return identical(got, want) || c.name == "MulAdd" && ulps(got, want) <= 1
}

func TestNoAllocationOrEscape(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for _, c := range allCases {
			s := c.arguments(newRand(), func() []float64 { return make([]float64, 45) })
			if n := testing.AllocsPerRun(2, func() { c.call(s) }); n != 0 {
				t.Errorf("%s allocates %v times", c.name, n)
			}
		}
		ix := NewIndex([]int32{2, 0, 2}, 3)
		onStack := func() {
			var x, y [3]float64
			Exp(x[:], y[:])
			Linear2(x[:], 1, Sum(x[:]), x[:], SumSoftplus(y[:], x[:]), y[:])
			Fill(x[:], DotSoftplus(x[:], y[:], x[:])+DotLog(x[:], y[:]))
			MatVec(x[:], y[:], 0, y[:])
			MatTVec(x[:], y[:], 0, y[:])
			ix.Gather(x[:], y[:], 0)
			ix.ScatterAdd(x[:], y[:], 0)
		}
		if n := testing.AllocsPerRun(2, onStack); n != 0 {
			t.Errorf("arrays on the stack cost %v allocations", n)
		}
	})
}

func TestMake(t *testing.T) {
	for n := range 200 {
		x := Make(n)
		if len(x) != n || slices.ContainsFunc(x, func(v float64) bool { return v != 0 }) {
			t.Fatalf("Make(%d) = %v", n, x)
		}
		if n > 0 && uintptr(unsafe.Pointer(&x[0]))%64 != 0 {
			t.Fatalf("Make(%d) starts at %p", n, &x[0])
		}
	}
}

func TestEnvironmentOnlyLowersThePath(t *testing.T) {
	for _, c := range []struct {
		best  isa
		limit string
		want  isa
	}{
		{avx512, "", avx512}, {avx512, "avx512", avx512}, {avx512, "avx2", avx2}, {avx512, "portable", portable},
		{avx2, "avx512", avx2}, {portable, "avx2", portable}, {avx2, "sse", avx2},
	} {
		if got := capped(c.best, c.limit); got != c.want {
			t.Errorf("%s capped at %q is %s", isaNames[c.best], c.limit, isaNames[got])
		}
	}
}
