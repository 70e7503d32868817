package mcmc

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/internal/table"
	"github.com/mcgen-dev/mcgen/runtime/stats"
	"github.com/mcgen-dev/mcgen/runtime/target"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// A Summary has a row for each element of each variable. It prints as a table.
type Summary []SummaryRow

// A SummaryRow describes the draws of one element. What is undefined is NaN.
type SummaryRow struct {
	Name string // such as "tau" or "alpha[AITKIN]"
	// Present is the share of draws in which the element exists. The rest is of those alone.
	Present float64
	stats.Summary

	vanishes bool
}

// Summary describes every element, in the order of a row. If a cancellation left
// the chains unequal, it uses as many draws of each as the shortest has.
func (t *Trace) Summary() Summary {
	t.summarize.Do(func() {
		for _, v := range t.Variables() {
			for i := range v.Row.Len() {
				t.summary = append(t.summary, SummaryRow{Name: v.Element(i), Present: 1, vanishes: v.Vanishes || v.Resizes})
			}
		}
		t.eachColumn(len(t.summary), t.summary.describe)
	})
	return slices.Clone(t.summary)
}

func (s Summary) describe(column int, draws [][]float64) {
	if row := &s[column]; row.vanishes {
		row.Summary, row.Present = stats.SummarizePresent(draws)
	} else {
		row.Summary = stats.Summarize(draws)
	}
}

// Efficiency is the effective sample size of a parameter's mean, averaged over the elements
// that have one, as a share of the draws. As in ArviZ, it is 1 for a single chain.
func (t *Trace) Efficiency() float64 {
	chains, width := t.comparable(), 0
	for _, v := range t.Variables() {
		if !v.Deterministic {
			width = v.Row.End
		}
	}
	if len(chains) < 2 {
		return 1
	}
	sizes := make([]float64, width)
	t.eachColumn(width, func(column int, draws [][]float64) { sizes[column] = stats.MeanESS(draws) })
	if sizes = slices.DeleteFunc(sizes, math.IsNaN); len(sizes) == 0 {
		return 1
	}
	return vec.Sum(sizes) / float64(len(sizes)*len(chains)*len(chains[0].Stats))
}

// eachColumn passes the first columns of the comparable chains to use, from several goroutines.
func (t *Trace) eachColumn(columns int, use func(column int, draws [][]float64)) {
	var chains [][]float64
	for _, chain := range t.comparable() {
		chains = append(chains, chain.Rows)
	}
	stats.EachColumn(chains, target.RowLen(t.Variables()), columns, use)
}

// String lays the Cells out as a table, with no newline at the end.
func (s Summary) String() string { return table.LayOut(s.Cells()) }

// Cells gives a header and then the rows, rounded for reading. If some element
// can be absent it adds the column Present, and leaves out those that never exist.
func (s Summary) Cells() [][]string {
	lines := [][]string{{"", "mean", "sd", "5%", "50%", "95%", "mcse", "ess_bulk", "ess_tail", "r_hat"}}
	withPresence := slices.ContainsFunc(s, func(row SummaryRow) bool { return row.vanishes })
	if withPresence {
		lines[0] = append(lines[0], "present")
	}
	for _, row := range s {
		if !withPresence {
			lines = append(lines, row.cells())
		} else if row.Present > 0 {
			lines = append(lines, append(row.cells(), table.Number(row.Present, 'f', 3)))
		}
	}
	return lines
}

// cells shows the estimates to the third significant digit of the sd.
func (r SummaryRow) cells() []string {
	estimate := table.Estimates(r.Mean, r.SD)
	return []string{
		table.Printable(r.Name), estimate(r.Mean), estimate(r.SD), estimate(r.Q05), estimate(r.Q50), estimate(r.Q95), estimate(r.MCSE),
		table.Number(r.ESSBulk, 'f', 0), table.Number(r.ESSTail, 'f', 0), table.Number(r.RHat, 'f', 3),
	}
}
