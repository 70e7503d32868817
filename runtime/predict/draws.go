package predict

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/internal/guard"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// Draws is a Table whose draws have the type T.
type Draws[T any] struct {
	*Table
	convert func(row []float64) T
}

// Draws yields every draw. The caller may keep them.
func (d *Draws[T]) Draws() iter.Seq[T] {
	return func(yield func(T) bool) {
		for row := range d.Rows() {
			if !yield(d.convert(row)) {
				return
			}
		}
	}
}

// A Table holds simulated draws, in the order of the fit's. It is safe to share.
type Table struct {
	variables    []target.Variable
	draws, width int
	values       []float64
	undrawn      []target.Observation
}

func newTable(variables []target.Variable, draws int) (*Table, error) {
	width := target.RowLen(variables)
	if err := guard.CheckMemory(float64(draws) * float64(width)); err != nil {
		return nil, err
	}
	return &Table{variables: variables, draws: draws, width: width, values: make([]float64, draws*width)}, nil
}

func (t *Table) row(i int) []float64 { return t.values[i*t.width:][:t.width:t.width] }

// Len is the number of draws.
func (t *Table) Len() int { return t.draws }

// Variables lists what was drawn, and the places in a row.
func (t *Table) Variables() []target.Variable { return slices.Clone(t.variables) }

// Undrawn lists the observations whose likelihood has no way to draw. They are NaN in the rows, and in no typed draw or summary.
func (t *Table) Undrawn() []target.Observation { return slices.Clone(t.undrawn) }

// Rows yields every draw as a row. Do not modify them.
func (t *Table) Rows() iter.Seq[[]float64] {
	return func(yield func([]float64) bool) {
		for i := range t.draws {
			if !yield(t.row(i)) {
				return
			}
		}
	}
}

// MapOptions steer Map.
type MapOptions struct {
	// Draws is how many draws to use, evenly spread over all the chains; all by default.
	Draws int
	// Seed fixes the random numbers that the function is given.
	Seed uint64
}

// Map calls f on draws of a fit, one at a time, and collects its results, which must all
// be equally long. They are named value[0], value[1] and so on. f may draw from r.
func Map[D any](fit *mcmc.Fit[D], options MapOptions, f func(draw D, r *rand.Rand) []float64) (results *Draws[[]float64], err error) {
	defer guard.CatchPanic(&err)
	if options.Draws != 0 {
		var err error
		if fit, err = fit.Spread(options.Draws); err != nil {
			return nil, err
		}
	}
	var streams []*rand.Rand // one for each draw
	rowLen := target.RowLen(fit.Variables())
	for id, chain := range fit.Chains() {
		streams = append(streams, slices.Repeat([]*rand.Rand{newStream(options.Seed, id, forMap)}, len(chain.Rows)/rowLen)...)
	}
	if len(streams) == 0 {
		return nil, errNoDraws
	}
	var table *Table
	i := 0
	for draw := range fit.Draws() {
		values := f(draw, streams[i])
		if i == 0 {
			v := target.Variable{Name: "value", Axes: []target.Axis{{Name: "result", Size: len(values)}}, Row: target.Span{End: len(values)}}
			var err error
			if table, err = newTable([]target.Variable{v}, len(streams)); err != nil {
				return nil, err
			}
		}
		if len(values) != table.width {
			return nil, fmt.Errorf("the function returned %d values for the first draw, but %d for draw %d", table.width, len(values), i)
		}
		copy(table.row(i), values)
		i++
	}
	return &Draws[[]float64]{table, slices.Clone[[]float64]}, nil
}

// Fitted copies the draws of a fit into a table, to give them intervals at any level.
func Fitted(trace *mcmc.Trace) *Table {
	t := &Table{variables: trace.Variables(), width: target.RowLen(trace.Variables())}
	for _, chain := range trace.Chains() {
		t.values = append(t.values, chain.Rows...)
	}
	t.draws = len(t.values) / t.width
	return t
}
