package mcmc

import (
	"runtime"
	"slices"
	"sync"

	"github.com/mcgen-dev/mcgen/runtime/internal/table"
	"github.com/mcgen-dev/mcgen/runtime/stats"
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
		t.summary.describe(t.comparable())
	})
	return slices.Clone(t.summary)
}

func (s Summary) describe(chains []Chain) {
	const leastShare = 16
	workers := runtime.GOMAXPROCS(0)
	share := max(leastShare, (len(s)+workers-1)/workers)
	var group sync.WaitGroup
	for start := 0; start < len(s); start += share {
		group.Go(func() {
			reader := newColumnReader(chains)
			for column := start; column < min(start+share, len(s)); column++ {
				reader.read(column)
				if row := &s[column]; row.vanishes {
					row.Summary, row.Present = stats.SummarizePresent(reader.byChain)
				} else {
					row.Summary = stats.Summarize(reader.byChain)
				}
			}
		})
	}
	group.Wait()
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
