package gp_test

import (
	"testing"

	"github.com/mcgen-dev/mcgen/examples/gp"
	"github.com/mcgen-dev/mcgen/examples/internal/exampletest"
)

func TestRecoversTheTruth(t *testing.T) {
	exampletest.Recovers(t, gp.NewGP, map[string]float64{"amplitude": 1.5, "length": 1, "noise": 0.3})
}
