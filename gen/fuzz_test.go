package gen_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/gen"
	"github.com/mcgen-dev/mcgen/gen/internal/trial"
	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

func fuzzSeeds(t testing.TB) [][]byte {
	solver, err := json.Marshal(trial.Model(t, "Solver", func(m *mc.Model) {
		times, rate := m.Dim("T"), m.Param("rate", mc.Gamma(2, 1))
		level := mc.ODE(1, 0, m.Data("at", times), func(_, z mc.Expr) mc.Expr { return z.Mul(rate).Neg() })
		m.Observe("y", mc.Poisson(level), m.IntData("y", times))
		m.External("hook", m.ParamIf(m.Param("z", mc.Bernoulli(0.5)), "extra", mc.Normal(0, 1)))
	}))
	if err != nil {
		t.Fatal(err)
	}
	return append(travellers(t), solver)
}

// loadAndGenerate wants an error from the reader or the generator, or else Go, and never a panic.
func loadAndGenerate(_ *testing.T, source []byte) {
	var model ir.Model
	if json.Unmarshal(source, &model) == nil {
		_, _ = gen.Source(gen.Package{Name: "p", File: "model.json"}, &model)
	}
}

func FuzzModelJSON(f *testing.F) {
	for _, source := range fuzzSeeds(f) {
		f.Add(source)
	}
	f.Fuzz(loadAndGenerate)
}

// FuzzEditedModel replaces up to three whole values, since changes to bytes seldom get past the syntax.
func FuzzEditedModel(f *testing.F) {
	sources := fuzzSeeds(f)
	for i := range sources {
		f.Add(uint8(i), []byte{9, 90, 3})
	}
	values := regexp.MustCompile(`:\[?("[a-z_ ]+"|"-?[\d.]+"|\d+|null|true|false)|,(\d+)|(\[[\d,]*\])`)
	f.Fuzz(func(t *testing.T, which uint8, edits []byte) {
		source := sources[int(which)%len(sources)]
		for edit := range slices.Chunk(edits[:min(len(edits)/3, 3)*3], 3) {
			source = replaceValue(source, values, int(edit[0])<<8|int(edit[1]), int(edit[2]))
		}
		loadAndGenerate(t, source)
	})
}

// TestFuzzersFindings keeps each as a change to a model, which outlasts changes to the JSON's layout.
func TestFuzzersFindings(t *testing.T) {
	for _, finding := range []struct {
		seed   int
		damage func(m *ir.Model)
		want   string
	}{
		{0, func(m *ir.Model) { m.Params[1].Constrain = m.Graph.Read(m.Params[1].Value) }, `"a" reads a variable that is not known there`},
		{1, func(m *ir.Model) { m.Params[0].Over = m.Graph.Dims }, `"k" is summed over a dim that it does not have`},
		{2, func(m *ir.Model) {
			a := m.Params[0].Value
			m.Terms[0].LogProb, m.Terms[0].Over = m.Graph.Read(a).Gather(a.Axes[0], m.Graph.Const(2)), nil
		}, "2 is not a position in K"},
	} {
		var model ir.Model
		if err := json.Unmarshal(fuzzSeeds(t)[finding.seed], &model); err != nil {
			t.Fatal(err)
		}
		finding.damage(&model)
		if _, err := gen.Source(gen.Package{Name: "p"}, &model); err == nil || !strings.Contains(err.Error(), finding.want) {
			t.Errorf("got %v, want %s", err, finding.want)
		}
	}
}

// replaceValue gives the first value after a place a small number, an oddity, or another value nearby.
func replaceValue(source []byte, values *regexp.Regexp, place, choice int) []byte {
	next := func(from int) (start, end int) {
		from %= len(source) + 1
		match := values.FindSubmatchIndex(source[from:])
		if match == nil {
			return 0, 0
		}
		group := slices.DeleteFunc(match[2:], func(at int) bool { return at < 0 })
		return from + group[0], from + group[1]
	}
	oddities := strings.Fields(`null -1 99999 4611686018427387904 [] [0] [1] [0,0] [0,1] [1,0] true false "" "0" "-1" "0.5" "NaN" "+Inf" "1e9"
		"int" "index" "factor" "gappy" "variable" "Insert" "Delete" "Assign" "const" "read" "sum" "gather" "scatter" "stack" "select" "carry"
		"scan" "ode" "external" "cholesky" "position" "length"`)
	const numbers = 128
	with := []byte(strconv.Itoa(max(choice-numbers/4, choice%4))) // dims and slots have the lowest
	if k := choice - numbers; k >= len(oddities) {
		start, end := next(place + 7*(k-len(oddities)+1))
		with = source[start:end]
	} else if k >= 0 {
		with = []byte(oddities[k])
	}
	start, end := next(place)
	return slices.Concat(source[:start], with, source[end:])
}
