package clusters_test

import (
	"testing"

	"github.com/mcgen-dev/mcgen/examples/clusters"
	"github.com/mcgen-dev/mcgen/examples/internal/exampletest"
)

func TestRecoversTheTruth(t *testing.T) {
	exampletest.Recovers(t, clusters.NewClusters, map[string]float64{"weight[0]": 0.3, "mu[0]": -2, "mu[1]": 2, "sigma[0]": 0.6, "sigma[1]": 1})
}
