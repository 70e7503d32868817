package mcmc

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/mcgen-dev/mcgen/runtime/internal/table"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// where lists the draws whose Stats pass a test, counting through chain after chain.
func (e *examination) where(test func(Stats) bool) []int {
	var draws []int
	for c, chain := range e.chains {
		for i, stats := range chain.Stats {
			if test(stats) {
				draws = append(draws, c*len(chain.Stats)+i)
			}
		}
	}
	return draws
}

func (e *examination) parameters() []element {
	return slices.DeleteFunc(slices.Clone(e.moving), func(el element) bool { return el.variable.Deterministic || el.Present < 1 })
}

func (e *examination) divergences() *Problem {
	divergent := e.where(func(s Stats) bool { return s.Divergent })
	if len(divergent) == 0 {
		return nil
	}
	problem := &Problem{
		Kind:    Divergences,
		Finding: fmt.Sprintf("%d of %d draws diverged, so part of the posterior may be missing", len(divergent), len(e.reader.all)),
		Remedy:  "Raise the target acceptance",
	}
	for _, higher := range []float64{0.95, 0.99, 0.999} {
		if higher > e.options.TargetAccept {
			problem.Remedy += fmt.Sprint(" to ", higher)
			break
		}
	}
	el, region := e.gathering(divergent)
	if region == "" {
		problem.Finding += "; they gather nowhere in particular." + e.impossibleTerms()
		problem.Remedy += ", and declare any hard limit of the density as a bound on its parameter."
		return problem
	}
	problem.Elements = []string{el.Name}
	problem.Finding += fmt.Sprintf("; they gather at %s %s.", table.Printable(el.Name), region) + e.impossibleTerms()
	problem.Remedy += fmt.Sprintf(", or give %s a prior or a bound that keeps it from there.", el.variable.Name)
	return problem
}

// gathering finds the parameter in whose tail the draws lie most clearly, by a
// rank-sum test, and the region that holds four fifths of them, such as "below 0.4".
func (e *examination) gathering(draws []int) (best element, region string) {
	const chance = 0.05
	parameters := e.parameters()
	variables := map[string]bool{}
	for _, el := range parameters {
		variables[el.variable.Name] = true
	}
	bestLogP := math.Log(chance / float64(len(variables)))
	values := make([]float64, len(draws))
	for _, el := range parameters {
		e.reader.read(el.column)
		for i, draw := range draws {
			values[i] = e.reader.all[draw]
		}
		slices.Sort(values)
		below := 0 // pairs of one of the values and a draw above it
		for _, x := range e.reader.all {
			rank, _ := slices.BinarySearch(values, x)
			below += rank
		}
		n := float64(len(values))
		z := (float64(below)/n/float64(len(e.reader.all)) - 0.5) * math.Sqrt(12*n)
		// The tail of a normal, times the chances that a long vector has to be extreme.
		logP := -z*z/2 - math.Log(max(1, math.Abs(z))) + math.Log(float64(el.variable.Row.Len()))
		if logP >= bestLogP {
			continue
		}
		best, bestLogP = el, logP
		if z > 0 {
			region = "below " + formatBound(stat.Quantile(0.8, stat.Empirical, values, nil), el.SD)
		} else {
			region = "above " + formatBound(stat.Quantile(0.2, stat.Empirical, values, nil), el.SD)
		}
	}
	return best, region
}

// formatBound gives two digits, and more if x is large beside the spread of its variable.
func formatBound(x, spread float64) string {
	digits := 2 + int(max(0, math.Ceil(math.Log10(math.Abs(x)/spread))))
	return strconv.FormatFloat(x, 'g', digits, 64)
}

// energy tests E-BFMI, the mean squared change in energy between draws over its
// variance (Betancourt 2016), and names the parameter that the energy follows.
func (e *examination) energy() *Problem {
	const least = 0.3
	if e.options.Sampler == Metropolis || e.scheduled { // other steps change the energy too
		return nil
	}
	energies := make([]float64, len(e.reader.all)) // about each chain's own mean, which depends on its centring
	lowest := math.Inf(1)
	for c, chain := range e.chains {
		own, jumps := energies[c*len(chain.Stats):][:len(chain.Stats)], 0.0
		for i, stats := range chain.Stats {
			own[i] = stats.Energy
			jump := own[i] - own[max(0, i-1)]
			jumps += jump * jump
		}
		vec.Linear1(own, -vec.Sum(own)/float64(len(own)), 1, own)
		if fraction := jumps / vec.Dot(own, own); fraction < lowest {
			lowest = fraction
		}
	}
	if lowest >= least {
		return nil
	}
	followed := worst(e.parameters(), func(el element) (float64, bool) {
		e.reader.read(el.column)
		return math.Abs(stat.Correlation(e.reader.all, energies, nil)), true
	})
	return newProblem(LowEBFMI, followed[:min(1, len(followed))], nil,
		fmt.Sprintf("E-BFMI is %.2f, below %v: the chains are slow to reach the tails of %%s.", lowest, least),
		"Give it a prior with lighter tails, or write what it scales in non-centred form.")
}

// treeDepth lets a few long trajectories pass: they cost time, not accuracy.
func (e *examination) treeDepth() *Problem {
	const tolerated = 0.1
	share := float64(len(e.where(func(s Stats) bool { return s.Saturated }))) / float64(len(e.reader.all))
	if share <= tolerated {
		return nil
	}
	slowest := worst(e.parameters(), func(el element) (float64, bool) { return -el.ess(), true })
	return newProblem(TreeDepth, slowest[:min(2, len(slowest))], nil,
		fmt.Sprintf("%.0f%%%% of trajectories were cut short at tree depth %d; the slowest to mix: %%s.", 100*share, e.options.MaxDepth),
		"Raise the maximum depth, try the dense metric, or tighten the priors of parameters that trade off against each other.")
}
