package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/stancsv"
)

// A chainWriter is the file of a chain that has begun to draw.
type chainWriter struct {
	file *os.File
	*stancsv.Writer
}

// stream returns an Options.Stream that writes each chain to the staging folder.
func (o *output) stream(model posterior) func(mcmc.Start) (mcmc.Sink, error) {
	o.writers = make(map[int]chainWriter)
	var mutex sync.Mutex
	return func(start mcmc.Start) (mcmc.Sink, error) {
		header := stancsv.Header{
			Model: model.Name(), Data: model.digest, Chain: start.Chain + 1, Warmup: start.Warmup, Variables: start.Variables, Scheduled: start.Scheduled,
		}
		header.Describe(start.Options)
		file, err := os.Create(filepath.Join(o.staging, stancsv.ChainFile(header.Chain)))
		if err != nil {
			return nil, o.cannotWrite(err)
		}
		w, err := stancsv.NewWriter(file, header)
		mutex.Lock()
		defer mutex.Unlock()
		o.writers[start.Chain] = chainWriter{file, w}
		return func(row []float64, stats mcmc.Stats) error { return o.cannotWrite(w.Add(row, stats)) }, err
	}
}

// finishChains ends and closes every file.
func (o *output) finishChains(trace *mcmc.Trace) error {
	var failure error
	for i, w := range o.writers {
		if err := errors.Join(w.FinishChain(trace.Chains()[i]), w.file.Close()); err != nil {
			failure = err
		}
	}
	clear(o.writers)
	return o.cannotWrite(failure)
}

func (o *output) cannotWrite(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write draws to %s: %w", o.dir, err)
}
