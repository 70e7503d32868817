package corpus

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
)

// JudgePoints lists where got, the density at each of want's points, is not within tolerance of it.
func JudgePoints(got, want []Point, tolerance Tolerance) (faults []string, err error) {
	for i := range want {
		gotStep, wantStep := got[i].LogP-got[0].LogP, want[i].LogP-want[0].LogP
		if !(math.Abs(gotStep-wantStep) <= tolerance.LogProb) {
			faults = append(faults, fmt.Sprintf("point %d: the log density is %v above point 0, want %v", i, gotStep, wantStep))
		}
		gotGrad, err := Flatten(got[i].Grad)
		if err != nil {
			return nil, err
		}
		wantGrad, err := Flatten(want[i].Grad)
		if err != nil {
			return nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(wantGrad)) {
			if fault := CompareGradients(gotGrad[name], wantGrad[name], tolerance.Gradient); fault != "" {
				faults = append(faults, fmt.Sprintf("point %d: gradient in %s: %s", i, name, fault))
			}
		}
	}
	return faults, nil
}

// CompareGradients describes the first entry of got that is more than
// tolerance·max(1, |want|) from want, or returns "".
func CompareGradients(got, want []float64, tolerance float64) string {
	if len(got) != len(want) {
		return fmt.Sprintf("%d entries, want %d", len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i])/max(1, math.Abs(want[i])) <= tolerance) {
			return fmt.Sprintf("entry %d is %v, want %v", i, got[i], want[i])
		}
	}
	return ""
}

// numbers is a JSON number, or arrays of them to any depth, in reading order.
type numbers []float64

func (n *numbers) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		*n = numbers{0}
		return json.Unmarshal(text, &(*n)[0])
	}
	var parts []numbers
	err := json.Unmarshal(text, &parts)
	*n = slices.Concat(parts...)
	return err
}

// Flatten returns the numbers in each member of a JSON object, in reading order.
func Flatten(object json.RawMessage) (map[string][]float64, error) {
	var members map[string]numbers
	err := json.Unmarshal(object, &members)
	byName := map[string][]float64{}
	for name, values := range members {
		byName[name] = values
	}
	return byName, err
}

// Parameters returns the names of the point's parameters.
func (p Point) Parameters() ([]string, error) {
	byName, err := Flatten(p.Params)
	return slices.Sorted(maps.Keys(byName)), err
}
