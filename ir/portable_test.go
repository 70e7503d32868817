package ir_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/ir"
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
