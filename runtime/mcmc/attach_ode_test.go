package mcmc_test

import (
	"testing"

	"github.com/mcgen-dev/mcgen/examples/epidemic"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

func TestDrawsOfAnODEAttachToTheirModel(t *testing.T) {
	m := bound(epidemic.NewSIR, "epidemic/data.json")
	for _, sampler := range []mcmc.Sampler{mcmc.NUTS, mcmc.Metropolis} {
		fit := sample(t, m, mcmc.Options{Chains: 1, Warmup: 30, Draws: 3, MaxDepth: 3, Sampler: sampler})
		saved := mcmc.Saved{Model: m.Name(), Variables: fit.Variables(), Chains: fit.Chains()}
		if _, err := saved.Attach(m); err != nil {
			t.Errorf("%v: %v", sampler, err)
		}
	}
}
