package gen_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/gen/internal/trial"
	"github.com/mcgen-dev/mcgen/gen/internal/trial/testdata/driver"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

var update = flag.Bool("update", false, "rewrite the goldens")

// refusals pairs models with data that they must refuse.
var refusals = []struct {
	name  string
	model func(*mc.Model)
	data  []string
}{
	{"Regression", func(m *mc.Model) {
		n, k := m.Dim("N"), m.Dim("K")
		m.Observe("y", mc.LogNormal(mc.Dot(m.Data("x", n, k), m.Param("beta", mc.Flat(), k)), m.Data("se", n).Mul(m.Data("unit"))), m.Data("y", n))
	}, []string{
		`{"x": [[1]], "unit": 1}`,
		`{"x": [[1]], "se": [1], "y": [1]}`,
		`{"x": [[1], [2]], "se": [1, 1], "y": [1, 2, 3], "unit": 1}`,
		`{"N": 3, "x": [[1], [2]], "se": [1, 1], "y": [1, 2], "unit": 1}`,
		`{"x": [[1, 2], [3]], "se": [1, 1], "y": [1, 2], "unit": 1}`,
		`{"x": [1, 2], "se": [1, 1], "y": [1, 2], "unit": 1}`,
		`{"x": [[1], [null]], "se": [1, 1], "y": [1, 2], "unit": 1}`,
		`{"x": [[1], ["NaN"]], "se": [1, "Inf"], "y": [1, 2], "unit": 1}`,
		`{"x": [[1], [2]], "se": [1, 0], "y": [1, 2], "unit": 1}`,
		`{"x": [[1], [2]], "se": [1, 1], "y": [1, 0], "unit": 1}`,
		`{"x": [], "se": [], "y": [], "unit": 1}`,
		`{"N": 1e12, "x": [[1]], "se": [1], "y": [1], "unit": 1}`,
		`{"N": -1, "x": [[1]], "se": [1], "y": [1], "unit": 1}`,
	}},
	{"Counts", func(m *mc.Model) {
		n, groups := m.Dim("N"), m.Dim("J")
		p := m.Param("p", mc.Beta(1, 1), groups).At(m.Index1("g", groups, n))
		m.Observe("k", mc.Binomial(m.IntData("n", n), p), m.IntData("k", n))
		m.Param("table", mc.Normal(0, 1), groups, groups.Twin())
	}, []string{
		`{"g": [1, 2], "n": [5, 5], "k": [1, 2]}`,
		`{"J": 2, "g": [0, 1], "n": [5, 5], "k": [1, 2]}`,
		`{"J": 2, "g": [1, 3], "n": [5, 5], "k": [1, 2]}`,
		`{"J": 2, "g": [1, 2], "n": [5, 5], "k": [1, 6]}`,
		`{"J": 2, "g": [1, 2], "n": [5, -5], "k": [1, 0]}`,
		`{"J": 2, "g": [1, 2], "n": [5, 5], "k": [1, 2.5]}`,
		`{"J": 1e12, "g": [1], "n": [5], "k": [1]}`,
		`{"J": 1e6, "g": [1], "n": [5], "k": [1]}`,
	}},
	{"Labelled", func(m *mc.Model) {
		n, counties := m.Dim("N"), m.Dim("J")
		m.Labels("names", counties)
		county := m.Factor("county", counties, n)
		m.Param("alpha", mc.Normal(mc.PerGroup(m.Data("uranium", n), county), 1), counties)
	}, []string{
		`{"names": ["a", "b"], "county": ["a", "c"], "uranium": [1, 2]}`,
		`{"names": ["a", "a"], "county": ["a", "a"], "uranium": [1, 1]}`,
		`{"names": ["a", ""], "county": ["a", ""], "uranium": [1, 1]}`,
		`{"names": ["a", "b"], "county": ["a", "a"], "uranium": [1, 1]}`,
		`{"names": ["a", "b"], "county": ["a", "b", "b"], "uranium": [1, 2, 3]}`,
	}},
	{"Factored", func(m *mc.Model) { m.Factor("county", m.Dim("J"), m.Dim("N")) }, []string{
		`{"J": 3, "county": ["a", "b"]}`,
		`{"county": ["a", ""]}`,
	}},
	{"Vectors", func(m *mc.Model) {
		k := m.Dim("K")
		m.Param("x", mc.MvNormal(0, m.Data("cov", k, k.Twin())), k)
		m.Observe("share", mc.Dirichlet(m.Param("alpha", mc.HalfFlat())), m.Data("share", k))
		m.Potential("p", m.Data("share", k).At(m.IntData("i")))
		m.Data("lags", m.DimOf("L", m.IntData("order").Add(1)))
	}, []string{
		`{"cov": [[1, 2], [2, 1]], "share": [0.5, 0.5], "i": 0, "order": 0, "lags": [1]}`,
		`{"cov": [[1, 0.5], [0, 1]], "share": [0.5, 0.5], "i": 0, "order": 0, "lags": [1]}`,
		`{"cov": [[1, 0, 0], [0, 1, 0]], "share": [0.5, 0.5], "i": 0, "order": 0, "lags": [1]}`,
		`{"cov": [[1, 0], [0, 1]], "share": [0.5, 0.6], "i": 0, "order": 0, "lags": [1]}`,
		`{"cov": [[1, 0], [0, 1]], "share": [0, 1], "i": 0, "order": 0, "lags": [1]}`,
		`{"cov": [[1, 0], [0, 1]], "share": [0.5, 0.5], "i": 2, "order": 0, "lags": [1]}`,
		`{"cov": [[1, 0], [0, 1]], "share": [0.5, 0.5], "i": 0, "order": 2, "lags": [1]}`,
		`{"cov": [[1, 0], [0, 1]], "share": [0.5, 0.5], "i": 0, "order": 1e12, "lags": [1]}`,
	}},
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	program := trial.New(t)
	var requests []driver.Request
	for _, r := range refusals {
		program.Add(trial.Model(t, r.name, r.model))
		for _, data := range r.data {
			requests = append(requests, driver.Request{Model: r.name, Data: []byte(data)})
		}
	}
	var report strings.Builder
	for i, reply := range program.Ask(trial.Paths[0], requests...) {
		if reply.Err == "" {
			t.Errorf("%s accepts %s", requests[i].Model, requests[i].Data)
		}
		fmt.Fprintf(&report, "== %s %s\n%s\n\n", requests[i].Model, requests[i].Data, reply.Err)
	}
	got := regexp.MustCompile(`\w+_test\.go:\d+`).ReplaceAllString(report.String(), "model.go:LINE")
	const golden = "testdata/refusals.txt"
	if *update {
		if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(golden); err != nil || string(want) != got {
		t.Errorf("the messages differ from %s (%v); run with -update and read the diff", golden, err)
	}
}
