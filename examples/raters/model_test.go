package raters_test

import (
	"testing"

	"github.com/mcgen-dev/mcgen/examples/internal/exampletest"
	"github.com/mcgen-dev/mcgen/examples/raters"
)

func TestRecoversTheTruth(t *testing.T) {
	exampletest.Recovers(t, raters.NewRaters, map[string]float64{"tau": 0.6, "cuts[0]": -1.5, "cuts[3]": 1.4})
}
