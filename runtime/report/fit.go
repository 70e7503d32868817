package report

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

const longestName = 60

// A fit is a trace, ready to plot.
type fit struct {
	trace       *mcmc.Trace
	chains      []mcmc.Chain // those that have draws
	draws       int          // of each that are used
	divergences int
	problems    []mcmc.Problem
	variables   []target.Variable
	elements    []element // in the order of a row
	notable     []element // those that vary, the most worth a look first
}

// An element is a column of the draws.
type element struct {
	mcmc.SummaryRow
	variable *target.Variable
	column   int
}

func newFit(trace *mcmc.Trace) (*fit, error) {
	f := &fit{trace: trace, variables: trace.Variables(), problems: trace.Problems(), draws: math.MaxInt}
	for _, chain := range trace.Chains() {
		if len(chain.Stats) > 0 {
			f.chains, f.draws = append(f.chains, chain), min(f.draws, len(chain.Stats))
		}
	}
	if len(f.chains) == 0 {
		return nil, errors.New("the fit has no draws to report")
	}
	for c := range f.chains {
		f.divergences += len(f.divergent(c))
	}
	summary := trace.Summary()
	for i, v := range f.variables {
		for column := v.Row.Start; column < v.Row.End; column++ {
			f.elements = append(f.elements, element{summary[column], &f.variables[i], column})
		}
	}
	f.rank()
	return f, nil
}

// rank puts first what each problem names first, then the scalars, and then
// takes from each array in turn its element of least effective sample size.
func (f *fit) rank() {
	const namedByProblem = 2
	blamed := map[string]bool{}
	for _, problem := range f.problems {
		for _, name := range problem.Elements[:min(namedByProblem, len(problem.Elements))] {
			blamed[name] = true
		}
	}
	f.notable = slices.DeleteFunc(slices.Clone(f.elements), func(el element) bool { return el.Present == 0 || el.SD == 0 && !blamed[el.Name] })
	slices.SortStableFunc(f.notable, func(a, b element) int { return cmp.Compare(a.ESSBulk/a.Present, b.ESSBulk/b.Present) })
	turns, taken := make([]int, len(f.elements)), map[*target.Variable]int{}
	for _, el := range f.notable {
		switch taken[el.variable]++; {
		case blamed[el.Name]:
			turns[el.column] = -1
		case el.variable.Row.Len() > 1:
			turns[el.column] = taken[el.variable]
		}
	}
	slices.SortFunc(f.notable, func(a, b element) int { return cmp.Or(turns[a.column]-turns[b.column], a.column-b.column) })
}

// series returns an element's draws, by chain.
func (f *fit) series(el element) [][]float64 {
	chains := make([][]float64, len(f.chains))
	for c, chain := range f.chains {
		chains[c] = make([]float64, f.draws)
		for i := range chains[c] {
			chains[c][i] = chain.Rows[i*len(f.elements)+el.column]
		}
	}
	return chains
}

// divergent lists those of a chain's draws that diverged.
func (f *fit) divergent(chain int) (draws []int) {
	for i, stats := range f.chains[chain].Stats[:f.draws] {
		if stats.Divergent {
			draws = append(draws, i)
		}
	}
	return draws
}

func first[T any](items []T, most int) []T { return items[:min(most, len(items))] }

// spread picks at most so many items, evenly from the first to the last.
func spread[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	picked := make([]T, most)
	for i := range picked {
		picked[i] = items[i*(len(items)-1)/(most-1)]
	}
	return picked
}

// shorten cuts the middle out of a long text, and replaces what XML cannot hold.
func shorten(text string, most int) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) && !unicode.Is(unicode.Join_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, text))
	if len(runes) <= most {
		return string(runes)
	}
	return string(runes[:most/2]) + "…" + string(runes[len(runes)-most/2+1:])
}
