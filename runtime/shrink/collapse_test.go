package shrink

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// A table has its first column in one array and the rest in another.
type table struct {
	n               int
	weights, key, x []float64
}

func randomTable(rng *rand.Rand, n, columns, groups int) table {
	return table{
		n:   n,
		key: tabulate(n, func(int) float64 { return float64(rng.IntN(groups)) }),
		x:   tabulate(n*columns, func(int) float64 { return rng.NormFloat64() }),
	}
}

func (d table) column(j int) []float64 { return d.x[j*d.n:][:d.n] }

func (d table) collapse() *Rows {
	return Collapse(d.n, d.weights, [][]float64{d.key}, [][]float64{d.x[:d.n], d.x[d.n:]})
}

// squares returns each key's Σ w·(Σ cⱼ·xⱼ)², rounding each residual only once.
func squares(key, weights, x, c []float64) map[float64]float64 {
	sums := map[float64]float64{}
	sum, term := new(big.Float).SetPrec(200), new(big.Float).SetPrec(200)
	for i := range key {
		if weights != nil && weights[i] == 0 {
			continue
		}
		sum.SetFloat64(0)
		for j, coef := range c {
			sum.Add(sum, term.Mul(big.NewFloat(coef), big.NewFloat(x[j*len(key)+i])))
		}
		residual, _ := sum.Float64()
		if weights != nil {
			residual *= math.Sqrt(weights[i])
		}
		sums[key[i]] += residual * residual
	}
	return sums
}

// check collapses d and compares each group's sum of squares at the coefficients c, the intercept's first.
func (d table) check(t *testing.T, name string, c []float64, tolerance float64) *Rows {
	t.Helper()
	before := fmt.Sprint(d)
	r := d.collapse()
	if fmt.Sprint(d) != before {
		t.Fatalf("%s: the arguments changed", name)
	}
	want := squares(d.key, d.weights, append(slices.Repeat([]float64{1}, d.n), d.x...), c)
	got := squares(r.Take(d.key), nil, slices.Concat(r.Intercept(), r.Column(0), r.Column(1)), c)
	if len(got) != len(want) || len(r.Intercept()) != r.Len() || len(r.Column(0)) != r.Len() {
		t.Fatalf("%s: %d rows in %d groups, want %d groups", name, r.Len(), len(got), len(want))
	}
	for key := range want {
		if !(math.Abs(got[key]-want[key]) <= tolerance*want[key]) {
			t.Fatalf("%s: group %v has the sum of squares %v, want %v", name, key, got[key], want[key])
		}
	}
	return r
}

func TestCollapseKeepsSumsOfSquares(t *testing.T) {
	rng := newRand()
	for trial := range 200 {
		n, columns, groups := 1+rng.IntN(1<<rng.IntN(11)), 1+rng.IntN(8), 1<<rng.IntN(8)
		if trial < 8 {
			n = 10_000 // several windows
		}
		d := randomTable(rng, n, columns, groups)
		if trial%2 == 0 {
			slices.Sort(d.key)
		}
		if trial%3 > 0 {
			d.weights = tabulate(n, func(int) float64 { return rng.ExpFloat64() })
		}
		for i := 0; trial%3 == 2 && i < n; i += 1 + rng.IntN(5) {
			d.weights[i], d.x[i], d.x[len(d.x)-n+i] = 0, math.NaN(), math.Inf(1)
		}
		name := fmt.Sprintf("trial %d, %d×%d in %d groups", trial, n, columns, groups)
		r := d.check(t, name, tabulate(1+columns, func(int) float64 { return rng.NormFloat64() }), 1e-11)
		if most := groups * (1 + columns); n >= 2*most {
			if runs := len(slices.Compact(slices.Clone(r.Take(d.key)))); r.Len() > most || runs > groups {
				t.Errorf("%s: %d rows in %d runs", name, r.Len(), runs)
			}
		}
	}
}

func TestCollapseWithoutKeysOrColumns(t *testing.T) {
	const n = 9000
	r := Collapse(n, nil, nil, [][]float64{tabulate(n, func(i int) float64 { return float64(i) })})
	// R is ±[√n, √n·mean; 0, √n·sd].
	got := slices.Concat(r.Intercept(), r.Column(0))
	for i, want := range []float64{1, 0, (n - 1.0) / 2, math.Sqrt((n*n - 1.0) / 12)} {
		if len(got) != 4 || !(math.Abs(math.Abs(got[i])/math.Sqrt(n)-want) <= 1e-13*want) {
			t.Fatalf("R is %v", got)
		}
	}
	if got := Collapse(3, []float64{1, 3, 5}, nil, nil).Intercept(); len(got) != 1 || math.Abs(math.Abs(got[0])-3) > 1e-15 {
		t.Errorf("the intercept alone is %v, want ±3", got)
	}
}

