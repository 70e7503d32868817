package mcmc

import (
	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/hmc"
	"github.com/mcgen-dev/mcgen/runtime/metropolis"
	"github.com/mcgen-dev/mcgen/runtime/nuts"
)

// newKernel returns the transition of the chosen sampler.
func (o Options) newKernel(system *dynamics.System) dynamics.Kernel {
	if o.Sampler == Metropolis {
		return metropolis.New(system)
	}
	return o.newHamiltonian(o.Sampler, system)
}

// newHamiltonian returns NUTS or HMC, which a schedule may also run among its other steps.
func (o Options) newHamiltonian(sampler Sampler, system *dynamics.System) dynamics.Resizer {
	if sampler == HMC {
		return hmc.NewKernel(system, o.Steps)
	}
	return nuts.New(system, o.MaxDepth)
}
