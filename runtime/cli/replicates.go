package cli

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/predict"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// Replicates are the answer to ReplicateJob: some predictions of the fitted rows, for predictive checks.
type Replicates struct {
	Observations []target.Observation // without their Values
	// Numbers holds a row of the observed values and then one for each prediction, in binary, since JSON has no NaN.
	Numbers []byte
}

// Unpack returns the observations with their Values, and the predicted rows.
func (r Replicates) Unpack() (observations []target.Observation, rows [][]float64, err error) {
	numbers, observations := make([]float64, len(r.Numbers)/8), slices.Clone(r.Observations)
	if _, err := binary.Decode(r.Numbers, binary.LittleEndian, numbers); err != nil {
		return nil, nil, err
	}
	if len(numbers) == 0 {
		return nil, nil, errors.New("the model's observations are empty")
	}
	for i, o := range observations {
		observations[i].Values = o.Predicted.Row.Of(numbers)
	}
	width := observations[len(observations)-1].Predicted.Row.End
	return observations, slices.Collect(slices.Chunk(numbers[width:], width)), nil
}

func (c command) replicate(dir string, bind binder) error {
	const leastDraws, mostDraws, budget = 10, 500, 4 << 20 // numbers
	fit, err := openFit(dir, bind)
	if err != nil {
		return err
	}
	var numbers []float64
	r := Replicates{Observations: fit.model.Info().Observations}
	for i, o := range r.Observations {
		numbers, r.Observations[i].Values = append(numbers, o.Values...), nil
	}
	saved := 0
	for range fit.trace.Rows() {
		saved++
	}
	trace, err := fit.trace.Spread(min(saved, mostDraws, max(leastDraws, budget/(len(numbers)+1))))
	if err != nil {
		return err
	}
	draws, err := predict.Posterior[[]float64](fit.model, trace, 0, slices.Clone)
	if err != nil {
		return err
	}
	for row := range draws.Rows() {
		numbers = append(numbers, row...)
	}
	if r.Numbers, err = binary.Append(nil, binary.LittleEndian, numbers); err != nil {
		return err
	}
	return json.NewEncoder(c.stdout).Encode(r)
}
