package mcmc

import (
	"fmt"

	"github.com/mcgen-dev/mcgen/runtime/target"
)

// Model returns the model that was fitted, or nil if the draws were read from files.
func (t *Trace) Model() target.Model {
	model, _ := t.model.(target.Model)
	return model
}

// Spread returns a fit that has only some of the draws, evenly spread over all the chains.
func (f *Fit[D]) Spread(draws int) (*Fit[D], error) {
	trace, err := f.Trace.Spread(draws)
	if err != nil {
		return nil, err
	}
	return &Fit[D]{Trace: trace, draw: f.draw}, nil
}

// Spread returns a trace that has only some of the draws, evenly spread over all the chains.
func (t *Trace) Spread(draws int) (*Trace, error) {
	rowLen, total := target.RowLen(t.Variables()), 0
	for _, chain := range t.chains {
		total += len(chain.Rows) / rowLen
	}
	if draws < 1 || draws > total {
		return nil, fmt.Errorf("cannot choose %d draws of the fit's %d", draws, total)
	}
	spread := &Trace{model: t.model, options: t.options, scheduled: t.scheduled}
	taken, passed := 0, 0
	for _, chain := range t.chains {
		thinned, length := chain, len(chain.Rows)/rowLen
		thinned.Rows, thinned.Stats = nil, nil
		for ; taken < draws && taken*total/draws < passed+length; taken++ {
			i := taken*total/draws - passed
			thinned.Rows = append(thinned.Rows, chain.Rows[i*rowLen:][:rowLen]...)
			thinned.Stats = append(thinned.Stats, chain.Stats[i])
		}
		spread.chains, passed = append(spread.chains, thinned), passed+length
	}
	return spread, nil
}

// checkFittable refuses a model that is bound to new rows.
func checkFittable(model target.Model) error {
	if described, ok := model.(target.Described); ok && described.Info().ForNewData {
		return fmt.Errorf("this %s comes from ForNewData or ForPrior, and is for prediction only; to fit the new data, give it to New%[1]s", model.Name())
	}
	return nil
}
