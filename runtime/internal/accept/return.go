package accept

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// A Reversal applies a move to its own result, having passed each real number of
// that through shake. It returns the values reached, with NaN for an absent
// one, or nil if the move refuses.
type Reversal func(shake func(float64) float64) []float64

// Unshaken is the shake that changes nothing.
func Unshaken(x float64) float64 { return x }

// Strayed returns the first position at which got, the unshaken result of reverse, differs
// from want by more than rounding explains, or -1. Rounding explains as much as
// a change in the twelfth digit of the reversal's input does, however ill-conditioned the move.
func Strayed(want, got []float64, reverse Reversal) int {
	const tolerance, tremor, shakes = 1e-9, 1e-12, 16
	var shaken [][]float64
	for i := range want {
		gap := distance(want[i], got[i])
		if gap == 0 || gap <= tolerance*math.Abs(want[i]) {
			continue
		}
		if shaken == nil {
			random := rand.New(rand.NewPCG(1, 1))
			for range shakes {
				shaken = append(shaken, reverse(func(x float64) float64 { return x * (1 + tremor*random.NormFloat64()) }))
			}
		}
		explained := false
		for _, other := range shaken {
			explained = explained || other != nil && distance(got[i], other[i]) >= gap
		}
		if !explained {
			return i
		}
	}
	return -1
}

// distance takes NaN for a value, infinitely far from all others.
func distance(a, b float64) float64 {
	switch {
	case a == b || math.IsNaN(a) && math.IsNaN(b):
		return 0
	case math.IsNaN(a) || math.IsNaN(b):
		return math.Inf(1)
	}
	return math.Abs(a - b)
}

// A MoveError says that a move is wrong, and would give a wrong posterior.
type MoveError struct {
	Move     string // its name
	Source   string // where it is written, such as "model.go:17"
	Variable string // the element or auxiliary value at fault, if there is one
	Finding  string
}

func (e *MoveError) Error() string {
	return fmt.Sprintf("%s: the move %q %s", e.Source, e.Move, e.Finding)
}

// NoReturn is the finding that a variable does not come back.
func NoReturn(variable string, want, got float64) string {
	show := func(x float64) string {
		if math.IsNaN(x) {
			return "absent or NaN"
		}
		return fmt.Sprintf("%.10g", x)
	}
	return fmt.Sprintf("does not undo itself: %s was %s, and after applying the move twice it is %s", variable, show(want), show(got))
}

// Disagreement is the finding that one direction sets or removes a variable that the other leaves to its prior.
func Disagreement(variable string) string {
	return fmt.Sprintf("and its reverse disagree on whether %s is removed: where one direction sets a new variable, the other must "+
		"carry its value into the state or an auxiliary value, and where one leaves it to its prior, the other must not", variable)
}

// NotSquare is the finding that a move changes the number of real values.
func NotSquare(inputs, outputs []string) string {
	const most = 12
	list := func(names []string) string {
		if len(names) > most {
			return fmt.Sprintf("%v and more", names[:most])
		}
		return fmt.Sprint(names)
	}
	return fmt.Sprintf("has a Jacobian that is not square: it turns the real values %s into %s. "+
		"Each value that it overwrites or uses up needs one that it sets", list(inputs), list(outputs))
}

// Findings that name no variable.
const (
	Singular = "has a singular Jacobian, so it loses information and "
	Refused  = "does not undo itself: applied to its own result, it is out of range"
)
