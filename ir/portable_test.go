package ir_test

import (
	"bytes"
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

func TestAnExternalCannotTravel(t *testing.T) {
	model, _ := varied(t)
	if err := model.Portable(); err == nil || !strings.Contains(err.Error(), `json_test.go:`) || !strings.Contains(err.Error(), `External "f"`) {
		t.Errorf("got %v", err)
	}
}

func TestLoadingRefusesWhatTheBuilderWould(t *testing.T) {
	model, src := varied(t)
	for _, c := range []struct{ from, to, want string }{
		{`"Name":"Varied"`, `"Name":"V(){}"`, "cannot be the name of a model"},
		{`"Name":"cov"`, "\"Name\":\"cov`\"", "cannot be a name"},
		{`"Name":"cov"`, `"Name":"N"`, "declared twice"},
		{`"Kind":"factor"`, `"Kind":"int"`, "points into a dim"},
		{`"File":"json_test.go"`, `"File":"a\nb"`, "cannot be the position"},
		{`"Externals":["f"]`, `"Externals":[]`, "a function that it has not declared"},
	} {
		err := json.Unmarshal(bytes.Replace(src, []byte(c.from), []byte(c.to), 1), new(ir.Model))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %q", c.to, err, c.want)
		}
	}
	if clone, err := model.Clone(); err != nil || !clone.SameDensity(model) {
		t.Errorf("a copy has another density, or fails: %v", err)
	}
}

func TestOnlyRoundingMayDifferInTheSameDensity(t *testing.T) {
	withMean := func(mean float64) *ir.Model {
		model, err := mc.Build("M", func(m *mc.Model) { m.Param("x", mc.Normal(mean, 3)) })
		if err != nil {
			t.Fatal(err)
		}
		return model
	}
	for _, mean := range []float64{4, 144.56574394634487, -1e-200} {
		model := withMean(mean)
		for other, want := range map[float64]bool{math.Nextafter(mean, 0): true, mean * (1 + 1e-14): true, mean * (1 + 1e-12): false, -mean: false} {
			if got := model.SameDensity(withMean(other)); got != want {
				t.Errorf("means of %v and %v are the same: %v", mean, other, got)
			}
		}
	}
}
