package report

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

// tableOf stops at the row that would take the page beyond its budget.
func tableOf(elements []element, budget int) table {
	rows := make(mcmc.Summary, len(elements))
	for i, el := range elements {
		rows[i] = el.SummaryRow
	}
	cells := rows.Cells()
	t := table{Header: cells[0]}
	for _, row := range cells[1:] {
		row[0] = shorten(row[0], longestName)
		for _, cell := range row {
			budget -= len("<td>") + len(html.EscapeString(cell)) + 1
		}
		if budget < 0 {
			break
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func (f *fit) summaryTables() section {
	const most, budget = 30, 1_200_000
	s := section{ID: "summary", Title: "Summary", Guide: "mcse is the Monte Carlo error of the mean, and ess the effective number of draws. r_hat should be close to 1."}
	present := slices.DeleteFunc(slices.Clone(f.elements), func(el element) bool { return el.Present == 0 })
	all := tableOf(first(present, budget/50), budget)
	if len(present) > most {
		const shown = 20
		chosen := slices.SortedFunc(slices.Values(first(f.notable, shown)), func(a, b element) int { return a.column - b.column })
		s.Tables = append(s.Tables, tableOf(chosen, budget))
		s.Guide += " The table favours what the verdict names, scalars, and the slowest to mix of each array."
		all.Folded = fmt.Sprintf("All %d quantities", len(present))
		if len(all.Rows) < len(present) {
			all.Folded = fmt.Sprintf("The first %d of %d quantities; mcgen summary prints them all", len(all.Rows), len(present))
		}
	}
	s.Tables = append(s.Tables, all)
	return s
}

const mostLabelled = 40 // rows of a forest

func (f *fit) forests() section {
	const most = 8
	s := section{ID: "forest", Title: "Forest", Guide: "Medians, with intervals from 5% to 95%. A long array is sorted, and shown by evenly spaced elements from its highest to its lowest."}
	var scalars []element
	var arrays [][]element
	for _, v := range f.variables {
		own := slices.DeleteFunc(slices.Clone(f.elements[v.Row.Start:v.Row.End]), func(el element) bool { return !plottable(el.Q50) })
		if len(v.Axes) == 0 {
			scalars = append(scalars, own...)
		} else if len(own) > 0 {
			arrays = append(arrays, own)
		}
	}
	if len(scalars) > 0 {
		s.Figures = append(s.Figures, forestOf("scalars", scalars))
	}
	for _, own := range first(arrays, most) {
		s.Figures = append(s.Figures, forestOf(shorten(own[0].variable.Name, 24), own))
	}
	if len(arrays) > most {
		s.Guide += fmt.Sprintf(" Shown are the first %d of %d arrays.", most, len(arrays))
	}
	slices.SortStableFunc(s.Figures, func(a, b *figure) int { return a.height - b.height }) // so that neighbours leave little blank
	return s
}

func forestOf(name string, elements []element) *figure {
	if total := len(elements); total > mostLabelled {
		slices.SortStableFunc(elements, func(a, b element) int { return cmp.Compare(b.Q50, a.Q50) })
		elements = spread(elements, mostLabelled)
		name += fmt.Sprintf(": %d of %d", mostLabelled, total)
	}
	labels := make([]string, len(elements))
	var intervals, medians []plotter.XYs
	for i, el := range elements {
		y := -float64(i)
		labels[i], intervals, medians = el.Name, append(intervals, segment(el.Q05, y, el.Q95, y)), append(medians, dot(el.Q50, y))
	}
	fig := rowsFigure(name, "intervals", labels)
	fig.stroke(blue, 1.2, intervals...)
	fig.stroke(blue, 4, medians...)
	if fig.plot.X.Min < 0 && fig.plot.X.Max > 0 {
		fig.stroke(faint, 0.5, segment(0, fig.plot.Y.Min, 0, fig.plot.Y.Max))
	}
	return fig
}

// rowsFigure has a row for each label, at 0, −1, −2 and so on.
func rowsFigure(caption, kind string, labels []string) *figure {
	fig := newFigure(caption, kind, third, 30+15*len(labels))
	ticks := make(plot.ConstantTicks, len(labels))
	for i, label := range labels {
		ticks[i] = plot.Tick{Value: -float64(i), Label: shorten(label, 26)}
	}
	fig.plot.Y.Tick.Marker, fig.plot.Y.Min, fig.plot.Y.Max = ticks, 0.5-float64(len(labels)), 0.5
	return fig
}

func (f *fit) probabilities() (section, error) {
	const mostFigures, mostBars, mostRows = 8, 50, 500
	s := section{ID: "discrete", Title: "Model probabilities", Guide: "The share of draws in which each discrete quantity has each value."}
	all, err := f.trace.Probabilities()
	if err != nil || len(all) == 0 {
		return section{}, err
	}
	label := func(p mcmc.Probability) string { return shorten(p.Name, longestName) + " = " + strconv.Itoa(p.Value) }
	variableOf := map[string]string{}
	for _, el := range f.elements {
		variableOf[el.Name] = el.variable.Name
	}
	for rest := all; len(rest) > 0 && len(s.Figures) < mostFigures; {
		name := variableOf[rest[0].Name]
		var labels []string
		var bars []plotter.XYs
		for ; len(rest) > 0 && variableOf[rest[0].Name] == name; rest = rest[1:] {
			y := -float64(len(bars))
			labels, bars = append(labels, label(rest[0])), append(bars, segment(0, y, rest[0].P, y))
		}
		fig := rowsFigure(shorten(name, longestName), "probabilities", first(labels, mostBars))
		fig.stroke(blue, 8, first(bars, mostBars)...)
		s.Figures = append(s.Figures, fig)
	}
	figures := table{Folded: "The figures", Header: []string{"", "probability", "mcse"}}
	for _, p := range first(all, mostRows) {
		figures.Rows = append(figures.Rows, []string{label(p), fixed(p.P, 4), fixed(p.MCSE, 4)})
	}
	s.Tables = append(s.Tables, figures)
	if acceptance := f.trace.Acceptance(); len(acceptance) > 0 {
		steps := table{Header: []string{"step", "proposed", "accepted"}}
		for _, count := range first(acceptance, mostRows) {
			steps.Rows = append(steps.Rows, []string{shorten(count.Name, longestName), fmt.Sprint(count.Proposed), fixed(count.Rate(), 3)})
		}
		s.Tables = append(s.Tables, steps)
	}
	return s, nil
}

func fixed(x float64, decimals int) string {
	if !plottable(x) {
		return "-"
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}
