package mcmc

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/target"
)

func (o Options) keeps(v target.Variable) bool {
	return len(o.Keep) == 0 || slices.Contains(o.Keep, v.Name)
}

// kept returns the variables that Keep names, with their places in a row of those alone.
func (o Options) kept(model outlined) []target.Variable {
	var kept []target.Variable
	for _, v := range model.Variables() {
		if start := target.RowLen(kept); o.keeps(v) {
			v.Row = target.Span{Start: start, End: start + v.Row.Len()}
			kept = append(kept, v)
		}
	}
	return kept
}

func (o Options) validateKeep(model target.Model) error {
	var names []string
	for _, v := range model.Variables() {
		names = append(names, v.Name)
	}
	var mistakes []error
	for _, name := range o.Keep {
		if !slices.Contains(names, name) {
			mistakes = append(mistakes, fmt.Errorf("there is no variable %q to keep; the variables are %s", name, list(names, 20)))
		}
	}
	if mistakes == nil && len(o.Keep) > 0 && target.RowLen(o.kept(model)) == 0 {
		return errors.New("the variables to keep are all empty")
	}
	return errors.Join(mistakes...)
}

// keptSpans returns the parts of the model's rows that are kept.
func (o Options) keptSpans(model outlined) (spans []target.Span) {
	for _, v := range model.Variables() {
		if last := len(spans) - 1; o.keeps(v) && last >= 0 && spans[last].End == v.Row.Start {
			spans[last].End = v.Row.End
		} else if o.keeps(v) {
			spans = append(spans, v.Row)
		}
	}
	return spans
}

// widener returns a function that makes a kept row into one of the model's, in
// which the other variables are absent. Each result lasts until the next call.
func (t *Trace) widener() func(kept []float64) []float64 {
	if len(t.options.Keep) == 0 {
		return func(row []float64) []float64 { return row }
	}
	row, spans := slices.Repeat([]float64{math.NaN()}, target.RowLen(t.model.Variables())), t.options.keptSpans(t.model)
	return func(kept []float64) []float64 {
		for _, span := range spans {
			kept = kept[copy(span.Of(row), kept):]
		}
		return row
	}
}
