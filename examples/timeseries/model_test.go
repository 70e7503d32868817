package timeseries_test

import (
	"testing"

	"github.com/mcgen-dev/mcgen/examples/internal/exampletest"
	"github.com/mcgen-dev/mcgen/examples/timeseries"
)

func TestRecoversTheTruth(t *testing.T) {
	exampletest.Recovers(t, timeseries.NewLocalLevel, map[string]float64{"drift_sd": 0.5, "noise_sd": 1})
}
