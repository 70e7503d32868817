package vec

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/special"
)

func agrees(got, want, tolerance, floor float64) bool {
	return got == want || math.IsNaN(got) && math.IsNaN(want) || math.Abs(got-want) <= max(tolerance*math.Abs(want), floor) && !math.IsInf(want, 0)
}

func TestTailsAndRisingAgainstMpmath(t *testing.T) {
	text, err := os.ReadFile("../../testdata/oracles/special.json")
	if err != nil {
		t.Fatal(err)
	}
	var tables map[string][][]float64
	if err := json.Unmarshal(text, &tables); err != nil || len(tables["phi"]) == 0 || len(tables["rising"]) == 0 {
		t.Fatalf("no rows: %v", err)
	}
	onEveryPath(t, func(t *testing.T) {
		for _, c := range []struct {
			table  string
			want   int
			floor  float64
			kernel func(dst, x, n []float64)
		}{
			{"phi", 1, 1e-290, func(dst, x, _ []float64) { LogPhi(dst, x) }},
			{"phi", 2, 1e-290, func(dst, x, _ []float64) { LogPhiSlope(dst, x) }},
			{"rising", 2, 1e-15, LogRising},
			{"rising", 3, 1e-290, DigammaDiff},
		} {
			var x, n []float64
			rows := slices.Repeat(tables[c.table], 5)
			for _, row := range rows {
				x, n = append(x, row[0]), append(n, row[1])
			}
			c.kernel(x, x, n)
			for i, row := range rows {
				if !agrees(x[i], row[c.want], 1e-12, c.floor) {
					t.Errorf("%s %v: column %d is %v", c.table, row, c.want, x[i])
				}
			}
		}
	})
}

// The scalar functions rest on the standard library's erfc and expm1, which the assembly does not use.
func TestTailsAgainstScalars(t *testing.T) {
	x := []float64{0, negZero, inf, -inf, nan}
	for _, r := range []interval{{-1, 1}, {-8, 8}, {-40, 40}, {-800, 0}, {-1e150, -1}, {1, most}, {-1, -1e-300}} {
		x = append(x, r.sample(*samples)...)
	}
	onEveryPath(t, func(t *testing.T) {
		for name, c := range map[string]struct {
			kernel func(dst, x []float64)
			scalar func(float64) float64
		}{"LogPhi": {LogPhi, special.LogPhi}, "LogPhiSlope": {LogPhiSlope, special.LogPhiSlope}, "Log1mExp": {Log1mExp, special.Log1mExp}} {
			got := slices.Clone(x)
			c.kernel(got, got)
			for i, v := range x {
				// Rounding x²/2 moves its exponential by that many ulps.
				if want := c.scalar(v); !agrees(got[i], want, 0x1p-52*(12+2*min(v*v, 1600)), 1e-300) {
					t.Fatalf("%s(%v) is %v, want %v", name, v, got[i], want)
				}
			}
		}
	})
}

func TestRisingAgainstScalars(t *testing.T) {
	var x, n []float64
	for _, start := range append(interval{1e-6, 1e12}.sample(200), 0, -1, 256, inf, nan) {
		for _, count := range []float64{0, 1e-9, 0.5, 1, 7, 1e6, -1e-7, inf, nan} {
			x, n = append(x, start), append(n, count)
		}
	}
	onEveryPath(t, func(t *testing.T) {
		value, slope := slices.Clone(n), slices.Clone(x)
		LogRising(value, x, value)
		DigammaDiff(slope, slope, n)
		for i := range x {
			if !agrees(value[i], special.LogRising(x[i], n[i]), 1e-12, 1e-14) || !agrees(slope[i], special.DigammaDiff(x[i], n[i]), 2e-12, 0) {
				t.Fatalf("at %v and %v, got %v and %v", x[i], n[i], value[i], slope[i])
			}
		}
	})
}
