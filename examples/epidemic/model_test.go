package epidemic_test

import (
	"testing"

	"github.com/mcgen-dev/mcgen/examples/epidemic"
	"github.com/mcgen-dev/mcgen/examples/internal/exampletest"
)

func TestRecoversTheTruth(t *testing.T) {
	exampletest.Recovers(t, epidemic.NewSIR, map[string]float64{"infection": 1.6, "recovery": 0.5, "R0": 3.2})
}
