package vec

import (
	"math"
	"slices"
	"testing"
)

func TestMaxOf(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		if got := MaxOf(nil); got != -inf {
			t.Errorf("MaxOf(nil) = %v", got)
		}
		for n := range 70 {
			for at := range n {
				for _, top := range []float64{-11, 0, inf, nan, -nan} {
					x := slices.Repeat([]float64{-12, -inf, -most}, n)[:n]
					x[at] = top
					if got := MaxOf(x); !identical(got, top) {
						t.Fatalf("MaxOf(%v) = %v", x, got)
					}
				}
			}
		}
	})
}

func TestMaxRelativeError(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		if got := MaxRelativeError(nil, nil, nil, 1, 2); !identical(got, 0) {
			t.Errorf("no errors give %v", got)
		}
		for n := range 40 {
			for at := range n {
				for _, c := range []struct{ e, x, y, want float64 }{
					{-33, -1, 3, 3}, {22, 3, 1, 2}, {inf, 1, 1, inf}, {nan, 1, 1, nan}, {-nan, 1, 1, nan}, {0, 1, inf, nan}, {0, nan, 1, nan},
				} {
					e, x, y := slices.Repeat([]float64{-1}, n), make([]float64, n), make([]float64, n)
					e[at], x[at], y[at] = c.e, c.x, c.y
					if got := MaxRelativeError(e, x, y, 1, 2); !identical(got, c.want) {
						t.Fatalf("%+v at %d of %d gives %v", c, at, n, got)
					}
				}
			}
		}
	})
}

func sumSoftplusOnly(x []float64) float64 { return SumSoftplus(make([]float64, len(x)), x) }

func TestSumsOfSpecialValues(t *testing.T) {
	cases := []struct {
		name       string
		sum        func([]float64) float64
		a, b, want float64
	}{
		{"Sum", Sum, inf, 1, inf}, {"Sum", Sum, inf, -inf, nan}, {"Sum", Sum, nan, 1, nan},
		{"SumLog", SumLog, 0, most, -inf}, {"SumLog", SumLog, negZero, 1, -inf}, {"SumLog", SumLog, inf, least, inf},
		{"SumLog", SumLog, inf, 0, nan}, {"SumLog", SumLog, -1, -1, nan}, {"SumLog", SumLog, -least, 1, nan},
		{"SumLog", SumLog, nan, 1, nan}, {"SumLog", SumLog, -inf, 1, nan},
		{"SumSoftplus", sumSoftplusOnly, inf, -inf, inf}, {"SumSoftplus", sumSoftplusOnly, nan, 1, nan},
		{"SumSoftplus", sumSoftplusOnly, -nan, 1, nan},
	}
	onEveryPath(t, func(t *testing.T) {
		for _, c := range cases {
			for _, n := range []int{2, 7, 63} {
				for at := range n {
					x := slices.Repeat([]float64{1}, n)
					x[at], x[(at+1)%n] = c.a, c.b
					if got := c.sum(x); !identical(got, c.want) {
						t.Fatalf("%s(%v) = %v, want %v", c.name, x, got, c.want)
					}
				}
			}
		}
	})
}

func TestSumsOfLogsKeepTheirDigits(t *testing.T) {
	cases := []struct {
		name  string
		sum   func([]float64) float64
		exact func(exact) exact
		over  []interval
	}{
		// The narrow intervals make the product grow or shrink as fast as it can.
		{"SumLog", SumLog, exact.log, append([]interval{{1.49, 1.4999}, {0.75, 0.76}, {1e308, most}}, positives...)},
		{"SumSoftplus", sumSoftplusOnly, exact.softplus, []interval{{-1e-9, 1e-9}, {-5, 5}, {-40, -30}, {-800, 800}, {-most, -1}}},
	}
	for _, c := range cases {
		for _, r := range c.over {
			x := r.sample(3 * maxFactors)
			sums, sizes := []exact{exactly(0)}, []float64{0}
			for i, v := range x {
				term := c.exact(exactly(v))
				sums, sizes = append(sums, sums[i].add(term)), append(sizes, sizes[i]+math.Abs(term.rounded()))
			}
			onEveryPath(t, func(t *testing.T) {
				for _, n := range append(lengths, len(x)) {
					got, want := c.sum(x[:n]), sums[n].rounded()
					if !(math.Abs(got-want) <= 1e-16*float64(n)+1e-15*sizes[n]) {
						t.Fatalf("%s of %d in %v is %v, want %v", c.name, n, r, got, want)
					}
				}
			})
		}
	}
}

func TestWeightedSumsNoticeAnyWeightButOne(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for n := range 70 {
			x := normals(n)
			positive, logistic := make([]float64, n), make([]float64, n)
			Exp(positive, x)
			for at := range n + 1 { // the last leaves the first n weights at 1
				for _, weight := range []float64{0, -1, 2, 1.5} {
					w := slices.Repeat([]float64{1}, n+1)
					w[at] = weight
					var logs, softpluses float64
					for i, v := range x {
						logs, softpluses = logs+w[i]*v, softpluses+w[i]*plainSoftplus(v)
					}
					if got := DotLog(w[:n], positive); !near(got, logs) {
						t.Fatalf("DotLog with weights %v is %v, want %v", w[:n], got, logs)
					}
					if got := DotSoftplus(logistic, w, x); !near(got, softpluses) {
						t.Fatalf("DotSoftplus with weights %v is %v, want %v", w[:n], got, softpluses)
					}
					if !slices.EqualFunc(logistic, x, func(got, v float64) bool { return near(got, plainLogistic(v)) }) {
						t.Fatalf("DotSoftplus of %v sets logistic to %v", x, logistic)
					}
				}
			}
		}
	})
}

func TestOnlyAZeroWeightAnnihilates(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for _, n := range []int{1, 7, 63} {
			for at := range n {
				for _, v := range []float64{0, -1, inf, -inf, nan} {
					for _, weight := range []float64{0, negZero, 2} {
						w, x := slices.Repeat([]float64{1}, n), slices.Repeat([]float64{2}, n)
						w[at], x[at] = weight, v
						check := func(name string, got float64, f func(float64) float64) {
							want := float64(n-1)*f(2) + either(weight == 0, 0, weight*f(v))
							if !identical(got, want) && (math.IsInf(want, 0) || !near(got, want)) {
								t.Fatalf("%s of %d rows, one of them %v with weight %v, is %v, want %v", name, n, v, weight, got, want)
							}
						}
						check("DotLog", DotLog(w, x), math.Log)
						check("DotSoftplus", DotSoftplus(x, w, x), plainSoftplus)
					}
				}
			}
		}
	})
}
