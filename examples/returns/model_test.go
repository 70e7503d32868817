package returns_test

import (
	"testing"

	"github.com/mcgen-dev/mcgen/examples/internal/exampletest"
	"github.com/mcgen-dev/mcgen/examples/returns"
)

func TestRecoversTheTruth(t *testing.T) {
	exampletest.Recovers(t, returns.NewReturns, map[string]float64{"mu": -1, "phi": 0.95, "sigma": 0.25})
}
