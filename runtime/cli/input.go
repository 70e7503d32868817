package cli

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/datafile"
	"github.com/mcgen-dev/mcgen/runtime/dataset"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// readInit reads a JSON object that gives some parameters each an array of its
// own shape, or one number for all its elements.
func readInit(path string, variables []target.Variable) (map[string][]float64, error) {
	files, err := dataset.Open(path)
	if err != nil {
		return nil, err
	}
	text, err := files[0].Text()
	if err != nil {
		return nil, err
	}
	var given map[string]json.RawMessage
	if err := json.Unmarshal(text, &given); err != nil {
		// The data reader knows the line and column.
		if err := new(datafile.Decoder).JSON(path, text); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("%s: initial values must be finite numbers: %w", path, err)
	}
	values := make(map[string][]float64, len(given))
	for name := range given {
		values[name] = nil // mcmc.Sample refuses those that are not parameters
	}
	for _, v := range variables {
		raw, ok := given[v.Name]
		if !ok {
			continue
		}
		if values[v.Name], ok = flatten(raw, nil); ok {
			continue
		}
		if values[v.Name], ok = flatten(raw, givenAxes(raw, v)); !ok {
			return nil, fmt.Errorf("%s: the initial value of %s must be %s", path, v.Name, describeShape(v.Axes))
		}
	}
	return values, nil
}

// givenAxes lets a vector that changes size be as short as it is given.
func givenAxes(raw json.RawMessage, v target.Variable) []target.Axis {
	var elements []json.RawMessage
	axes := slices.Clone(v.Axes)
	if v.Resizes && json.Unmarshal(raw, &elements) == nil {
		axes[0].Size = min(axes[0].Size, len(elements))
	}
	return axes
}

// flatten lists nested arrays last axis fastest, and reports whether they fit the axes.
func flatten(raw json.RawMessage, axes []target.Axis) ([]float64, bool) {
	if len(axes) == 0 {
		var number *float64
		if json.Unmarshal(raw, &number) != nil || number == nil {
			return nil, false
		}
		return []float64{*number}, true
	}
	var elements []json.RawMessage
	if json.Unmarshal(raw, &elements) != nil || len(elements) != axes[0].Size {
		return nil, false
	}
	parts := make([][]float64, len(elements))
	for i, element := range elements {
		var ok bool
		if parts[i], ok = flatten(element, axes[1:]); !ok {
			return nil, false
		}
	}
	return slices.Concat(parts...), true
}

func describeShape(axes []target.Axis) string {
	if len(axes) == 0 {
		return "a number"
	}
	text := "one number, or an array of "
	for _, axis := range axes[:len(axes)-1] {
		text += fmt.Sprintf("%d arrays of ", axis.Size)
	}
	return text + fmt.Sprintf("%d numbers", axes[len(axes)-1].Size)
}
