package ode

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

type rates = func(t float64, z, dz []float64)

// solve returns the solution at the times, and how often it called f.
func solve(s *Solver, f rates, start []float64, t0 float64, times ...float64) (out []float64, calls int) {
	copy(s.Start, start)
	out = make([]float64, len(start)*len(times))
	s.Solve(func(t float64, z, dz []float64) { calls++; f(t, z, dz) }, t0, times, out)
	return out, calls
}

// mixed repeats four equations with known solutions, which mixedAt gives.
func mixed(t float64, z, dz []float64) {
	for i := range z {
		switch i % 4 {
		case 0:
			dz[i] = z[i] * (1 - z[i])
		case 1:
			dz[i] = math.Cos(t) - z[i]
		case 2:
			dz[i] = -2 * t * z[i] * z[i]
		case 3:
			dz[i] = z[i-2]
		}
	}
}

func mixedAt(t float64, size int) []float64 {
	sin, cos := math.Sincos(t)
	return slices.Repeat([]float64{1 / (1 + 9*math.Exp(-t)), (sin + cos) / 2, 1 / (1 + t*t), (sin - cos) / 2}, size)[:size]
}

func TestErrorFollowsTheTolerance(t *testing.T) {
	times := floats.Span(make([]float64, 101), 0.5, 10) // most lie inside steps
	for _, size := range []int{1, 2, 3, 4, 7, 14, 41} {
		var calls []int
		for _, tol := range []float64{1e-6, 1e-11} {
			out, n := solve(New(size, tol, tol, 1000), mixed, mixedAt(0.5, size), 0.5, times...)
			calls = append(calls, n)
			for j, at := range times {
				for i, want := range mixedAt(at, size) {
					if got := out[i*len(times)+j]; !(math.Abs(got-want) < 30*tol) {
						t.Fatalf("size %d, tolerance %g: entry %d at %v is %v, want %v", size, tol, i, at, got, want)
					}
				}
			}
		}
		// A fifth-order method pays tenfold for five digits.
		if calls[0] > 400 || calls[1] > 12*calls[0] {
			t.Errorf("size %d takes %v calls", size, calls)
		}
	}
}

func TestEveryEntryControlsTheStep(t *testing.T) {
	for _, size := range []int{3, 15} {
		for moving := range size {
			out, _ := solve(New(size, 1e-8, 1e-8, 1000), func(t float64, _, dz []float64) {
				clear(dz)
				dz[moving] = math.Cos(t)
			}, make([]float64, size), 0, 30)
			if !(math.Abs(out[moving]-math.Sin(30)) < 1e-7) {
				t.Errorf("entry %d of %d is %v, want %v", moving, size, out[moving], math.Sin(30))
			}
		}
	}
}

func TestOutputsAreRowsEndToEnd(t *testing.T) {
	s := New(3, 1e-9, 1e-9, 100)
	copy(s.Start, []float64{10, 20, 30})
	one, two := make([]float64, 5), make([]float64, 10)
	s.Solve(func(_ float64, _, dz []float64) { copy(dz, []float64{1, 2, 3}) }, -1, []float64{-1, -1, 0, 2, 2}, one, nil, two)
	want := []float64{10, 10, 11, 13, 13, 20, 20, 22, 26, 26, 30, 30, 33, 39, 39}
	if got := slices.Concat(one, two); !floats.EqualApprox(got, want, 1e-13) || !slices.Equal(s.Start, []float64{10, 20, 30}) {
		t.Errorf("got %v from %v, want %v", got, s.Start, want)
	}
}

// each applies a scalar equation to every entry.
func each(f func(t, z float64) float64) rates {
	return func(t float64, z, dz []float64) {
		for i := range z {
			dz[i] = f(t, z[i])
		}
	}
}

func TestFailureIsAllNaNAndForgotten(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	decay := func(_, z float64) float64 { return -z }
	cases := []struct {
		name      string
		f         func(t, z float64) float64
		start, t0 float64
		times     []float64
		maxSteps  int
	}{
		{"decreasing times", decay, 1, 0, []float64{2, 1, 3}, 100},
		{"time before t0", decay, 1, 0, []float64{-1, 1}, 100},
		{"NaN time", decay, 1, 0, []float64{1, nan, 2}, 100},
		{"infinite time", decay, 1, 0, []float64{1, inf}, math.MaxInt},
		{"NaN t0", decay, 1, nan, []float64{1}, 100},
		{"infinite t0", decay, 1, -inf, []float64{1}, math.MaxInt},
		{"infinite start", decay, inf, 0, []float64{0}, 100},
		{"stiff", func(t, z float64) float64 { return 1e7 * (math.Cos(t) - z) }, 1, 0, []float64{0, 1}, 1000},
		{"blow-up", func(_, z float64) float64 { return z * z }, 1, 0, []float64{0.5, 2}, math.MaxInt},
		{"overflow", func(_, _ float64) float64 { return 1e300 }, 1, 0, []float64{1, 1e10}, 10000},
		{"NaN at once", func(_, _ float64) float64 { return nan }, 1, 0, []float64{0, 1}, math.MaxInt},
		{"NaN after t0", func(t, _ float64) float64 { return math.Sqrt(-t) }, 1, 0, []float64{1}, math.MaxInt},
		{"NaN later", func(t, _ float64) float64 { return math.Sqrt(1 - t) }, 1, 0, []float64{0.5, 2}, math.MaxInt},
	}
	for _, size := range []int{1, 14} {
		for _, c := range cases {
			s := New(size, 1e-6, 1e-6, c.maxSteps)
			before, _ := solve(s, mixed, mixedAt(0, size), 0, 1, 2)
			out, _ := solve(s, each(c.f), slices.Repeat([]float64{c.start}, size), c.t0, c.times...)
			if floats.Count(math.IsNaN, out) != len(out) {
				t.Errorf("%s gives %v", c.name, out)
			}
			if after, _ := solve(s, mixed, mixedAt(0, size), 0, 1, 2); !slices.Equal(before, after) {
				t.Errorf("%s turns the next solve from %v into %v", c.name, before, after)
			}
		}
	}
}

