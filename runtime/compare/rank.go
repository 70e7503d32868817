package compare

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/mcgen-dev/mcgen/runtime/internal/table"
)

// A Ranking lists fits from best to worst. It prints as a table.
type Ranking []Ranked

// A Ranked is a fit's score, and how far it falls short of the best.
type Ranked struct {
	*Score
	// Difference is ELPD less the best fit's. Its standard error comes from the
	// pointwise differences, and so is usually far smaller than either SE.
	Difference, DifferenceSE float64
}

// Rank orders scores of the same observations, made by the same method.
func Rank(scores ...*Score) (Ranking, error) {
	if len(scores) == 0 {
		return nil, errors.New("there are no fits to compare")
	}
	ranking := make(Ranking, len(scores))
	for i, s := range scores {
		if err := scores[0].checkComparable(s); err != nil {
			return nil, fmt.Errorf("cannot compare %s with %s: %w", scores[0].Name, s.Name, err)
		}
		ranking[i].Score = s
	}
	slices.SortStableFunc(ranking, func(a, b Ranked) int { return cmp.Compare(b.ELPD, a.ELPD) })
	differences := make([]float64, len(scores[0].Pointwise))
	for i := 1; i < len(ranking); i++ {
		r := &ranking[i]
		r.Difference, r.DifferenceSE = sumAndSE(floats.SubTo(differences, r.Pointwise, ranking[0].Pointwise))
	}
	return ranking, nil
}

func (s *Score) checkComparable(other *Score) error {
	switch {
	case s.Method != other.Method:
		return fmt.Errorf("one is scored by %s, and the other by %s", s.Method, other.Method)
	case len(s.Pointwise) != len(other.Pointwise):
		return fmt.Errorf("they are fits of different observations, with %d and %d points", len(s.Pointwise), len(other.Pointwise))
	case s.ObservedDigest != other.ObservedDigest:
		return errors.New("they are fits of different observations; both must observe the same values, on the same scale and in the same order")
	}
	return nil
}

// String lays the ranking out as a table, with no newline at the end.
func (r Ranking) String() string {
	if len(r) == 0 {
		return ""
	}
	method := r[0].Method
	lines := [][]string{{"", "elpd_" + method, "se", "p_" + method, "difference", "se_difference", "unreliable"}}
	for _, s := range r {
		cells := []string{table.Printable(s.Name)}
		for _, x := range []float64{s.ELPD, s.SE, s.Penalty, s.Difference, s.DifferenceSE} {
			cells = append(cells, table.Number(x, 'f', 1))
		}
		lines = append(lines, append(cells, fmt.Sprintf("%d/%d", len(s.Unreliable), len(s.Points))))
	}
	return table.LayOut(lines)
}

// String gives the score in one line.
func (s *Score) String() string {
	return fmt.Sprintf("%s: elpd_%s %.1f ± %.1f, p_%[2]s %.1[5]f, %[6]d of %d points unreliable",
		table.Printable(s.Name), s.Method, s.ELPD, s.SE, s.Penalty, len(s.Unreliable), len(s.Points))
}

// Check returns an error that names the Unreliable points, if there are any.
func (s *Score) Check() error {
	const named = 5
	if len(s.Unreliable) == 0 {
		return nil
	}
	var names []string
	for _, i := range s.Unreliable[:min(named, len(s.Unreliable))] {
		names = append(names, table.Printable(s.Points[i]))
	}
	if more := len(s.Unreliable) - named; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	measure, remedy := "Pareto k", "look at those points, and try a likelihood with heavier tails"
	if s.Method == "waic" {
		measure, remedy = "the penalty", "use LOO"
	}
	return fmt.Errorf("%s: %s is above %.2g for %s, so elpd_%s is probably too high; %s",
		table.Printable(s.Name), measure, s.limit(), strings.Join(names, ", "), s.Method, remedy)
}
