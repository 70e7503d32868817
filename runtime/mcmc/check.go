package mcmc

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mathext"

	"github.com/mcgen-dev/mcgen/runtime/internal/table"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A ProblemKind is one of the ways in which a fit can be unreliable.
type ProblemKind string

// The kinds of problem, in the order that Check reports them.
const (
	Incomplete  ProblemKind = "incomplete"
	TooFewDraws ProblemKind = "too few draws"
	Stuck       ProblemKind = "stuck"
	Frozen      ProblemKind = "frozen"
	IdleMove    ProblemKind = "idle move"
	NotFinite   ProblemKind = "not finite"
	Divergences ProblemKind = "divergences"
	HighRHat    ProblemKind = "R-hat"
	LowESS      ProblemKind = "ESS"
	LowEBFMI    ProblemKind = "E-BFMI"
	TreeDepth   ProblemKind = "tree depth"
)

// A Problem is one reason not to trust a fit.
type Problem struct {
	Kind     ProblemKind
	Elements []string // those concerned, worst first, such as "tau" or "alpha[3]"
	Finding  string   // a sentence that says what is wrong
	Remedy   string   // a sentence that says what to try
}

// String gives the finding and the remedy on one line.
func (p Problem) String() string { return p.Finding + " " + p.Remedy }

// A CheckError is the error that Check returns.
type CheckError struct{ Problems []Problem }

// Error gives one line for each problem.
func (e *CheckError) Error() string {
	lines := make([]string, len(e.Problems))
	for i, problem := range e.Problems {
		lines[i] = problem.String()
	}
	return strings.Join(lines, "\n")
}

// Check returns nil for a healthy fit, and otherwise a *CheckError with its Problems.
func (t *Trace) Check() error {
	if problems := t.Problems(); len(problems) > 0 {
		return &CheckError{Problems: problems}
	}
	return nil
}

// Problems lists the reasons not to trust the fit. A healthy one has none.
func (t *Trace) Problems() []Problem {
	const leastDraws = 12
	chains, problems := t.comparable(), slices.Clone(t.gaps)
	if len(chains) == 0 || len(chains[0].Stats) < leastDraws {
		return append(problems, Problem{
			Kind: TooFewDraws, Finding: fmt.Sprintf("Chains of fewer than %d draws cannot be checked.", leastDraws), Remedy: "Take more draws.",
		})
	}
	e := &examination{options: t.options, chains: chains, reader: newColumnReader(chains), scheduled: t.scheduled, acceptance: t.Acceptance()}
	e.classify(t.Variables(), t.Summary())
	for _, test := range []func() *Problem{
		e.stuckChains, e.frozenDiscrete, e.idleMoves, e.nonFiniteDraws, e.divergences, e.rHat, e.ess, e.energy, e.treeDepth,
	} {
		if problem := test(); problem != nil {
			problems = append(problems, *problem)
		}
	}
	return problems
}

// An element is a column of the draws.
type element struct {
	SummaryRow
	variable *target.Variable
	column   int
}

// ess is as if the element always existed, so that a rare one is not blamed for being rare.
func (el element) ess() float64 {
	if el.Present < 1 {
		return el.ESSBulk / el.Present
	}
	if math.IsNaN(el.ESSTail) { // as for an indicator, whose tails are its only values
		return el.ESSBulk
	}
	return min(el.ESSBulk, el.ESSTail)
}

// An examination holds what the tests of a fit share.
type examination struct {
	options Options
	chains  []Chain
	reader  *columnReader

	scheduled  bool
	acceptance Acceptance
	// Elements that are constant by construction, or seldom exist, are in none of these.
	moving, stuck, nonFinite []element
}

func (e *examination) classify(variables []target.Variable, summary Summary) {
	for i := range variables {
		v := &variables[i]
		var constant []element
		for column := v.Row.Start; column < v.Row.End; column++ {
			el := element{SummaryRow: summary[column], variable: v, column: column}
			const rounding, seldom = 1e-14, 0.1
			switch {
			case el.Present < seldom, v.Integer && el.SD == 0:
			case notFinite(el.Mean):
				e.nonFinite = append(e.nonFinite, el)
			case el.SD <= rounding*math.Abs(el.Mean), v.Deterministic && el.SD <= rounding && e.isRoundingNoise(column):
				constant = append(constant, el)
			case !v.Deterministic && !v.Integer && e.constantInSomeChain(column):
				e.stuck = append(e.stuck, el)
			default:
				e.moving = append(e.moving, el)
			}
		}
		// A constraint fixes at most as many elements as it takes away free values.
		if !v.Deterministic && len(constant) > v.Row.Len()-v.Free.Len() {
			e.stuck = append(e.stuck, constant...)
		}
	}
}

