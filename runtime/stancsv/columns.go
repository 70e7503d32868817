package stancsv

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/special"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

var statNames = [...]string{"lp__", "accept_stat__", "stepsize__", "treedepth__", "n_leapfrog__", "divergent__", "energy__"}

// valuesOf and statsOf follow the order of statNames.
func valuesOf(s mcmc.Stats) [len(statNames)]float64 {
	return [...]float64{s.LogProb, s.AcceptStat, s.StepSize, float64(s.TreeDepth), float64(s.Steps), special.Bool(s.Divergent), s.Energy}
}

func statsOf(x []float64) mcmc.Stats {
	return mcmc.Stats{LogProb: x[0], AcceptStat: x[1], StepSize: x[2], TreeDepth: int(x[3]), Steps: int(x[4]), Divergent: x[5] != 0, Energy: x[6]}
}

// counts is the value of the comment mcgen_counts: what Check needs besides the draws.
type counts struct {
	Steps      []mcmc.StepCount      `json:"steps,omitempty"`
	Impossible []mcmc.ImpossibleTerm `json:"impossible,omitempty"`
	Frozen     []string              `json:"frozen,omitempty"`
}

// ownVariables reads the comment mcgen_variables, and holds it against the column names.
func ownVariables(comment string, names []string) (variables []target.Variable, columns []column, err error) {
	var described contents
	if err := json.Unmarshal([]byte(comment), &described); err != nil {
		return nil, nil, fmt.Errorf("the comment mcgen_variables is damaged: %w", err)
	}
	mismatch := errors.New("the column names are not those that the comment mcgen_variables describes")
	free := 0
	for _, entry := range described.Variables {
		v := target.Variable{Name: entry.Name, Deterministic: entry.Deterministic, Integer: entry.Integer, Vanishes: entry.Vanishes, Resizes: entry.Resizes}
		if len(entry.Axes) != len(entry.Shape) {
			return nil, nil, mismatch
		}
		size := 1.0 // a float cannot overflow
		for k, name := range entry.Axes {
			axis := target.Axis{Name: name, Size: entry.Shape[k], Labels: described.Labels[name]}
			if axis.Size < 0 || axis.Labels != nil && len(axis.Labels) != axis.Size {
				return nil, nil, mismatch
			}
			v.Axes, size = append(v.Axes, axis), size*float64(axis.Size)
		}
		if !(size <= float64(len(names)-len(columns))) {
			return nil, nil, mismatch
		}
		v.Row = target.Span{Start: len(columns), End: len(columns) + int(size)}
		v.Free = target.Span{Start: free, End: free + entry.Free}
		variables, columns, free = append(variables, v), append(columns, columnsOf(v, entry.Column)...), v.Free.End
	}
	if !sameNames(columns, names) {
		return nil, nil, mismatch
	}
	return variables, columns, nil
}

func sameNames(columns []column, names []string) bool {
	return slices.EqualFunc(columns, names, func(c column, name string) bool { return c.name == name })
}

// stanVariables finds the shapes from CmdStan's column names. Columns that form
// no array, as those of a tuple or a complex number, are each a scalar.
func stanVariables(names []string) (variables []target.Variable, columns []column) {
	for len(columns) < len(names) {
		start := len(columns)
		stem, _, _ := strings.Cut(names[start], ".")
		end := start + 1
		for prefix := stem + "."; end < len(names) && strings.HasPrefix(names[end], prefix); {
			end++
		}
		v := target.Variable{Name: stem, Row: target.Span{Start: start, End: end}, Axes: stanAxes(stem, names[end-1], end-start)}
		if own := columnsOf(v, stem); sameNames(own, names[start:end]) {
			variables, columns = append(variables, v), append(columns, own...)
			continue
		}
		for i := start; i < end; i++ {
			variables = append(variables, target.Variable{Name: names[i], Row: target.Span{Start: i, End: i + 1}})
			columns = append(columns, column{names[i], i})
		}
	}
	return variables, columns
}

// stanAxes reads sizes from the name of an array's last column. It returns nil unless they make count elements.
func stanAxes(stem, last string, count int) (axes []target.Axis) {
	for k, part := range strings.Split(last, ".")[1:] {
		size, _ := strconv.Atoi(part)
		if size < 1 || count%size != 0 {
			return nil
		}
		count /= size
		axis := target.Axis{Name: fmt.Sprintf("%s_dim_%d", stem, k), Size: size, Labels: make([]string, size)}
		for i := range size {
			axis.Labels[i] = strconv.Itoa(i + 1)
		}
		axes = append(axes, axis)
	}
	if count != 1 {
		return nil
	}
	return axes
}
