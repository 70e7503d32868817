package recapture_test

import (
	"testing"

	"github.com/mcgen-dev/mcgen/examples/internal/exampletest"
	"github.com/mcgen-dev/mcgen/examples/recapture"
)

func TestRecoversTheTruth(t *testing.T) {
	exampletest.Recovers(t, recapture.NewRecapture, map[string]float64{"mu": 0.8, "beta": 0.5, "p": 0.6})
}
