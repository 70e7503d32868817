package timeseries_test

import (
	"math"
	"testing"

	"github.com/mcgen-dev/mcgen/examples/internal/exampletest"
	"github.com/mcgen-dev/mcgen/examples/timeseries"
)

func TestRecoversTheTruth(t *testing.T) {
	exampletest.Recovers(t, timeseries.NewLocalLevel, map[string]float64{"drift_sd": 0.5, "noise_sd": 1})
}

func BenchmarkMillionSteps(b *testing.B) {
	y := make([]float64, 1_000_000)
	for t := range y {
		y[t] = math.Sin(float64(t))
	}
	exampletest.Gradient(b, func() (*timeseries.LocalLevelModel, error) {
		return timeseries.NewLocalLevel(timeseries.LocalLevelData{Y: y})
	})
}
