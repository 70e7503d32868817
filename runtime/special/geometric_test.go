package special

import (
	"math"
	"testing"
)

func TestLogGeometric(t *testing.T) {
	for i, c := range [][2]float64{
		{LogGeometric(2, 0.5), -3 * math.Ln2}, {LogGeometric(0, 1), 0}, {LogGeometric(1, 1), -inf}, {LogGeometric(0, 1.5), nan},
		{LogGeometricSlope(2, 0.5), -2}, {LogGeometricSlope(0, 1), 1}, {LogGeometricSlope(-1, 0.5), nan},
		{LogGeometricSlope(1<<40, 0x1p-40), -1 / (1 - 0x1p-40)},
	} {
		if !near(c[0], c[1], 1e-15, 0) {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}
