package linalg

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// sizes lie on both sides of every switch between loops and kernels.
var sizes = []int{1, 2, 3, 5, 7, 8, 9, 11, 12, 13, 15, 16, 17, 19, 20, 21, 23, 24, 27, 33, 34, 50, 70}

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func normals(rng *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = rng.NormFloat64()
	}
	return x
}

func nans(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }

// withUpper returns a copy of x that has k above the diagonal.
func withUpper(x []float64, n int, k float64) []float64 {
	x = slices.Clone(x)
	for i := range n {
		for j := i + 1; j < n; j++ {
			x[i*n+j] = k
		}
	}
	return x
}

// problem returns a well-conditioned factor, and a matrix whose symmetric part alone is its square.
func problem(rng *rand.Rand, n int) (l, a []float64) {
	l, a = withUpper(normals(rng, n*n), n, 0), make([]float64, n*n)
	floats.Scale(0.5/math.Sqrt(float64(n)), l)
	for i := range n {
		l[i*n+i] = 1 + rng.Float64()
	}
	factor := mat.NewDense(n, n, l)
	mat.NewDense(n, n, a).Mul(factor, factor.T())
	for i := range n {
		for j := range i {
			skew := rng.NormFloat64()
			a[i*n+j] += skew
			a[j*n+i] -= skew
		}
	}
	return l, a
}

func TestCholeskyRecoversTheFactor(t *testing.T) {
	rng := newRand()
	for _, n := range sizes {
		want, a := problem(rng, n)
		l, before := nans(n*n), slices.Clone(a)
		Cholesky(l, a, n)
		if !floats.EqualApprox(l, want, 1e-13) || !slices.Equal(l, withUpper(l, n, 0)) || !slices.Equal(a, before) {
			t.Errorf("size %d: wrong factor, or a changed", n)
		}
	}
}

func TestCholeskyOfABadMatrixIsAllNaN(t *testing.T) {
	rng := newRand()
	for _, n := range []int{1, 2, 5, choleskyKernelsFrom} {
		_, good := problem(rng, n)
		for at := range good {
			for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), -100} {
				l, a := make([]float64, n*n), slices.Clone(good)
				a[at] = bad
				if Cholesky(l, a, n); !floats.Same(l, nans(n*n)) {
					t.Fatalf("size %d with %v at %d has the factor %v", n, bad, at, l)
				}
			}
		}
		l := make([]float64, n*n)
		if Cholesky(l, make([]float64, n*n), n); !floats.Same(l, nans(n*n)) {
			t.Errorf("zeros of size %d have the factor %v", n, l)
		}
	}
}

func TestPullbackMatchesDifferences(t *testing.T) {
	rng := newRand()
	for _, n := range sizes {
		l, a := problem(rng, n)
		dl, da := normals(rng, n*n), nans(n*n)
		CholeskyPullback(da, withUpper(l, n, math.NaN()), withUpper(dl, n, math.NaN()), n)
		if m := mat.NewDense(n, n, da); !mat.Equal(m, m.T()) {
			t.Errorf("size %d: the adjoint is not symmetric", n)
		}
		for range 4 {
			direction := normals(rng, n*n)
			along := func(h float64) float64 {
				Cholesky(l, floats.AddScaledTo(make([]float64, n*n), a, h, direction), n)
				return floats.Dot(l, dl)
			}
			got, want := floats.Dot(da, direction), (along(1e-6)-along(-1e-6))/2e-6
			if !(math.Abs(got-want) < 1e-6) {
				t.Errorf("size %d: slope %v, differences give %v", n, got, want)
			}
		}
	}
}

func TestSolvesUndoAProduct(t *testing.T) {
	rng := newRand()
	for _, n := range sizes {
		l, _ := problem(rng, n)
		factor := mat.NewDense(n, n, l)
		for _, columns := range []int{1, 2, 3, 9, 70, 5000 / n} {
			want := normals(rng, n*columns)
			check := func(name string, solve func(x, l, b []float64, n int), m mat.Matrix) {
				x, b := nans(len(want)), make([]float64, len(want))
				mat.NewDense(n, columns, b).Mul(m, mat.NewDense(n, columns, want))
				before := slices.Clone(b)
				solve(x, withUpper(l, n, math.NaN()), b, n)
				if !floats.EqualApprox(x, want, 1e-12) || !slices.Equal(b, before) {
					t.Errorf("%s of %d×%d: wrong solution, or b changed", name, n, columns)
				}
			}
			check("SolveLower", SolveLower, factor)
			check("SolveTransposed", SolveTransposed, factor.T())
		}
	}
}

func TestNoAllocationOrPanicOnEmptyOrNaN(t *testing.T) {
	for _, n := range []int{0, 2, 50} {
		_, good := problem(newRand(), max(n, 1))
		for _, a := range [][]float64{good[:n*n], nans(n * n)} {
			l, out := make([]float64, n*n), make([]float64, n*n)
			allocations := testing.AllocsPerRun(2, func() {
				Cholesky(l, a, n)
				CholeskyPullback(out, l, a, n)
				for _, size := range []int{0, n, n * n} {
					SolveLower(out[:size], l, a[:size], n)
					SolveTransposed(out[:size], l, a[:size], n)
				}
			})
			if allocations != 0 {
				t.Errorf("size %d allocates %v times", n, allocations)
			}
		}
	}
}
