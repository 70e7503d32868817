package mcmc

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/mcgen-dev/mcgen/runtime/internal/table"
)

// figureNames and figures are the numbers of a SummaryRow in CSV and JSON.
var figureNames = []string{"mean", "sd", "q5", "q50", "q95", "mcse", "ess_bulk", "ess_tail", "r_hat", "present"}

func (r SummaryRow) figures(undefined string) []string {
	var texts []string
	for _, x := range []float64{r.Mean, r.SD, r.Q05, r.Q50, r.Q95, r.MCSE, r.ESSBulk, r.ESSTail, r.RHat, r.Present} {
		texts = append(texts, formatFigure(x, undefined))
	}
	return texts
}

func formatFigure(x float64, undefined string) string {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return undefined
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// WriteCSV writes a header and a line for each row, with all digits, and nothing where
// a figure is undefined. Where a spreadsheet could take part of a name for a
// formula, an apostrophe comes first.
func (s Summary) WriteCSV(w io.Writer) error {
	records := [][]string{slices.Concat([]string{"name"}, figureNames)}
	for _, row := range s {
		records = append(records, slices.Concat([]string{table.Defuse(row.Name)}, row.figures("")))
	}
	return csv.NewWriter(w).WriteAll(records)
}

// MarshalJSON uses the column names of WriteCSV, and null where a figure is undefined.
func (r SummaryRow) MarshalJSON() ([]byte, error) {
	name, err := json.Marshal(r.Name)
	text := `{"name":` + string(name)
	for i, figure := range r.figures("null") {
		text += `,"` + figureNames[i] + `":` + figure
	}
	return []byte(text + "}"), err
}

// MarshalJSON gives name, value, probability and mcse, which is null if it is undefined.
func (p Probability) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Name  string          `json:"name"`
		Value int             `json:"value"`
		P     float64         `json:"probability"`
		MCSE  json.RawMessage `json:"mcse"`
	}{p.Name, p.Value, p.P, json.RawMessage(formatFigure(p.MCSE, "null"))})
}
