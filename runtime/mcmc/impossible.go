package mcmc

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcgen-dev/mcgen/runtime/target"
)

// An ImpossibleTerm counts the divergences after warm-up that ended where a
// term made the density zero: an argument left its domain, a matrix was not
// positive definite, or an ODE could not be solved.
type ImpossibleTerm struct {
	Name, Source string
	Count        int
}

func tally(counts []ImpossibleTerm, term ImpossibleTerm) []ImpossibleTerm {
	i := slices.IndexFunc(counts, func(c ImpossibleTerm) bool { return c.Name == term.Name && c.Source == term.Source })
	if i < 0 {
		return append(counts, term)
	}
	counts[i].Count += term.Count
	return counts
}

// blame counts the first term at fault, if a divergent transition met a density of zero.
func (r *runner) blame(stats Stats) {
	position := r.system.TakeImpossible()
	explainer, ok := r.frame.evaluator.(target.Explainer)
	if !ok || position == nil || !stats.Divergent {
		return
	}
	r.frame.toOwn(r.frame.own, r.system.Centring, position)
	for _, term := range explainer.Terms(r.frame.own) {
		if math.IsInf(term.Value, -1) {
			r.record.Impossible = tally(r.record.Impossible, ImpossibleTerm{term.Name, term.Source, 1})
			return
		}
	}
}

// impossibleTerms is a sentence on the terms that caused divergences, or empty.
func (e *examination) impossibleTerms() string {
	var counts []ImpossibleTerm
	for _, chain := range e.chains {
		for _, term := range chain.Impossible {
			counts = tally(counts, term)
		}
	}
	if len(counts) == 0 {
		return ""
	}
	slices.SortStableFunc(counts, func(a, b ImpossibleTerm) int { return b.Count - a.Count })
	const mostNamed = 3
	var parts []string
	for _, c := range counts[:min(len(counts), mostNamed)] {
		parts = append(parts, fmt.Sprintf("%d where %q (%s)", c.Count, c.Name, c.Source))
	}
	return " Of these, " + strings.Join(parts, " and ") +
		" had zero density, as when an argument leaves its domain, a matrix is not positive definite or an ODE cannot be solved."
}
