package predict

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcgen-dev/mcgen/runtime/internal/table"
	"github.com/mcgen-dev/mcgen/runtime/stats"
	"github.com/mcgen-dev/mcgen/runtime/target"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// DefaultLevel is the share of the draws that Summary's intervals hold.
const DefaultLevel = 0.95

// A Summary has an interval for each element. It prints as a table.
type Summary struct {
	Level          float64
	HighestDensity bool // the intervals are the narrowest, and not central
	Rows           []SummaryRow
}

// A SummaryRow describes the draws of one element, such as "y[3]".
type SummaryRow struct {
	Name string
	// Present is the share of draws in which the element exists and is a number. The rest is of those alone.
	Present float64
	stats.Estimate
}

// Summary gives each element's mean and central 95% interval.
func (t *Table) Summary() Summary { return t.summarize(DefaultLevel, false) }

// Intervals gives each element's mean, and the central interval that holds a share of its draws, such as 0.9.
func (t *Table) Intervals(level float64) (Summary, error) { return t.summarizeAt(level, false) }

// HDI is Intervals with the narrowest such interval.
func (t *Table) HDI(level float64) (Summary, error) { return t.summarizeAt(level, true) }

func (t *Table) summarizeAt(level float64, highestDensity bool) (Summary, error) {
	if !(level > 0 && level < 1) {
		return Summary{}, fmt.Errorf("the level is %v, but must lie strictly between 0 and 1, as 0.95 does", level)
	}
	return t.summarize(level, highestDensity), nil
}

func (t *Table) summarize(level float64, highestDensity bool) Summary {
	s, estimate := Summary{Level: level, HighestDensity: highestDensity}, stats.Central
	if highestDensity {
		estimate = stats.HighestDensity
	}
	rows := make([]SummaryRow, t.width)
	stats.EachColumn([][]float64{t.values}, t.width, t.width, func(column int, draws [][]float64) {
		present := draws[0]
		if math.IsNaN(vec.Sum(present)) {
			present = slices.DeleteFunc(present, math.IsNaN)
		}
		rows[column] = SummaryRow{Present: float64(len(present)) / float64(t.draws), Estimate: estimate(present, level)}
	})
	for _, v := range t.variables {
		if slices.ContainsFunc(t.undrawn, func(o target.Observation) bool { return o.Name == v.Name }) {
			continue
		}
		for e, row := range rows[v.Row.Start:v.Row.End] {
			row.Name = v.Element(e)
			s.Rows = append(s.Rows, row)
		}
	}
	return s
}

// String lays the summary out as a table, with no newline at the end. It has the column Present only if that is not always 1.
func (s Summary) String() string {
	heads := []string{"", "mean", "sd", fmt.Sprintf("%.6g%%", 50-50*s.Level), fmt.Sprintf("%.6g%%", 50+50*s.Level), "present"}
	if s.HighestDensity {
		heads[3], heads[4] = fmt.Sprintf("hdi%.6g_lower", 100*s.Level), fmt.Sprintf("hdi%.6g_upper", 100*s.Level)
	}
	if !slices.ContainsFunc(s.Rows, func(row SummaryRow) bool { return row.Present < 1 }) {
		heads = heads[:5]
	}
	lines := [][]string{heads}
	for _, r := range s.Rows {
		show := table.Estimates(r.Mean, r.SD)
		cells := []string{table.Printable(r.Name), show(r.Mean), show(r.SD), show(r.Lower), show(r.Upper), table.Number(r.Present, 'f', 3)}
		lines = append(lines, cells[:len(heads)])
	}
	return table.LayOut(lines)
}

// WriteCSV writes a header and a line for each row, with all digits, and nothing where a figure is undefined.
func (s Summary) WriteCSV(w io.Writer) error {
	records := [][]string{{"name", "mean", "sd", "lower", "upper", "present"}}
	for _, r := range s.Rows {
		record := []string{table.Defuse(r.Name)}
		for _, x := range []float64{r.Mean, r.SD, r.Lower, r.Upper, r.Present} {
			record = append(record, strings.TrimPrefix(strconv.FormatFloat(x, 'g', -1, 64), "NaN"))
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}
