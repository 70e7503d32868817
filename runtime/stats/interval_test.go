package stats

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestIntervalsMatchOracles(t *testing.T) {
	paths, err := filepath.Glob("../../testdata/oracles/diagnostics/*.json")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no oracles: %v", err)
	}
	for _, path := range paths {
		var oracle struct {
			Draws    [][]float64
			Expected struct {
				Mean, Q05, Q95 float64
				HDI94          [2]float64
			}
		}
		text, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(text, &oracle)
		}
		if err != nil {
			t.Fatal(err)
		}
		draws, e := slices.Concat(oracle.Draws...), oracle.Expected
		central, narrowest := Central(draws, 0.9), HighestDensity(draws, 0.94)
		got, want := []float64{central.Mean, central.Lower, central.Upper, narrowest.Lower, narrowest.Upper}, []float64{e.Mean, e.Q05, e.Q95, e.HDI94[0], e.HDI94[1]}
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-8*max(1, math.Abs(b)) }) {
			t.Errorf("%s: got %v, want %v", path, got, want)
		}
	}
}
