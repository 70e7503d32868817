package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"iter"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/predict"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// ReadReplicates reads the answer to ReplicateJob: the observations, and some predictions of them for predictive checks.
// It is a line of JSON that describes them, and then a row of the observed values and one for each prediction, in binary.
func ReadReplicates(answer []byte) (observations []target.Observation, rows iter.Seq[[]float64], err error) {
	described, numbers, _ := bytes.Cut(answer, []byte("\n"))
	if err := json.Unmarshal(described, &observations); err != nil {
		return nil, nil, err
	}
	if len(numbers) == 0 {
		return nil, nil, errors.New("the model's observations are empty")
	}
	values := make([]float64, len(numbers)/8)
	if _, err := binary.Decode(numbers, binary.LittleEndian, values); err != nil {
		return nil, nil, err
	}
	for i, o := range observations {
		observations[i].Values = o.Predicted.Row.Of(values)
	}
	width := observations[len(observations)-1].Predicted.Row.End
	return observations, slices.Chunk(values[width:], width), nil
}

func (c command) replicate(dir string, bind binder) error {
	const leastDraws, mostDraws, budget = 10, 500, 4 << 20 // numbers
	fit, err := openFit(dir, bind)
	if err != nil {
		return err
	}
	var numbers []float64
	observations := fit.model.Info().Observations
	for i, o := range observations {
		numbers, observations[i].Values = append(numbers, o.Values...), nil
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
	out := bufio.NewWriterSize(c.stdout, 1<<16)
	err = json.NewEncoder(out).Encode(observations)
	for _, row := range slices.AppendSeq([][]float64{numbers}, draws.Rows()) {
		err = cmp.Or(err, binary.Write(out, binary.LittleEndian, row))
	}
	return cmp.Or(err, out.Flush())
}