// isRoundingNoise tells what is zero but for rounding, such as the sum of a
// zero-sum vector, from a tiny quantity: it takes the same few values again and again.
func (e *examination) isRoundingNoise(column int) bool {
	e.reader.read(column)
	slices.Sort(e.reader.all)
	return len(slices.Compact(e.reader.all)) < len(e.reader.all)/4
}

func (e *examination) constantInSomeChain(column int) bool {
	return slices.ContainsFunc(e.chains, func(chain Chain) bool {
		rowLen := len(chain.Rows) / len(chain.Stats)
		for i := column; i < len(chain.Rows); i += rowLen {
			if chain.Rows[i] != chain.Rows[column] {
				return false
			}
		}
		return true
	})
}

func (e *examination) stuckChains() *Problem {
	return newProblem(Stuck, e.stuck, nil, "At least one chain never moved in %s, so the draws do not describe the posterior.",
		"Allow a longer warm-up or give other initial values, and look for a jump or a spike in the density.")
}

func (e *examination) nonFiniteDraws() *Problem {
	return newProblem(NotFinite, e.nonFinite, nil, "Some draws of %s are infinite or NaN.",
		"Look for an overflow, an improper prior, or a function applied outside its domain.")
}

func (e *examination) leastESS() float64 { return 100 * float64(len(e.chains)) }

// rHat allows for chance. Over m half-chains that agree, R-hat² − 1 is about
// χ²(m−1)/(m−1) · m/ESS, and the limit is what one healthy fit in a hundred exceeds anywhere.
func (e *examination) rHat() *Problem {
	const falseAlarms = 0.01
	const foldedShare = 0.6 // R-hat also compares spreads, whose ESS is about this share of the tails'
	halves := 2 * float64(len(e.chains))
	chiSquare := 2 * mathext.GammaIncRegCompInv((halves-1)/2, falseAlarms/float64(max(1, len(e.moving))))
	high := worst(e.moving, func(el element) (float64, bool) {
		ess := e.leastESS()
		if own := min(el.ESSBulk, foldedShare*el.ESSTail) / el.Present; own > ess {
			ess = own
		}
		return el.RHat, el.RHat > max(1.01, math.Sqrt(1+chiSquare/(halves-1)*halves/ess))
	})
	return newProblem(HighRHat, high, func(el element) string { return fmt.Sprintf("%.3f", el.RHat) },
		"The chains disagree: R-hat is above 1.01 for %s.",
		"Run a longer warm-up and more draws; if that does not help, look for several modes, or parameters that the priors and data do not pin down.")
}

func (e *examination) ess() *Problem {
	low := worst(e.moving, func(el element) (float64, bool) { return -el.ess(), el.ess() < e.leastESS() })
	if len(low) == 0 {
		return nil
	}
	draws := len(e.chains[0].Stats)
	const margin = 1.5
	needed := 100 * math.Ceil(margin*float64(draws)*e.leastESS()/max(1, low[0].ess())/100)
	return newProblem(LowESS, low, func(el element) string { return fmt.Sprintf("%.0f", el.ess()) },
		fmt.Sprintf("The effective sample size is below %.0f for %%s, so means and intervals are imprecise.", e.leastESS()),
		fmt.Sprintf("Take about %.0f draws a chain instead of %d.", needed, draws))
}

// worst returns the elements that fail a test, those with the highest score first.
func worst(elements []element, test func(element) (score float64, failed bool)) []element {
	var failures []element
	scores := map[int]float64{}
	for _, el := range elements {
		if score, failed := test(el); failed {
			failures, scores[el.column] = append(failures, el), score
		}
	}
	slices.SortStableFunc(failures, func(a, b element) int { return cmp.Compare(scores[b.column], scores[a.column]) })
	return failures
}

// newProblem lists the elements, each with its figure if there is one, at the
// %s of finding. With no elements there is no problem.
func newProblem(kind ProblemKind, elements []element, figure func(element) string, finding, remedy string) *Problem {
	if len(elements) == 0 {
		return nil
	}
	problem := &Problem{Kind: kind, Remedy: remedy}
	mentions := make([]string, len(elements))
	for i, el := range elements {
		problem.Elements, mentions[i] = append(problem.Elements, el.Name), table.Printable(el.Name)
		if figure != nil {
			mentions[i] += " (" + figure(el) + ")"
		}
	}
	problem.Finding = fmt.Sprintf(finding, list(mentions, 4))
	return problem
}
