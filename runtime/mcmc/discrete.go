package mcmc

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/mcgen-dev/mcgen/runtime/internal/table"
	"github.com/mcgen-dev/mcgen/runtime/special"
	"github.com/mcgen-dev/mcgen/runtime/stats"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A StepCount says how a move, or the single-site steps of a parameter, fared after warm-up.
type StepCount struct {
	Name string // a move's name, or "sites(k)"
	Move bool
	// A Gibbs step counts as accepted if it gives a new value.
	Proposed, Accepted int64
}

// Rate is the share of proposals that were accepted.
func (c StepCount) Rate() float64 { return float64(c.Accepted) / float64(c.Proposed) }

// Acceptance has a row for each move and each sweep in a schedule. It prints as a table.
type Acceptance []StepCount

// Acceptance adds up the counts of all chains. It is empty if only NUTS, HMC or Metropolis ran.
func (t *Trace) Acceptance() Acceptance {
	var total Acceptance
	for _, chain := range t.chains {
		for i, count := range chain.Steps {
			if i == len(total) {
				total = append(total, StepCount{Name: count.Name, Move: count.Move})
			}
			total[i].Proposed += count.Proposed
			total[i].Accepted += count.Accepted
		}
	}
	return total
}

// String lays the counts out as a table, with no newline at the end.
func (a Acceptance) String() string {
	lines := [][]string{{"", "proposed", "accepted"}}
	for _, count := range a {
		lines = append(lines, []string{table.Printable(count.Name), strconv.FormatInt(count.Proposed, 10), table.Number(count.Rate(), 'f', 3)})
	}
	return table.LayOut(lines)
}

// A Probability is the share of all draws in which an element has a value.
type Probability struct {
	Name    string // such as "k" or "included[3]"
	Value   int
	P, MCSE float64
}

// Probabilities has a row for each value drawn. It prints as a table.
type Probabilities []Probability

// Probabilities describes the named integer variables. With no names it takes those
// of at most 32 elements, less any element with over 50 values, and gives only
// the row for 1 where an element of a vector is always 0 or 1.
func (t *Trace) Probabilities(names ...string) (Probabilities, error) {
	const mostElements, mostValues = 32, 50
	variables := slices.DeleteFunc(t.Variables(), func(v target.Variable) bool { return !v.Integer })
	for _, name := range names {
		if !slices.ContainsFunc(variables, func(v target.Variable) bool { return v.Name == name }) {
			return nil, fmt.Errorf("the fit keeps no integer variable %q", name)
		}
	}
	var probabilities Probabilities
	chains := t.comparable()
	reader, indicator := newColumnReader(chains), newColumnReader(chains)
	for _, v := range variables {
		named := slices.Contains(names, v.Name)
		for i := 0; i < v.Row.Len() && (named || len(names) == 0 && v.Row.Len() <= mostElements); i++ {
			reader.read(v.Row.Start + i)
			values := slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(reader.all), notFinite))))
			switch {
			case named || len(values) == 0:
			case len(values) > mostValues:
				continue
			case len(v.Axes) > 0 && !v.Vanishes && !v.Resizes && values[0] >= 0 && values[len(values)-1] <= 1:
				values = []float64{1}
			}
			for _, value := range values {
				for draw, x := range reader.all {
					indicator.all[draw] = special.Bool(x == value)
				}
				s := stats.Summarize(indicator.byChain)
				probabilities = append(probabilities, Probability{Name: v.Element(i), Value: int(value), P: s.Mean, MCSE: s.MCSE})
			}
		}
	}
	return probabilities, nil
}

// Of returns the row for an element's value, whose P is 0 and MCSE NaN if that was never drawn.
func (p Probabilities) Of(name string, value int) Probability {
	if i := slices.IndexFunc(p, func(row Probability) bool { return row.Name == name && row.Value == value }); i >= 0 {
		return p[i]
	}
	return Probability{Name: name, Value: value, MCSE: math.NaN()}
}

// String lays the probabilities out as a table, with no newline at the end.
func (p Probabilities) String() string {
	lines := [][]string{{"", "probability", "mcse"}}
	for _, row := range p {
		lines = append(lines, []string{fmt.Sprintf("%s = %d", table.Printable(row.Name), row.Value), table.Number(row.P, 'f', 4), table.Number(row.MCSE, 'f', 4)})
	}
	return table.LayOut(lines)
}

// frozenDiscrete covers the parameters that are not kept too. A vector counts
// only if none of it moves: the data often settle some labels beyond doubt.
func (e *examination) frozenDiscrete() *Problem {
	var names []string
	for _, chain := range e.chains {
		for _, name := range chain.Frozen {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return newProblem(Frozen, named(names), nil, "In at least one chain the discrete parameter %s never moved, so its other values may have been missed.",
		"Unless the data leave no doubt about it, add a move that proposes good values for what changes with it, or sum it out.")
}

func (e *examination) idleMoves() *Problem {
	var names []string
	for _, count := range e.acceptance {
		if count.Move && count.Proposed > 0 && count.Accepted == 0 {
			names = append(names, count.Name)
		}
	}
	return newProblem(IdleMove, named(names), nil, "No proposal of the move %s was accepted.",
		"Check that it stays within the support, and that its reverse can draw the auxiliary values that it sets.")
}

func named(names []string) []element {
	elements := make([]element, len(names))
	for i, name := range names {
		elements[i].Name = name
	}
	return elements
}
