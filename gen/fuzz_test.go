package gen_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/gen"
	"github.com/mcgen-dev/mcgen/ir"
)

// FuzzModelJSON wants an error from the reader or the generator, or else Go, and never a panic.
// Changes to bytes seldom get past the syntax, so it also replaces whole values.
func FuzzModelJSON(f *testing.F) {
	for _, source := range travellers(f) {
		f.Add(source, []byte{})
		f.Add(source, []byte{1, 90, 3})
		f.Add(source, []byte{2, 7, 130, 0, 200, 255})
	}
	values := regexp.MustCompile(`:\[?("[a-z_ ]+"|"-?[\d.]+"|\d+|null|true|false)|,(\d+)|(\[[\d,]*\])`)
	f.Fuzz(func(_ *testing.T, source, edits []byte) {
		const mostEdits = 4
		for edit := range slices.Chunk(edits[:min(len(edits)/3, mostEdits)*3], 3) {
			source = replaceValue(source, values.FindAllSubmatchIndex(source, -1), int(edit[0])<<8|int(edit[1]), int(edit[2]))
		}
		var model ir.Model
		if json.Unmarshal(source, &model) == nil {
			_, _ = gen.Source(gen.Package{Name: "p", File: "model.json"}, &model)
		}
	})
}

// replaceValue gives one of the matches a small number, an oddity, or the value of a match nearby.
func replaceValue(source []byte, matches [][]int, place, choice int) []byte {
	if len(matches) == 0 {
		return source
	}
	span := func(i int) []int {
		return slices.DeleteFunc(slices.Clone(matches[i%len(matches)][2:]), func(at int) bool { return at < 0 })
	}
	oddities := strings.Fields(`null -1 99999 4611686018427387904 [] [0] [1] [0,0] [0,1] [1,0] true false "" "0" "-1" "0.5" "NaN" "+Inf" "1e9"
		"int" "index" "factor" "gappy" "variable" "Insert" "Delete" "Assign" "const" "read" "sum" "gather" "scatter" "stack" "select" "carry"
		"scan" "ode" "external" "cholesky" "position" "length"`)
	const numbers = 128
	with := []byte(strconv.Itoa(choice))
	if k := choice - numbers; k >= len(oddities) {
		other := span(place + k - len(oddities) + 1)
		with = source[other[0]:other[1]]
	} else if k >= 0 {
		with = []byte(oddities[k])
	}
	at := span(place)
	return slices.Concat(source[:at[0]], with, source[at[1]:])
}
