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

	chain := trace.Chains()[i]
	header := stancsv.Header{Model: model, Chain: i + 1, Warmup: chain.Warmup, Variables: trace.Variables(), Scheduled: trace.Scheduled()}
	header.Describe(trace.Options())
	header.Draws = len(chain.Stats)
	w, err := stancsv.NewWriter(file, header)
	if err != nil {
		return err
	}
	rowLen := target.RowLen(header.Variables)
	for draw, s := range chain.Stats {
		if err := w.Add(chain.Rows[draw*rowLen:][:rowLen], s); err != nil {
			return err
		}
	}
	return w.FinishChain(chain)
}
