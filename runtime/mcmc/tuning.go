package mcmc

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/adapt"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A Tuning is what a fit learned in warm-up. As Options.Tuning it serves a later
// fit of the same model, on the same or similar data, with a short warm-up or
// none. It is plain data that encoding/json can store.
type Tuning struct {
	Model      string
	Parameters []string // each one's name and number of free values
	Sampler    string
	Chains     []ChainTuning // used in rotation if a fit has more chains
}

// tuningVersion rises whenever a reader of the previous JSON form would misread it.
const tuningVersion = 1

// plainTuning has the fields of a Tuning, and not its methods.
type plainTuning Tuning

// MarshalJSON adds the version of the format to the fields.
func (t Tuning) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Version int
		plainTuning
	}{tuningVersion, plainTuning(t)})
}

// UnmarshalJSON reads what MarshalJSON of this or an earlier mcgen wrote.
func (t *Tuning) UnmarshalJSON(src []byte) error {
	var format struct{ Version int }
	switch err := json.Unmarshal(src, &format); {
	case err != nil:
		return err
	case format.Version < 1:
		return errors.New("this is not a tuning: it has no Version")
	case format.Version > tuningVersion:
		return fmt.Errorf("the tuning has format %d, which needs a newer mcgen", format.Version)
	}
	return json.Unmarshal(src, (*plainTuning)(t))
}

// A ChainTuning is one chain's step size, metric and centring, and where it stopped.
type ChainTuning struct {
	adapt.Tuning
	Position []float64 // unconstrained, in the Evaluator's own coordinates
}

func describeParameters(model outlined) []string {
	var parameters []string
	for _, v := range model.Variables() {
		if !v.Deterministic {
			parameters = append(parameters, fmt.Sprintf("%s(%d)", v.Name, v.Free.Len()))
		}
	}
	return parameters
}

func (t *Tuning) validate(model target.Model, sampler Sampler) error {
	if t == nil {
		return nil
	}
	parameters := describeParameters(model)
	switch {
	case len(t.Chains) == 0:
		return errors.New("the tuning is empty: no chain of its fit finished warm-up")
	case t.Model != model.Name():
		return fmt.Errorf("the tuning is for the model %q, not %q", t.Model, model.Name())
	case !slices.Equal(t.Parameters, parameters):
		return fmt.Errorf("the tuning is for the parameters %v, but the model has %v", t.Parameters, parameters)
	case t.Sampler != sampler.String():
		return fmt.Errorf("the tuning is for the sampler %q, not %q", t.Sampler, sampler)
	}
	for i, chain := range t.Chains {
		err := chain.Validate(model.Dim())
		switch {
		case err != nil:
		case len(chain.Position) != model.Dim():
			err = fmt.Errorf("the position has %d entries, not %d", len(chain.Position), model.Dim())
		case chain.Centring != nil && tunableSpans(model) == nil:
			err = errors.New("it has a centring, but the model has no parameter whose centring is tuned")
		}
		if err != nil {
			return fmt.Errorf("the tuning of chain %d: %w", i+1, err)
		}
	}
	return nil
}

func tunableSpans(model target.Model) []target.Span {
	var spans []target.Span
	for _, v := range model.Variables() {
		if v.Tunable && v.Free.Len() > 0 {
			spans = append(spans, v.Free)
		}
	}
	return spans
}