func TestHardButSolvable(t *testing.T) {
	cases := []struct {
		name                        string
		f                           func(t, z float64) float64
		absTol, start, t0, to, want float64
	}{
		{"NaN that a shorter step cures", func(_, z float64) float64 { return -math.Sqrt(z) }, 1e-5, 1, 0, 1.99, 0.005 * 0.005},
		{"NaN past the last time", func(t, _ float64) float64 { return 1.5 * math.Sqrt(1-t) }, 1e-8, 0, 0, 1, 1},
		{"jump", func(t, _ float64) float64 { return math.Floor(t) }, 1e-8, 0, 0, 2.5, 2},
		{"late clock", func(_, z float64) float64 { return -z }, 1e-8, 1, 1e9, 1e9 + 1, 1 / math.E},
		{"span of one ulp", func(_, z float64) float64 { return -z }, 1e-8, 1, 1, 1 + 0x1p-52, 1},
		{"tiny time scale", func(_, z float64) float64 { return -1e20 * z }, 1e-8, 1, 0, 1e-20, 1 / math.E},
		{"zero with no absolute tolerance", func(_, z float64) float64 { return -z }, 0, 0, 0, 1, 0},
		{"from zero with no absolute tolerance", func(_, z float64) float64 { return 1 - z }, 0, 0, 0, 1, 1 - 1/math.E},
	}
	for _, size := range []int{1, 14} {
		for _, c := range cases {
			out, _ := solve(New(size, 1e-8, c.absTol, 1000), each(c.f), slices.Repeat([]float64{c.start}, size), c.t0, c.to)
			if !(math.Abs(out[size-1]-c.want) < 1e-5) {
				t.Errorf("%s gives %v, want %v", c.name, out[size-1], c.want)
			}
		}
	}
}

func TestMaxStepsCountsBetweenOutputs(t *testing.T) {
	s := New(4, 1e-8, 1e-8, 20)
	if out, _ := solve(s, mixed, mixedAt(0, 4), 0, 20); !math.IsNaN(out[0]) {
		t.Errorf("one output gives %v", out)
	}
	if out, _ := solve(s, mixed, mixedAt(0, 4), 0, floats.Span(make([]float64, 41), 0, 20)...); floats.HasNaN(out) {
		t.Error("many outputs give NaN")
	}
}

func TestInverseFifthRoot(t *testing.T) {
	for x := 1e-300; x < 1e300; x *= 1.37 {
		if ratio := inverseFifthRoot(x) / math.Pow(x, -0.2); !(math.Abs(ratio-1) < 0.04) {
			t.Fatalf("at %v it is off by a factor %v", x, ratio)
		}
	}
}

func TestNoAllocationEvenWhenEmpty(t *testing.T) {
	for _, size := range []int{0, 2, 14} {
		s := New(size, 1e-6, 1e-6, 100)
		for _, times := range [][]float64{nil, {1, 2}} {
			allocations := testing.AllocsPerRun(2, func() {
				var out [28]float64
				level := float64(size)
				s.Solve(func(t float64, _, dz []float64) {
					for i := range dz {
						dz[i] = level * t
					}
				}, 0, times, out[:size*len(times)])
			})
			if allocations != 0 {
				t.Errorf("size %d allocates %v times", size, allocations)
			}
		}
	}
}

// BenchmarkPredatorPrey solves the Lotka-Volterra equations alone, and with their twelve sensitivities.
func BenchmarkPredatorPrey(b *testing.B) {
	const alpha, beta, gamma, delta = 0.55, 0.028, 0.8, 0.024
	f := func(_ float64, z, dz []float64) {
		u, v := z[0], z[1]
		uu, uv, vu, vv := alpha-beta*v, -beta*u, delta*v, delta*u-gamma
		dz[0], dz[1] = uu*u, vv*v
		if len(z) == 2 {
			return
		}
		z, dz = z[:14], dz[:14]
		dz[2], dz[3] = uu*z[2]+uv*z[3]+u, vu*z[2]+vv*z[3]
		dz[4], dz[5] = uu*z[4]+uv*z[5]-u*v, vu*z[4]+vv*z[5]
		dz[6], dz[7] = uu*z[6]+uv*z[7], vu*z[6]+vv*z[7]-v
		dz[8], dz[9] = uu*z[8]+uv*z[9], vu*z[8]+vv*z[9]+u*v
		dz[10], dz[11] = uu*z[10]+uv*z[11], vu*z[10]+vv*z[11]
		dz[12], dz[13] = uu*z[12]+uv*z[13], vu*z[12]+vv*z[13]
	}
	times := floats.Span(make([]float64, 20), 1, 20)
	for _, size := range []int{2, 14} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			s := New(size, 1e-5, 1e-3, 500)
			out, calls := solve(s, f, []float64{33, 6, 10: 1, 13: 1}[:size], 0, times...)
			for b.Loop() {
				s.Solve(f, 0, times, out)
			}
			b.ReportMetric(float64(calls), "calls")
		})
	}
}
