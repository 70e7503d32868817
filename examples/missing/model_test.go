package missing_test

import (
	"testing"

	"github.com/mcgen-dev/mcgen/examples/internal/exampletest"
	"github.com/mcgen-dev/mcgen/examples/missing"
)

func TestRecoversTheTruth(t *testing.T) {
	exampletest.Recovers(t, missing.NewImputation, map[string]float64{"mu": 2, "tau": 1.5, "alpha": 1, "beta": 0.8, "sigma": 0.5})
}
