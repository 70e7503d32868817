package datafile_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/datafile"
)

type columns struct {
	N        int         `json:"N,omitempty" mcgen:"size"`
	Group    []string    `json:"group"`
	Count    []int       `json:"count"`
	LogRadon []float64   `json:"log_radon"`
	Patchy   []float64   `json:"patchy" mcgen:"gaps"`
	X        []float64   `json:"x"`
	BigX     []float64   `json:"X"`
	Matrix   [][]float64 `json:"matrix"`
}

func readCSV(src string) (data columns, err error) {
	d, err := datafile.NewDecoder(&data)
	if err == nil {
		err = d.CSV("t.csv", []byte(src))
	}
	if err == nil {
		err = d.Finish()
	}
	return data, err
}

func expectColumns(t *testing.T, src string, want columns) {
	t.Helper()
	if got, err := readCSV(src); err != nil || fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", want) {
		t.Errorf("%q:\n got %#v, %v\nwant %#v", src, got, err, want)
	}
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	const clean = "group,count,log_radon\nŁódź,1,-0.5\nb c,0,1234.125\n"
	want := columns{Group: []string{"Łódź", "b c"}, Count: []int{1, 0}, LogRadon: []float64{-0.5, 1234.125}}
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for _, src := range []string{
		clean, strings.TrimSpace(clean),
		replaced(",", ";"), replaced(",", "\t"), replaced(",", "|"), replaced(",", " , "),
		replaced(",", ";", ".", ","), replaced(",", "\t", ".", ","), replaced("-0.5", `"-0,5"`, "1234.125", `"1.234,125"`),
		replaced("\n", "\r\n"), replaced("\n", "\r"), replaced("\n", "\r\r\n"), replaced("\n", "\n\n, ,\n"), replaced("\n", ",,\n"),
		replaced("group", " GROUP", "log_radon", "Log Radon "), replaced("log_radon", "\"log\nradon\""), replaced("log_radon", "log.radon"),
		replaced(",1,", ",TRUE,", ",0,", ",false,"), replaced(",1,", `, "1.0",`, "-0.5", "\u22125E-1", "1234.125", "+1 234.125"),
		"Count of homes; by group, 1990\n\ngroup\n" + clean, "sep=;\n" + replaced(",", ";"),
		`"","group","count","log_radon"` + "\n" + `"1","Łódź",1,-0.5` + "\n" + `"2","b c",0,1234.125`,
		`"group","count","log_radon"` + "\n" + `"7","Łódź",1,-0.5` + "\n" + `"9","b c",0,1234.125`,
		"N,log_radon,\"a, note\",count,group\n9,-.5,\"two\nlines\",1,Łódź\n9,1234.125,,0,b c\n",
	} {
		expectColumns(t, src, want)
	}
}

func TestCSVReadsWhatIsNotAmbiguous(t *testing.T) {
	nan := math.NaN()
	for src, want := range map[string]columns{
		"x\n1,5\n2\n\n1,250":                   {X: []float64{1.5, 2, 1.25}},
		"x\n1.250\n2":                          {X: []float64{1.25, 2}},
		"X,x\n1,2":                             {X: []float64{2}, BigX: []float64{1}},
		"count,x\n\"1,250\",0.5":               {Count: []int{1250}, X: []float64{0.5}},
		"count;x\n1.000;0,5\n-1.001;1,001":     {Count: []int{1000, -1001}, X: []float64{0.5, 1.001}},
		"x\n1,250\n1,250,000.5":                {X: []float64{1250, 1250000.5}},
		"count\tpatchy\n1\t\n2\tNA\n3\t#N/A":   {Count: []int{1, 2, 3}, Patchy: []float64{nan, nan, nan}},
		"patchy\n1\n\"\"\n2\n\n":               {Patchy: []float64{1, nan, 2}},
		"group,x\na,1\nb,2\nTotal,7":           {Group: []string{"a", "b", "Total"}, X: []float64{1, 2, 7}},
		"group,x\na,1\nb,2\nc,3":               {Group: []string{"a", "b", "c"}, X: []float64{1, 2, 3}},
		"group\n\"NA\"\n=1+1\n\"a,\"\"b\"\"\"": {Group: []string{"NA", "=1+1", `a,"b"`}},
	} {
		expectColumns(t, src, want)
	}
}

