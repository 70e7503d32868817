package survival_test

import (
	"testing"

	"github.com/mcgen-dev/mcgen/examples/internal/exampletest"
	"github.com/mcgen-dev/mcgen/examples/survival"
)

func TestRecoversTheTruth(t *testing.T) {
	exampletest.Recovers(t, survival.NewSurvival, map[string]float64{"shape": 1.5, "baseline": 2, "effect": 0.7})
}
