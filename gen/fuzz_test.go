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

// FuzzModelJSON wants an error from the reader or the generator, or else Go, and never a panic.
// Changes to bytes seldom get past the syntax, so it also replaces whole values.
func FuzzModelJSON(f *testing.F) {
	solver, err := json.Marshal(trial.Model(f, "Solver", func(m *mc.Model) {
		times, rate := m.Dim("T"), m.Param("rate", mc.Gamma(2, 1))
		level := mc.ODE(1, 0, m.Data("at", times), func(_, z mc.Expr) mc.Expr { return z.Mul(rate).Neg() })
		m.Observe("y", mc.Poisson(level), m.IntData("y", times))
		m.External("hook", m.ParamIf(m.Param("z", mc.Bernoulli(0.5)), "extra", mc.Normal(0, 1)))
	}))
	if err != nil {
		f.Fatal(err)
	}
	for _, source := range append(travellers(f), solver) {
		f.Add(source, []byte{})
		f.Add(source, []byte{1, 90, 3})
		f.Add(source, []byte{2, 7, 130, 0, 200, 255})
	}
	values := regexp.MustCompile(`:\[?("[a-z_ ]+"|"-?[\d.]+"|\d+|null|true|false)|,(\d+)|(\[[\d,]*\])`)
	f.Fuzz(func(_ *testing.T, source, edits []byte) {
		const mostEdits = 4
		for edit := range slices.Chunk(edits[:min(len(edits)/3, mostEdits)*3], 3) {
			source = replaceValue(source, values, int(edit[0])<<8|int(edit[1]), int(edit[2]))
		}
		var model ir.Model
		if json.Unmarshal(source, &model) == nil {
			_, _ = gen.Source(gen.Package{Name: "p", File: "model.json"}, &model)
		}
	})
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
	with := []byte(strconv.Itoa(choice))
	if k := choice - numbers; k >= len(oddities) {
		start, end := next(place + 7*(k-len(oddities)+1))
		with = source[start:end]
	} else if k >= 0 {
		with = []byte(oddities[k])
	}
	start, end := next(place)
	return slices.Concat(source[:start], with, source[end:])
}
