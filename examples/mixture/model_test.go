package mixture_test

import (
	"testing"

	"github.com/mcgen-dev/mcgen/examples/internal/exampletest"
	"github.com/mcgen-dev/mcgen/examples/mixture"
)

func TestRecoversTheTruth(t *testing.T) {
	exampletest.Recovers(t, mixture.NewMixture, map[string]float64{"weight[0]": 0.3, "mu[0]": -2, "mu[1]": 2, "sigma[0]": 0.6, "sigma[1]": 1})
}
