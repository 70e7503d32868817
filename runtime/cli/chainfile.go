package cli

import (
	"errors"
	"os"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/stancsv"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// writeChain writes the i-th chain of a trace as Stan CSV.
func writeChain(path, model string, trace *mcmc.Trace, i int) (err error) {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()

	options, chain := trace.Options(), trace.Chains()[i]
	header := stancsv.Header{
		Model: model, Algorithm: "hmc", Engine: "nuts", Chain: i + 1, Seed: options.Seed,
		Warmup: chain.Warmup, Draws: len(chain.Stats), Thin: options.Thin, Variables: trace.Variables(),
		Stats: []string{"lp__", "accept_stat__", "stepsize__", "treedepth__", "n_leapfrog__", "divergent__", "energy__"},
	}
	switch options.Sampler {
	case mcmc.HMC:
		header.Engine = "static"
	case mcmc.Metropolis: // has no trajectory to describe
		header.Algorithm, header.Engine, header.Stats = "metropolis", "random_walk", header.Stats[:3]
	}
	w, err := stancsv.NewWriter(file, header)
	if err != nil {
		return err
	}
	rowLen := target.RowLen(header.Variables)
	for draw, s := range chain.Stats {
		divergent := 0.0
		if s.Divergent {
			divergent = 1
		}
		stats := [...]float64{s.LogProb, s.AcceptStat, s.StepSize, float64(s.TreeDepth), float64(s.Steps), divergent, s.Energy}
		if err := w.Draw(stats[:len(header.Stats)], chain.Rows[draw*rowLen:][:rowLen]); err != nil {
			return err
		}
	}
	return w.Finish()
}
