package mcmc

import (
	"iter"
	"slices"
	"sync"

	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A Fit is the result of Sample: a Trace whose draws have the type D.
type Fit[D any] struct {
	*Trace
	draw func(row []float64) D
}

// Draws yields every draw, chain after chain. The caller may keep them.
// A variable that Options.Keep leaves out reads as absent.
func (f *Fit[D]) Draws() iter.Seq[D] {
	return func(yield func(D) bool) {
		widen := f.widener()
		for row := range f.Rows() {
			if !yield(f.draw(widen(row))) {
				return
			}
		}
	}
}

// A Trace is the part of a Fit that is the same for every model. It is safe to share.
type Trace struct {
	model     outlined
	options   Options
	chains    []Chain
	scheduled bool
	gaps      []Problem // of saved draws

	summarize sync.Once
	summary   Summary
}

// Variables lists the parameters and deterministics that are kept, and their places in a row.
func (t *Trace) Variables() []target.Variable { return t.options.kept(t.model) }

// Options returns the options of the run, with defaults filled in. Warmup is
// still 0 if its length was automatic: each Chain has its own.
func (t *Trace) Options() Options { return t.options }

// Chains returns the record of each chain. After a cancellation their lengths can differ.
func (t *Trace) Chains() []Chain { return t.chains }

// Rows yields every draw as a row, chain after chain. Do not modify them.
func (t *Trace) Rows() iter.Seq[[]float64] {
	return func(yield func([]float64) bool) {
		rowLen := target.RowLen(t.Variables())
		for _, chain := range t.chains {
			for row := range slices.Chunk(chain.Rows, rowLen) {
				if !yield(row) {
					return
				}
			}
		}
	}
}

// Gradients counts the evaluations of the density in all chains, warm-up included.
func (t *Trace) Gradients() int64 {
	var total int64
	for _, chain := range t.chains {
		total += chain.Gradients
	}
	return total
}

// Tuning returns what warm-up learned, for Options.Tuning.
func (t *Trace) Tuning() *Tuning {
	tuning := &Tuning{Model: t.model.Name(), Parameters: describeParameters(t.model), Sampler: t.options.Sampler.String()}
	for _, chain := range t.chains {
		if chain.Tuning.StepSize > 0 {
			tuning.Chains = append(tuning.Chains, chain.Tuning)
		}
	}
	return tuning
}

// comparable returns the chains that have draws, cut to the length of the shortest.
func (t *Trace) comparable() []Chain {
	chains := slices.DeleteFunc(slices.Clone(t.chains), func(c Chain) bool { return len(c.Stats) == 0 })
	draws, rowLen := t.options.Draws, target.RowLen(t.Variables())
	for _, chain := range chains {
		draws = min(draws, len(chain.Stats))
	}
	for i, chain := range chains {
		chains[i].Rows, chains[i].Stats = chain.Rows[:draws*rowLen], chain.Stats[:draws]
	}
	return chains
}

// A columnReader extracts one element's draws from the rows of chains of equal length.
type columnReader struct {
	chains  []Chain
	all     []float64   // chain after chain
	byChain [][]float64 // the same memory
}

func newColumnReader(chains []Chain) *columnReader {
	r := &columnReader{chains: chains}
	if len(chains) > 0 {
		draws := len(chains[0].Stats)
		r.all = make([]float64, len(chains)*draws)
		r.byChain = slices.Collect(slices.Chunk(r.all, draws))
	}
	return r
}

func (r *columnReader) read(column int) {
	for c, chain := range r.chains {
		rowLen := len(chain.Rows) / len(chain.Stats)
		for i := range r.byChain[c] {
			r.byChain[c][i] = chain.Rows[i*rowLen+column]
		}
	}
}
