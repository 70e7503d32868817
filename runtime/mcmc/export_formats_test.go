package mcmc_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"math"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/stats"
)

func TestSummaryAsCSVAndJSON(t *testing.T) {
	for name, inCSV := range map[string]string{
		`a[<script>]`: `a[<script>]`, `a[a,"b"]`: `a[a,"b"]`, "a[Łódź]": "a[Łódź]", "a[=1+1]": "a[=1+1]",
		"=1+1": "'=1+1", "a[x;@y]": "a[x;'@y]",
	} {
		summary := mcmc.Summary{{Name: name, Present: 1, Summary: stats.Summary{Mean: 1.0 / 3, RHat: math.NaN()}}}
		var text bytes.Buffer
		if err := summary.WriteCSV(&text); err != nil {
			t.Fatal(err)
		}
		records, err := csv.NewReader(&text).ReadAll()
		if err != nil || records[1][0] != inCSV || records[1][1] != "0.3333333333333333" || records[0][9] != "r_hat" || records[1][9] != "" {
			t.Errorf("got %q, %v", records, err)
		}
		var rows []struct {
			Name string
			Mean float64
			RHat *float64 `json:"r_hat"`
		}
		encoded, err := json.Marshal(summary)
		if err != nil || json.Unmarshal(encoded, &rows) != nil || rows[0].Name != name || rows[0].Mean != 1.0/3 || rows[0].RHat != nil {
			t.Errorf("got %s, %v", encoded, err)
		}
	}
}
