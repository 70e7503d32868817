package corpus

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

var standardNormal = Reference{
	Source: "exact: least bulk ESS 90000, least tail ESS 80000",
	Params: map[string]Marginal{"x[1]": {SD: 1, MCSE: 0.003, Q05: -1.6448536, Q95: 1.6448536}},
}

// distorted returns four chains of independent normal draws, each passed through distort.
func distorted(seed uint64, length int, distort func(chain int, z float64) float64) func(string) [][]float64 {
	rng := rand.New(rand.NewPCG(seed, 0))
	chains := make([][]float64, 4)
	for c := range chains {
		for range length {
			chains[c] = append(chains[c], distort(c, rng.NormFloat64()))
		}
	}
	return func(string) [][]float64 { return chains }
}

func TestJudgeFindsPlantedBugs(t *testing.T) {
	exact := func(_ int, z float64) float64 { return z }
	heavy := []string{"x"}
	for _, c := range []struct {
		name        string
		length      int
		distort     func(chain int, z float64) float64
		heavyTailed []string
		unconverged bool
		miss        string
	}{
		{"exact", 1000, exact, nil, false, ""},
		{"exact, by quantiles", 1000, exact, heavy, false, ""},
		{"too short", 60, exact, nil, true, ""},
		{"shifted", 1000, func(_ int, z float64) float64 { return z + 0.15 }, nil, false, "mean"},
		{"a little wide", 1000, func(_ int, z float64) float64 { return 1.16 * z }, nil, false, "sd"},
		{"narrow, on few draws", 300, func(_ int, z float64) float64 { return 0.7 * z }, nil, false, "sd"},
		{"missing its lower tail", 1000, func(_ int, z float64) float64 { return max(z, -1.5+z/1e3) }, heavy, false, "below"},
		{"chains apart", 1000, func(c int, z float64) float64 { return z + 0.2*(float64(c)-1.5) }, nil, true, ""},
		{"not a number", 1000, func(int, float64) float64 { return math.NaN() }, nil, true, "mean"},
	} {
		for seed := range uint64(5) {
			verdict, err := standardNormal.Judge(distorted(seed, c.length, c.distort), c.heavyTailed)
			misses := strings.Join(verdict.Misses, "\n")
			if err != nil || (verdict.Unconverged != nil) != c.unconverged || (misses == "") != (c.miss == "") || !strings.Contains(misses, c.miss) {
				t.Errorf("%s, seed %d: %+v, %v", c.name, seed, verdict, err)
			}
		}
	}
}

func TestJudgeNeedsEveryQuantity(t *testing.T) {
	if _, err := standardNormal.Judge(func(string) [][]float64 { return nil }, nil); err == nil || !strings.Contains(err.Error(), "x[1]") {
		t.Errorf("got %v, want an error that names x[1]", err)
	}
}

func TestJudgePoints(t *testing.T) {
	const grad = `{"a": 100, "b": [[1, 2], [3, 4]]}`
	want := []Point{{LogP: 1, Grad: []byte(`{}`)}, {LogP: 3, Grad: []byte(grad)}}
	for _, c := range []struct {
		logP        float64
		grad, fault string
	}{
		{12, `{"a": 100.0000005, "b": [[1, 2], [3, 4]], "unlisted": 7}`, ""},
		{12.000001, grad, "log density"},
		{math.NaN(), grad, "log density"},
		{12, `{"a": 100, "b": [[1, 2], [3.0000005, 4]]}`, "gradient in b: entry 2"},
		{12, `{"a": 100}`, "gradient in b: 0 entries"},
	} {
		got := []Point{{LogP: 10, Grad: []byte(grad)}, {LogP: c.logP, Grad: []byte(c.grad)}}
		faults, err := JudgePoints(got, want, Tolerance{LogProb: 1e-7, Gradient: 1e-8})
		if text := strings.Join(faults, "\n"); err != nil || (text == "") != (c.fault == "") || !strings.Contains(text, c.fault) {
			t.Errorf("%+v: got %q, %v", c, faults, err)
		}
	}
}
