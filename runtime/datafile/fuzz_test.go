package datafile_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/datafile"
)

// FuzzJSON holds the reader's verdict, and the numbers that it reads, against encoding/json.
func FuzzJSON(f *testing.F) {
	f.Add([]byte(`{"N": [1], "y": [-1.5e3, true], "group": ["\u00e9"], "z": {"a": null}}`))
	f.Add([]byte(`{"N": 2, "y": [0.1, 2E+1], "count": [2.0, -7], "group": ["a", 12], "X": [[1, 2], []], "cube": [[[1], [2]]]}`))
	f.Add([]byte(`{"patchy": [null, "NA", NaN, ""], "y": [-Infinity, "inf"], "\u0078": "\"\\"}`))
	f.Fuzz(func(t *testing.T, src []byte) {
		checkSyntax(t, src)
		var got arrays
		if datafile.UnmarshalJSON(src, &got) != nil {
			if fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", arrays{}) {
				t.Fatalf("%q was refused, but left %#v", src, got)
			}
			return
		}
		var members map[string]json.RawMessage
		var want []*float64
		if json.Unmarshal(src, &members) == nil && json.Unmarshal(members["y"], &want) == nil &&
			!slices.EqualFunc(got.Y, want, func(x float64, y *float64) bool { return y != nil && x == *y }) {
			t.Fatalf("%q: y is %v, and encoding/json disagrees", src, got.Y)
		}
		if !slices.ContainsFunc(got.Y, math.IsNaN) && !slices.ContainsFunc(slices.Concat(got.X...), math.IsNaN) {
			checkWrittenBack(t, got)
		}
	})
}

func checkWrittenBack(t *testing.T, data arrays) {
	if slices.ContainsFunc(slices.Concat(append(data.X, data.Y, data.Patchy)...), func(x float64) bool { return math.IsInf(x, 0) }) {
		return // binding refuses it, so it is never written
	}
	var again arrays
	written, err := datafile.MarshalJSON(&data)
	if err != nil || datafile.UnmarshalJSON(written, &again) != nil || fmt.Sprintf("%#v", again) != fmt.Sprintf("%#v", data) {
		t.Fatalf("%#v is written as %s (%v), which reads as %#v", data, written, err, again)
	}
}

// FuzzCSV wants an error, or columns of one length whose numbers read the same from a plain table.
func FuzzCSV(f *testing.F) {
	f.Add("group,count,log_radon\nŁódź,1,-0.5\n\"b, \"\"c\"\"\",0,1234.125\n")
	f.Add("A title\r\n\r\nLog Radon;patchy;count;\r\n1.234,5;NA;1 000;\r\n\u22122e-3;;TRUE;\r\n1,234;1.5;3;\r\n")
	f.Add("\"x\"\t\"X\"\n\"1\"\t1,234\t+5\n\"2\"\t1'000.5\t0.12345678901234567890123\n")
	f.Add("x\n-12345678.90123456789")
	f.Add("patchy\n1\n\"\"\n\n")
	f.Add("group|count|N\na|1|3\nb|2|3\nTotal|3|3\n")
	f.Fuzz(func(t *testing.T, src string) {
		got, err := readCSV(src)
		if err != nil {
			return
		}
		lengths := []int{0, len(got.Group), len(got.Count), len(got.LogRadon), len(got.Patchy), len(got.X), len(got.BigX)}
		if slices.Sort(lengths); len(slices.Compact(lengths)) != 2 {
			t.Fatalf("%q gave no rows, or columns of different lengths: %#v", src, got)
		}
		numbers := slices.Concat(got.LogRadon, got.X, got.BigX)
		plain := [][]string{{"x"}}
		for _, x := range numbers {
			plain = append(plain, []string{strconv.FormatFloat(x, 'e', -1, 64)})
		}
		var table bytes.Buffer
		if err := csv.NewWriter(&table).WriteAll(plain); err != nil {
			t.Fatal(err)
		}
		if again, err := readCSV(table.String()); len(numbers) > 0 && (err != nil || !slices.Equal(again.X, numbers)) {
			t.Fatalf("%q gave %v, which a plain table gives as %v, %v", src, numbers, again.X, err)
		}
		// With a fourth decimal no mark is in doubt, so a lone cell means what it does to strconv.
		if cell, ok := bytes.CutPrefix([]byte(src), []byte("x\n")); ok && bytes.LastIndexByte(cell, '.') < len(cell)-4 {
			if want, err := strconv.ParseFloat(string(cell), 64); err == nil && got.X[0] != want {
				t.Fatalf("%q gave %v, want %v", src, got.X, want)
			}
		}
	})
}
