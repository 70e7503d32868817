package stats

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// ar1 draws stationary Gaussian chains with unit variance and lag-one correlation rho.
func ar1(seed uint64, count, length int, rho float64) [][]float64 {
	rng := rand.New(rand.NewPCG(seed, 0))
	chains := make([][]float64, count)
	for c := range chains {
		x := rng.NormFloat64()
		for range length {
			x = rho*x + math.Sqrt(1-rho*rho)*rng.NormFloat64()
			chains[c] = append(chains[c], x)
		}
	}
	return chains
}

// withRepeats has a chain stay where it is now and then, as a sampler's does.
func withRepeats(chains [][]float64) [][]float64 {
	rng := rand.New(rand.NewPCG(math.Float64bits(chains[0][0]), 0))
	for _, chain := range chains {
		for i := 1; i < len(chain); i++ {
			if rng.IntN(8) == 0 {
				chain[i] = chain[i-1]
			}
		}
	}
	return chains
}

func constant(x float64) []float64 { return slices.Repeat([]float64{x}, 1000) }

func fields(s Summary) map[string]float64 {
	return map[string]float64{
		"mean": s.Mean, "sd": s.SD, "q05": s.Q05, "median": s.Q50, "q95": s.Q95,
		"mcse_mean": s.MCSE, "ess_bulk": s.ESSBulk, "ess_tail": s.ESSTail, "rhat": s.RHat,
	}
}

func TestOracles(t *testing.T) {
	paths, err := filepath.Glob("../../testdata/oracles/diagnostics/*.json")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no oracles: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			var oracle struct {
				Draws    [][]float64
				Expected map[string]json.RawMessage
			}
			if err := json.Unmarshal(text, &oracle); err != nil {
				t.Fatal(err)
			}
			for name, got := range fields(Summarize(oracle.Draws)) {
				want := math.NaN() // null leaves it so
				if err := json.Unmarshal(oracle.Expected[name], &want); err != nil {
					t.Fatal(err)
				}
				if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-11*max(1, math.Abs(want)) {
					t.Errorf("%s = %v, want %v", name, got, want)
				}
			}
		})
	}
}

func TestStuckChainsNeverLookHealthy(t *testing.T) {
	cases := map[string][][]float64{
		"all at one value":  {constant(0.1), constant(0.1), constant(0.1), constant(0.1)},
		"at two values":     {constant(0.1), constant(0.1), constant(0.7), constant(0.7)},
		"at four values":    {constant(0.1), constant(0.2), constant(0.3), constant(0.7)},
		"one at the centre": append(ar1(1, 3, 1000, 0), constant(0)),
		"one in the tail":   append(ar1(2, 3, 1000, 0), constant(2)),
	}
	for name, chains := range cases {
		s := Summarize(chains)
		if name == "all at one value" {
			if s.Mean != 0.1 || s.SD != 0 || !math.IsNaN(s.RHat) || !math.IsNaN(s.ESSBulk) {
				t.Errorf("%s: %+v", name, s)
			}
		} else if !(s.RHat > 1.1) {
			t.Errorf("%s: R-hat = %v", name, s.RHat)
		}
	}
	if s := Summarize(ar1(3, 1, 1000, 0)); !(s.ESSBulk > 700 && s.ESSTail > 700 && s.RHat < 1.01) {
		t.Errorf("one healthy chain: %+v", s)
	}
}

func TestESSOfAutoregression(t *testing.T) {
	for _, rho := range []float64{-0.3, 0, 0.9, 0.99} {
		want := 400_000 * (1 - rho) / (1 + rho)
		if got := Summarize(ar1(4, 4, 100_000, rho)).ESSBulk; !(math.Abs(got/want-1) < 0.15) {
			t.Errorf("rho %v: ESS = %v, want about %v", rho, got, want)
		}
	}
}

func TestWhatIsDefined(t *testing.T) {
	const moments, withRHat = "[mean median q05 q95 sd]", "[mean median q05 q95 rhat sd]"
	for _, c := range []struct {
		chains  [][]float64
		defined string
	}{
		{nil, "[]"},
		{[][]float64{{}, nil}, "[]"},
		{[][]float64{{1, 2, math.NaN(), 4}}, "[]"},
		{[][]float64{{1, 2, math.Inf(-1), 4}}, "[]"},
		{[][]float64{{3}}, "[mean median q05 q95]"},
		{ar1(5, 4, 3, 0), moments},
		{append(ar1(5, 3, 100, 0), []float64{1}), moments},
		{ar1(5, 4, 4, 0), withRHat},
		{ar1(5, 4, 11, 0), withRHat},
		{ar1(5, 4, 12, 0), "[ess_bulk ess_tail mcse_mean mean median q05 q95 rhat sd]"},
	} {
		var defined []string
		for name, value := range fields(Summarize(c.chains)) {
			if !math.IsNaN(value) {
				defined = append(defined, name)
			}
		}
		slices.Sort(defined)
		if fmt.Sprint(defined) != c.defined {
			t.Errorf("%v defines %v, want %v", c.chains, defined, c.defined)
		}
	}
}

