package mcmc

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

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
func (s Summary) String() string { return layOut(s.Cells()) }

// Cells gives a header and then the rows, rounded for reading. If some element
// can be absent it adds the column Present, and leaves out those that never exist.
func (s Summary) Cells() [][]string {
	table := [][]string{{"", "mean", "sd", "5%", "50%", "95%", "mcse", "ess_bulk", "ess_tail", "r_hat"}}
	withPresence := slices.ContainsFunc(s, func(row SummaryRow) bool { return row.vanishes })
	if withPresence {
		table[0] = append(table[0], "present")
	}
	for _, row := range s {
		if !withPresence {
			table = append(table, row.cells())
		} else if row.Present > 0 {
			table = append(table, append(row.cells(), formatNumber(row.Present, 'f', 3)))
		}
	}
	return table
}

// layOut aligns the first column to the left, and the others to the right.
func layOut(table [][]string) string {
	widths := make([]int, len(table[0]))
	for _, cells := range table {
		for i, cell := range cells {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var text strings.Builder
	for _, cells := range table {
		fmt.Fprintf(&text, "\n%-*s", widths[0], cells[0])
		for i, cell := range cells[1:] {
			fmt.Fprintf(&text, "  %*s", widths[i+1], cell)
		}
	}
	return text.String()[1:]
}

// cells shows the estimates to the third significant digit of the sd.
func (r SummaryRow) cells() []string {
	estimate := func(x float64) string { return formatNumber(x, 'g', 4) }
	if r.SD >= 1e-6 && r.SD < 1e9 && math.Abs(r.Mean) < 1e12 {
		decimals := max(0, 2-int(math.Floor(math.Log10(r.SD))))
		estimate = func(x float64) string { return formatNumber(x, 'f', decimals) }
	}
	return []string{
		printable(r.Name), estimate(r.Mean), estimate(r.SD), estimate(r.Q05), estimate(r.Q50), estimate(r.Q95), estimate(r.MCSE),
		formatNumber(r.ESSBulk, 'f', 0), formatNumber(r.ESSTail, 'f', 0), formatNumber(r.RHat, 'f', 3),
	}
}

func formatNumber(x float64, format byte, precision int) string {
	if math.IsNaN(x) {
		return "-"
	}
	return strconv.FormatFloat(x, format, precision, 64)
}

// printable quotes a name whose labels would otherwise break a line or steer a terminal.
func printable(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}
