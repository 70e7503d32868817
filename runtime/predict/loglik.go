package predict

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A LogLik is the log likelihood of each observed point under each draw of a fit.
// It stores none of them: Rows works them out as it goes. Package compare takes it.
type LogLik struct {
	source  *source
	trace   *mcmc.Trace
	width   int   // of what Simulator.Pointwise writes
	columns []int // the places there of the points
}

// Pointwise gives the log likelihood of the model's observed points: those fitted, or new ones.
// Points whose ObserveIf condition fails, and responses that new data left out, have none.
func Pointwise(model target.Described, trace *mcmc.Trace) (*LogLik, error) {
	source, err := newSource(model, trace)
	if err != nil {
		return nil, err
	}
	info := model.Info()
	l := &LogLik{source: source, trace: trace}
	for _, o := range info.Observations {
		l.width = o.Pointwise.Row.End
	}
	for first := range l.everyPoint() {
		for _, o := range info.Observations {
			for i := o.Pointwise.Row.Start; i < o.Pointwise.Row.End && !slices.Contains(info.Unobserved, o.Name); i++ {
				if !math.IsNaN(first[i]) {
					l.columns = append(l.columns, i)
				}
			}
		}
		break
	}
	if len(l.columns) == 0 {
		return nil, fmt.Errorf("the model %s has no observed values, and so no log likelihood", model.Name())
	}
	return l, nil
}

func (l *LogLik) everyPoint() iter.Seq[[]float64] {
	return func(yield func([]float64) bool) {
		row := make([]float64, l.width)
		for chain := range l.source.chains {
			for s := range l.source.replay(0, chain) {
				if s.evaluator.Pointwise(s.row, row); !yield(row) {
					return
				}
			}
		}
	}
}

// Rows yields a row for each draw, with a value for each point. A row lasts until the next.
// If a point's condition depends on the parameters, and holds in some draws only, the row is all NaN.
func (l *LogLik) Rows() iter.Seq[[]float64] {
	if len(l.columns) == l.width {
		return l.everyPoint()
	}
	return func(yield func([]float64) bool) {
		row, skipped := make([]float64, len(l.columns)), l.skipped()
		for wide := range l.everyPoint() {
			steady := !slices.ContainsFunc(skipped, func(i int) bool { return !math.IsNaN(wide[i]) })
			for i, column := range l.columns {
				if row[i] = wide[column]; !steady {
					row[i] = math.NaN()
				}
			}
			if !yield(row) {
				return
			}
		}
	}
}

// skipped lists the places of the points whose condition failed in the first draw.
func (l *LogLik) skipped() (places []int) {
	info := l.source.model.Info()
	for _, o := range info.Observations {
		for i := o.Pointwise.Row.Start; i < o.Pointwise.Row.End && !slices.Contains(info.Unobserved, o.Name); i++ {
			if _, found := slices.BinarySearch(l.columns, i); !found {
				places = append(places, i)
			}
		}
	}
	return places
}

// Len is the number of draws.
func (l *LogLik) Len() int { return l.source.draws }

// Efficiency is the share of them that is effective, as mcmc.Trace has it.
func (l *LogLik) Efficiency() float64 { return l.trace.Efficiency() }

// Points names the entries of a row, such as "y[3]".
func (l *LogLik) Points() []string {
	names, observations := make([]string, len(l.columns)), l.Info().Observations
	for i, column := range l.columns {
		for column >= observations[0].Pointwise.Row.End {
			observations = observations[1:]
		}
		names[i] = observations[0].Pointwise.Element(column - observations[0].Pointwise.Row.Start)
	}
	return names
}

// Info describes the model, with what it observed.
func (l *LogLik) Info() *target.Info { return l.source.model.Info() }
