package mcmc

import (
	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/hmc"
	"github.com/mcgen-dev/mcgen/runtime/metropolis"
	"github.com/mcgen-dev/mcgen/runtime/nuts"
)

// A Sampler is an algorithm. A pointer to one is a flag.Value and a pflag.Value.
type Sampler int

// The samplers.
const (
	NUTS       Sampler = iota // "nuts": the No-U-Turn sampler
	HMC                       // "hmc": Hamiltonian Monte Carlo with a set, jittered length
	Metropolis                // "metropolis": an adaptive random walk, which needs no gradient
)

// samplerTraits is what a chain must know of its sampler.
type samplerTraits struct {
	name         string
	targetAccept float64 // the default
	noGradient   bool
	orbits       bool // its kernel reads Pace.Orbit
	kernel       func(*dynamics.System, Options) dynamics.Kernel
}

var samplers = map[Sampler]samplerTraits{
	NUTS: {name: "nuts", targetAccept: 0.72, orbits: true,
		kernel: func(s *dynamics.System, o Options) dynamics.Kernel { return nuts.New(s, o.MaxDepth) }},
	HMC: {name: "hmc", targetAccept: 0.95,
		kernel: func(s *dynamics.System, o Options) dynamics.Kernel { return hmc.NewKernel(s, o.Steps) }},
	Metropolis: {name: "metropolis", targetAccept: 0.3, noGradient: true,
		kernel: func(s *dynamics.System, _ Options) dynamics.Kernel { return metropolis.New(s) }},
}

func samplerNames() []string {
	names := make([]string, len(samplers))
	for s, traits := range samplers {
		names[s] = traits.name
	}
	return names
}

// String returns the name that Set takes.
func (s Sampler) String() string { return nameOf(s, samplerNames()) }

// Set chooses the sampler by name.
func (s *Sampler) Set(name string) error { return choose(s, name, s.Type(), samplerNames()) }

// Type names the kind of value in a command's help.
func (*Sampler) Type() string { return "sampler" }
