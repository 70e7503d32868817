package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/stancsv"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A chainWriter is the file of a chain that has begun to draw.
type chainWriter struct {
	file *os.File
	*stancsv.Writer
}

// stream returns an Options.Stream that writes each chain to the staging folder.
func (o *output) stream(model, digest string) func(mcmc.Start) (mcmc.Sink, error) {
	o.writers = make(map[int]chainWriter)
	var mutex sync.Mutex
	return func(start mcmc.Start) (mcmc.Sink, error) {
		header := stancsv.Header{
			Model: model, Data: digest, Chain: start.Chain + 1, Warmup: start.Warmup, Variables: start.Variables, Scheduled: start.Scheduled,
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

// writeStored writes the chains of a run that was not streamed.
func (o *output) writeStored(trace *mcmc.Trace) error {
	variables, failures := trace.Variables(), make([]error, len(trace.Chains()))
	rowLen := target.RowLen(variables)
	var group sync.WaitGroup
	for i, chain := range trace.Chains() {
		if chain.Made == 0 {
			continue
		}
		group.Go(func() {
			sink, err := o.begin(mcmc.Start{Chain: i, Warmup: chain.Warmup, Variables: variables, Options: trace.Options(), Scheduled: trace.Scheduled()})
			for draw := 0; err == nil && draw < chain.Made; draw++ {
				err = sink(chain.Rows[draw*rowLen:][:rowLen], chain.Stats[draw])
			}
			failures[i] = err
		})
	}
	group.Wait()
	return cmp.Or(failures...)
}

// finishChains completes and closes every file.
func (o *output) finishChains(trace *mcmc.Trace) error {
	if trace.Options().Stream == nil {
		if err := o.writeStored(trace); err != nil {
			return err
		}
	}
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