func TestCSVRefused(t *testing.T) {
	for src, want := range map[string]string{
		"":                               "t.csv: the file is empty",
		"a,b\n1,2":                       `names a column of the model (group, count, log_radon, patchy, x, X); the first is "a,b"`,
		"x\n":                            "no rows below the header on line 1",
		"title\ncount,x\n1,2\n3,":        "t.csv: line 4, column 2: x is empty, but must be a number; fill the gap",
		"x\n1\n\"\"\n2":                  "line 3, column 1: x is empty",
		"count\n1.5":                     `count is "1.5", but must be an integer`,
		"count\n9007199254740993":        "too large",
		"x\n1e999":                       "too large",
		"x\n5%":                          "without a unit",
		"x\n1,25,0":                      "must be a finite number",
		"x\n1,250":                       `line 2, column 1: x is "1,250", but its mark could be decimal or group thousands`,
		"count;x\n1;1.250":               "could be decimal",
		"count;x\n1;0,5\n2;1.250":        "line 3, column 2",
		"count,x\n1,0,5":                 "line 2 has 3 cells, but the header on line 1 calls for 2",
		"count,x\n1,2\n3":                "line 3 has 1 cells",
		"x,note\n1,\"open\n2,b\n":        "line 2: a quote is unclosed",
		"Count,count ,count\n1,2,3":      `"count" is given twice`,
		"group,x\nNA,1":                  "if NA is one, put it in quotes",
		"group,x\n,1":                    "a label cannot be missing",
		"group\nCaf\xe9":                 "save the file as UTF-8",
		"patchy\n1\n\n2":                 "line 3 is empty, which could mean a gap",
		"patchy,note\n1,a\n,\n2,b":       "line 3 is empty",
		"group,x\na,1\nb,2.5\nTotal,3.5": "holds the total of x",
		"x,matrix\n1,2":                  "give it in a JSON file",
	} {
		if _, err := readCSV(src); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", src, err, want)
		}
	}
}

func TestCSVNumbersAreThoseOfStrconv(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var want columns
	cells := []string{"x", "0.5", "9007199254740993", "9007199254740995", "9007199254740993.001", "4503599627370496.5", "9999999999999999999", "18446744073709551617"}
	for range 20000 {
		cells = append(cells, strconv.FormatFloat(rng.NormFloat64()*math.Exp(8*rng.NormFloat64()), "fge"[rng.IntN(3)], rng.IntN(22)-1, 64))
	}
	for _, cell := range cells[1:] {
		x, _ := strconv.ParseFloat(cell, 64)
		want.X = append(want.X, x)
	}
	src := strings.Join(cells, "\n")
	for _, src := range []string{src, strings.ReplaceAll(src, ".", ",")} {
		if got, err := readCSV(src); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("the numbers differ: %v", err)
		}
	}
}

func TestCSVNeverPanics(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"x", "patchy", "group", ",", ",", ";", "\n", "\n", "\r", `"`, "1", "250", ".", "-", "+", "e", " ", "\t", "NA", "\xff"}
	for range 5000 {
		src := pieces[rng.IntN(3)]
		for range rng.IntN(14) {
			src += pieces[rng.IntN(len(pieces))]
		}
		if got, err := readCSV(src); err == nil && len(got.X)+len(got.Patchy)+len(got.Group) == 0 {
			t.Errorf("%q gave neither data nor an error", src)
		}
	}
}

func TestDigestFollowsTheValues(t *testing.T) {
	digest := func(data columns) string {
		text, err := datafile.Digest(&data)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	base := digest(columns{Group: []string{"ab", "c"}, X: []float64{1}})
	if digest(columns{N: 2, Group: []string{"ab", "c"}, X: []float64{1}}) != base {
		t.Error("a size that was given changed the digest")
	}
	for _, other := range []columns{{Group: []string{"a", "bc"}, X: []float64{1}}, {Group: []string{"ab", "c"}, X: []float64{2}}, {Group: []string{"ab", "c"}, BigX: []float64{1}}} {
		if digest(other) == base {
			t.Errorf("%v has the digest of other data", other)
		}
	}
}

func BenchmarkCSV(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	src := []byte("group,count,log_radon\n")
	for range 100_000 {
		src = fmt.Appendf(src, "county %d,%d,%.6f\n", rng.IntN(85), rng.IntN(2), rng.NormFloat64())
	}
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			if _, err := readCSV(string(src)); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("scan", func(b *testing.B) {
		for b.Loop() {
			r := csv.NewReader(bytes.NewReader(src))
			r.ReuseRecord = true
			for err := error(nil); err == nil; {
				_, err = r.Read()
			}
		}
	})
}
