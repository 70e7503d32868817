package target

import (
	"strconv"
	"strings"
)

// A Variable is a parameter or a deterministic, and its place in the flat forms.
type Variable struct {
	Name          string
	Axes          []Axis // none for a scalar
	Deterministic bool
	Integer       bool
	Tunable       bool // warm-up chooses its Centring
	Vanishes      bool // its elements may be absent, and are then NaN in a row
	Resizes       bool // its first axis changes size; Axes has the largest
	Row           Span // its elements in a row
	Free          Span // its entries in the unconstrained vector; empty for a deterministic
}

// A Span is the half-open range [Start, End) of a flat vector.
type Span struct{ Start, End int }

// Len is the number of entries in the span.
func (s Span) Len() int { return s.End - s.Start }

// Of returns the part of flat that the span covers.
func (s Span) Of(flat []float64) []float64 { return flat[s.Start:s.End:s.End] }

// An Axis is a dim with the size, and any labels, that the data gave it.
type Axis struct {
	Name   string
	Size   int
	Labels []string // nil, or one for each position
}

// Label names position i: by its label if it has one, else by its number from 0.
func (a Axis) Label(i int) string {
	if a.Labels != nil {
		return a.Labels[i]
	}
	return strconv.Itoa(i)
}

// Match returns, for each position, the same one along another axis, or -1 if it
// has none. Positions match by label if both axes have labels, and otherwise by number.
func (a Axis) Match(other Axis) []int {
	byLabel := make(map[string]int, len(other.Labels))
	for j, label := range other.Labels {
		byLabel[label] = j
	}
	matches := make([]int, a.Size)
	for i := range matches {
		j, found := i, i < other.Size
		if a.Labels != nil && other.Labels != nil {
			j, found = byLabel[a.Labels[i]]
		}
		if matches[i] = j; !found {
			matches[i] = -1
		}
	}
	return matches
}

// Element names the i-th element, last axis fastest: "tau", "alpha[AITKIN]", "L[1,0]".
func (v Variable) Element(i int) string {
	if len(v.Axes) == 0 {
		return v.Name
	}
	labels := make([]string, len(v.Axes))
	for k := len(v.Axes) - 1; k >= 0; k-- {
		axis := v.Axes[k]
		labels[k] = axis.Label(i % axis.Size)
		i /= axis.Size
	}
	return v.Name + "[" + strings.Join(labels, ",") + "]"
}

// RowLen is the length of a row that holds the variables.
func RowLen(variables []Variable) int {
	if len(variables) == 0 {
		return 0
	}
	return variables[len(variables)-1].Row.End
}