func TestUnequalChains(t *testing.T) {
	long := ar1(6, 2, 300, 0.5)
	got := Summarize([][]float64{long[0], nil, long[1][:201]})
	all := Summarize([][]float64{slices.Concat(long[0], long[1][:201])})
	cut := Summarize([][]float64{long[0][:201], long[1][:201]})
	if math.Abs(got.Mean-all.Mean) > 1e-14 || got.Q95 != all.Q95 || got.ESSBulk != cut.ESSBulk {
		t.Errorf("got %+v, want the estimates of %+v and the bulk ESS of %+v", got, all, cut)
	}
}

func TestSortAtEveryScale(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 0))
	sources := []func() float64{
		rng.NormFloat64,
		func() float64 { return float64(rng.IntN(3)) },
		func() float64 { return math.Exp(100 * rng.NormFloat64()) },
		func() float64 { return (2*rng.Float64() - 1) * math.MaxFloat64 },
		func() float64 { return float64(rng.IntN(9)-4) * math.SmallestNonzeroFloat64 },
		func() float64 { return 1e8 + 1e-7*rng.Float64() },
	}
	var s sorter
	for trial := range 600 {
		xs := make([]float64, 1+rng.IntN(1+trial))
		for i := range xs {
			xs[i] = sources[trial%len(sources)]()
		}
		want := slices.Sorted(slices.Values(xs))
		for i, x := range s.sort(xs) {
			if x != want[i] || xs[s.order[i]] != x {
				t.Fatalf("trial %d: entry %d is %v, from position %d, want %v", trial, i, x, s.order[i], want[i])
			}
		}
		if got := Summarize([][]float64{xs}); !(got.Q05 <= got.Q50 && got.Q50 <= got.Q95) {
			t.Fatalf("trial %d: %+v", trial, got)
		}
	}
}

func TestFoldedScoresMatchCounting(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 0))
	var w workspace
	for trial := range 2000 {
		xs, levels := make([]float64, 1+rng.IntN(30)), 1+rng.IntN(12)
		for i := range xs {
			xs[i] = math.Copysign(float64(rng.IntN(levels)), rng.Float64()-0.3)
		}
		centre, by, scores := float64(rng.IntN(13)-6)/2, &w.sorter, make([]float64, len(xs))
		check := func(of func(float64) float64) {
			for i, x := range xs {
				rank := 0.5
				for _, y := range xs {
					rank += float64(1+cmp.Compare(of(x), of(y))) / 2
				}
				if want := distuv.UnitNormal.Quantile((rank - 0.375) / (float64(len(xs)) + 0.25)); !(math.Abs(scores[i]-want) < 1e-12) {
					t.Fatalf("trial %d: %v about %v: score %d is %v, want %v", trial, xs, centre, i, scores[i], want)
				}
			}
		}
		by.sort(xs)
		w.ranker.normalScores(scores, by.sorted, by.order, by.bins)
		check(func(x float64) float64 { return x })
		fold(scores, by.byLowDigit, by.sorted, by.order, centre)
		w.ranker.normalScores(scores, scores, by.byLowDigit, by.bins)
		check(func(x float64) float64 { return math.Abs(x - centre) })
	}
}

func TestEachColumnVisitsEveryColumn(t *testing.T) {
	for _, rowLen := range []int{1, 20, 101} {
		chains := [][]float64{make([]float64, 70*rowLen), make([]float64, 3*rowLen), nil}
		for c, chain := range chains {
			for i := range chain {
				chain[i] = float64(3*i + c)
			}
		}
		seen := make([]int, rowLen)
		EachColumn(chains, rowLen, rowLen, func(column int, draws [][]float64) {
			for c, chain := range draws {
				for i, x := range chain {
					if x == float64(3*(i*rowLen+column)+c) {
						seen[column]++
					}
				}
			}
		})
		if slices.Min(seen) != 73 || slices.Max(seen) != 73 {
			t.Errorf("of 73 draws, the columns had %v right", seen)
		}
	}
}

func TestConcurrentCallsAgreeAndKeepTheirInput(t *testing.T) {
	var group sync.WaitGroup
	for g := range 8 {
		chains := ar1(8, 4, 200+151*g, 0.98)
		want := Summarize(chains)
		group.Go(func() {
			for range 10 {
				if got := Summarize(chains); got != want {
					t.Errorf("got %+v, then %+v", want, got)
				}
			}
			if !reflect.DeepEqual(chains, ar1(8, 4, 200+151*g, 0.98)) {
				t.Error("the input changed")
			}
		})
	}
	group.Wait()
}

func BenchmarkSummarize(b *testing.B) {
	for _, rho := range []float64{0, 0.5, 0.9, 0.995} {
		b.Run(fmt.Sprint("rho=", rho), func(b *testing.B) {
			var columns [][][]float64 // several, so that branches cannot be learned
			for seed := range uint64(32) {
				columns = append(columns, withRepeats(ar1(seed, 4, 1000, rho)))
			}
			for i := 0; b.Loop(); i++ {
				Summarize(columns[i%len(columns)])
			}
		})
	}
}