func TestCollapseKeepsDigitsBesideALargeMean(t *testing.T) {
	rng := newRand()
	d := randomTable(rng, 3000, 2, 2)
	for i := range d.n {
		d.x[i] = 1e8 + float64(2*rng.IntN(2)-1)
	}
	// Only the first row, which holds √n times the mean, is rounded at that scale.
	d.check(t, "mean", []float64{-1e8, 1, 0.5}, 1e-8)
	spread := func() float64 { return math.Abs(Collapse(d.n, d.weights, nil, [][]float64{d.column(0)}).Column(0)[1]) }
	for _, outlier := range []bool{false, true} {
		if outlier {
			d.weights = slices.Repeat([]float64{1}, d.n)
			d.weights[0], d.x[0] = 1e-40, 0.123
		}
		var n, sum float64
		for _, y := range d.column(0) {
			if y > 1 {
				n, sum = n+1, sum+(y-1e8)
			}
		}
		if got, want := spread(), math.Sqrt(n-sum*sum/n); !(math.Abs(got/want-1) < 1e-14) {
			t.Errorf("outlier %v: the spread is %v, want %v", outlier, got, want)
		}
	}
}

func TestCollapseOfDegenerateColumns(t *testing.T) {
	rng := newRand()
	const columns = 40
	for name, entry := range map[string]func(d table, i, j int) float64{
		"equal":    func(d table, i, _ int) float64 { return d.x[i] },
		"scaled":   func(d table, i, j int) float64 { return d.x[i]*float64(j) + 0.1 },
		"zero":     func(table, int, int) float64 { return 0 },
		"by group": func(d table, i, j int) float64 { return d.key[i] + 0.1*float64(j) },
	} {
		d := randomTable(rng, 400, columns, 3)
		for j := 1; j < columns-1; j++ {
			copy(d.column(j), tabulate(d.n, func(i int) float64 { return entry(d, i, j) }))
		}
		r := d.check(t, name, tabulate(1+columns, func(int) float64 { return rng.NormFloat64() }), 1e-12)
		if constant := name == "zero" || name == "by group"; constant && r.Len() != 3*3 {
			t.Errorf("%s: %d rows remain", name, r.Len())
		}
	}
}

func TestCollapseOfExtremeScales(t *testing.T) {
	for _, scale := range []float64{1e-250, 1e-160, 1e-31, 1e31, 1e160, 1e250} {
		d := randomTable(newRand(), 2000, 3, 2)
		for i := range d.n {
			d.column(0)[i] *= scale
			d.column(2)[i] /= scale
		}
		d.check(t, fmt.Sprint(scale), []float64{1, 1 / scale, -1, scale}, 1e-12)
	}
}

func TestNonFiniteDataStaysSoInItsGroupAlone(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		for at := range 2 * 20 {
			d := randomTable(newRand(), 20, 2, 2)
			d.x[at] = bad
			r := d.collapse()
			sums := map[float64]float64{}
			for i, key := range r.Take(d.key) {
				sums[key] += r.Column(at / d.n)[i]
			}
			spoiled, other := sums[d.key[at%d.n]], sums[1-d.key[at%d.n]]
			if r.Len() == d.n || spoiled-spoiled == 0 || other-other != 0 {
				t.Fatalf("%v at %d leaves %d rows with the sums %v", bad, at, r.Len(), sums)
			}
		}
	}
}

func TestTinyGroupsAreNotCopied(t *testing.T) {
	d := randomTable(newRand(), 2*sampleFrom, 4, sampleFrom)
	if r := d.collapse(); r.Len() != d.n || !same(r.Column(0), d.column(0)) || !same(r.Take(d.key), d.key) {
		t.Errorf("%d rows of %d remain, or were copied", r.Len(), d.n)
	}
}

func BenchmarkCollapse(b *testing.B) {
	for _, shape := range [][3]int{{5000, 26, 1}, {1e6, 12, 1}, {1e6, 12, 100}, {1e6, 12, 10_000}, {1e6, 12, 1e6}} {
		b.Run(fmt.Sprintf("%dx%d/%d groups", shape[0], shape[1], shape[2]), func(b *testing.B) {
			d := randomTable(newRand(), shape[0], shape[1], shape[2])
			keys := [][]float64{d.key}
			if shape[2] == 1 {
				keys = nil
			}
			b.ReportAllocs()
			for b.Loop() {
				Collapse(d.n, nil, keys, [][]float64{d.x})
			}
		})
	}
}
