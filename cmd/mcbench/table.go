package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
)

// A table has a row for each posterior: its name and class, some cells, and
// then some ratios, whose geometric means follow by class and overall.
type table struct {
	title, method string
	cells, ratios []string // headings
	rows          []row
	goals         []goal // for the first ratio
}

type row struct {
	posterior corpus.Posterior
	cells     []string
	ratios    []float64
}

func (t *table) print(w io.Writer) {
	line := func(cells ...[]string) { printLine(w, slices.Concat(cells...)...) }
	printHeading(w, t.title, t.method)
	line([]string{"posterior", "class"}, t.cells, t.ratios)
	line([]string{"---", "---"}, slices.Repeat([]string{"--:"}, len(t.cells)+len(t.ratios)))
	var classes []string
	for _, r := range t.rows {
		line([]string{r.posterior.Name, r.posterior.Class}, r.cells, times(r.ratios))
		classes = append(classes, r.posterior.Class)
	}
	if len(t.ratios) == 0 {
		return
	}
	for _, class := range append(slices.Compact(classes), everyClass) {
		line([]string{"**geometric mean**", class}, make([]string, len(t.cells)), times(t.geometricMeans(class)))
	}
	if len(t.goals) > 0 {
		fmt.Fprintln(w)
		printScores(w, t.scores())
	}
}

func printHeading(w io.Writer, title, method string) {
	fmt.Fprintf(w, "\n## %s\n\n%s\n\n", title, method)
}

func printLine(w io.Writer, cells ...string) { fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | ")) }

const everyClass = "all"

func (t *table) geometricMeans(class string) (means []float64) {
	for column := range t.ratios {
		var ratios []float64
		for _, r := range t.rows {
			if class == everyClass || r.posterior.Class == class {
				ratios = append(ratios, r.ratios[column])
			}
		}
		means = append(means, stat.GeometricMean(ratios, nil))
	}
	return means
}

func times(ratios []float64) (cells []string) {
	for _, ratio := range ratios {
		cells = append(cells, figure(ratio)+"×")
	}
	return cells
}

// figure writes x to three significant digits, without an exponent.
func figure(x float64) string {
	if !(x > 0 && x <= math.MaxFloat64) {
		return fmt.Sprint(x)
	}
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.2e", x), 64) // it parses what fmt prints
	return strconv.FormatFloat(rounded, 'f', max(0, 2-int(math.Floor(math.Log10(rounded)+1e-9))), 64)
}

func median(xs []float64) float64 {
	sorted := slices.Sorted(slices.Values(xs))
	return (sorted[(len(xs)-1)/2] + sorted[len(xs)/2]) / 2
}
