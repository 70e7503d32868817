package datafile_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/datafile"
)

type arrays struct {
	N      int         `json:"N,omitempty" mcgen:"size"`
	Y      []float64   `json:"y"`
	Count  []int       `json:"count"`
	Group  []string    `json:"group"`
	X      [][]float64 `json:"X"`
	Cube   [][][]int   `json:"cube"`
	Patchy []float64   `json:"patchy" mcgen:"gaps"`
	Hook   func()      `json:"-"`
}

type scalars struct {
	Scale float64 `json:"scale"`
	Count int     `json:"count"`
}

func TestAccepted(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	tests := []struct {
		src  string
		want arrays
	}{
		{`{}`, arrays{}},
		{"\r\n{ \"N\" :\t2 , \"y\" : [ 1.5 , -2e-1 ] }\n", arrays{N: 2, Y: []float64{1.5, -0.2}}},
		{`{"n": 7, "extra": {"a": [null, NaN, "}\"", {}], "y": 1}}`, arrays{}},
		{`{"N": [3]}`, arrays{N: 3}},
		{`{"count": [2.0, 1e3, -0.0, true, false, 2147483647]}`, arrays{Count: []int{2, 1000, 0, 1, 0, 2147483647}}},
		{`{"group": ["a,]", 12, 1.50, "\u0141\u00f3d\u017a", true]}`, arrays{Group: []string{"a,]", "12", "1.50", "Łódź", "true"}}},
		{`{"y": [], "X": [[], []], "cube": []}`, arrays{Y: []float64{}, X: [][]float64{{}, {}}, Cube: [][][]int{}}},
		{`{"cube": [[[1, 2], [3]], []]}`, arrays{Cube: [][][]int{{{1, 2}, {3}}, {}}}},
		{`{"patchy": [null, "NA", "NaN", "", NaN, 4]}`, arrays{Patchy: []float64{nan, nan, nan, nan, nan, 4}}},
		{`{"y": [NaN, "NaN", Inf, -Infinity, "+inf", "-Inf"]}`, arrays{Y: []float64{nan, nan, inf, -inf, inf, -inf}}},
		{`{"\u0079": [true]}`, arrays{Y: []float64{1}}},
	}
	for _, test := range tests {
		var got arrays
		if err := datafile.UnmarshalJSON([]byte(test.src), &got); err != nil {
			t.Errorf("%s: %v", test.src, err)
		} else if fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", test.want) {
			t.Errorf("%s:\n got %#v\nwant %#v", test.src, got, test.want)
		}
		if len(got.Y) > 0 && math.IsNaN(got.Y[0]) {
			continue // binding refuses it, so it is never written
		}
		var again arrays
		written, err := datafile.MarshalJSON(&got)
		if err != nil || datafile.UnmarshalJSON(written, &again) != nil || fmt.Sprintf("%#v", again) != fmt.Sprintf("%#v", got) {
			t.Errorf("%s is written as %s (%v), which reads as %#v", test.src, written, err, again)
		}
	}
}

func TestRefused(t *testing.T) {
	tests := []struct{ src, want string }{
		{`{"count": [1, 2, 3, 2.5]}`, `count[3] is 2.5, but must be an integer`},
		{`{"count": [null]}`, `count[0] is null, but must be an integer`},
		{`{"count": [NaN]}`, `count[0] is NaN, but must be an integer`},
		{`{"count": [1e30]}`, `count[0] is 1e30, but that is too large for an integer`},
		{`{"y": [1, null]}`, `y[1] is null, but must be a number; fill the gap, or declare the data with DataWithGaps`},
		{`{"y": ["1.5"]}`, `y[0] is "1.5", but must be a number; remove the quotes`},
		{`{"y": [1e999]}`, `y[0] is 1e999, but that is too large for a number`},
		{`{"y": [[1]]}`, `y[0] is an array, but must be a number`},
		{`{"y": null}`, `y is null, but must be an array`},
		{`{"X": [[1], [2, "a"]]}`, `X[1][1] is "a", but must be a number`},
		{`{"X": [1, 2]}`, `X[0] is 1, but must be an array`},
		{`{"group": ["a", null]}`, `group[1] is null, but must be a label: a string or a number`},
		{"{\"group\": [\"\xe9\"]}", "group[0] is \"\xe9\", but that is not UTF-8; save the file as UTF-8"},
		{`{"group": ["a", "b", "a "]}`, `group[2] is "a ", but an earlier label is "a"; remove the spaces around them, or rename one`},
		{`{"N": -1}`, `N is -1, but a size cannot be negative`},
		{`{"N": 1.5}`, `N is 1.5, but must be an integer`},
		{`{"N": [1, 2]}`, `N is an array, but must be an integer`},
		{`{"y": [1], "y": [2]}`, `"y" is given twice; keep one`},
		{`{"Y": [1]}`, `"y" is missing from the data, which has "Y"; names are case-sensitive`},
		{``, `line 1, column 1: expected a JSON object such as {"y": [1.5, 2]}, but the file ends here`},
		{"{\n\"é\": [1,]}", `line 2, column 8: JSON allows no comma before ']'; remove it`},
		{`{"y": [1 2]}`, `line 1, column 10: expected ',' or ']', found '2'`},
		{`{"y": [1, NA]}`, `line 1, column 11: expected a value, found the unquoted word NA`},
		{`{"y": [1`, `line 1, column 9: expected ',' or ']', but the file ends here`},
		{`{'y': []}`, `line 1, column 2: expected a key in double quotes, found '\''`},
		{`{} {}`, `line 1, column 4: expected nothing after the object, found '{'`},
		{`{"a":` + strings.Repeat("[", 20000), `line 1, column 10006: values are nested more than 10000 deep`},
	}
	for _, test := range tests {
		got := arrays{Count: []int{7}}
		err := datafile.UnmarshalJSON([]byte(test.src), &got)
		if err == nil || err.Error() != test.want {
			t.Errorf("%.40s:\n got %v\nwant %s", test.src, err, test.want)
		}
		if !reflect.DeepEqual(got, arrays{Count: []int{7}}) {
			t.Errorf("%.40s: a failure changed the struct to %+v", test.src, got)
		}
	}
}

func TestScalarsMustBeGivenOrSet(t *testing.T) {
	err := datafile.UnmarshalJSON([]byte(`{"count": 0}`), &scalars{})
	if want := `"scale" is missing from the data`; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	preset := scalars{Scale: 2}
	if err := datafile.UnmarshalJSON([]byte(`{"count": 3}`), &preset); err != nil || preset != (scalars{2, 3}) {
		t.Errorf("got %+v, %v", preset, err)
	}
}

func TestSeveralFiles(t *testing.T) {
	var got scalars
	d, err := datafile.NewDecoder(&got)
	if err != nil {
		t.Fatal(err)
	}
	for file, src := range map[string]string{"a.json": `{"scale": 0.5, "note": 1}`, "b.json": `{"count": 4, "note": 2}`} {
		if err := d.JSON(file, []byte(src)); err != nil {
			t.Fatal(err)
		}
	}
	if err := d.Finish(); err != nil || got != (scalars{0.5, 4}) {
		t.Errorf("got %+v, %v", got, err)
	}
	err = d.JSON("c.json", []byte("{\n \"scale\": 1}"))
	if want := `c.json:2:2: "scale" is already given in a.json; keep one`; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestWrongDestination(t *testing.T) {
	for _, data := range []any{nil, scalars{}, (*scalars)(nil), new(int), &struct{ X []bool }{}} {
		if datafile.UnmarshalJSON([]byte(`{}`), data) == nil {
			t.Errorf("%T was accepted", data)
		}
	}
}

func randomArrays(rng *rand.Rand, rows int) (arrays, []byte) {
	data := arrays{N: rows, Cube: [][][]int{}, Patchy: []float64{}}
	for range rows {
		data.Y = append(data.Y, rng.NormFloat64()*math.Pow(10, float64(rng.IntN(60)-30)))
		data.Count = append(data.Count, rng.IntN(2000)-1000)
		data.Group = append(data.Group, string([]rune{'(', rng.Int32N(0x3000), rng.Int32N(128), ')'}))
		data.X = append(data.X, []float64{rng.Float64(), rng.Float64(), rng.Float64()})
	}
	src, err := json.Marshal(data)
	if err != nil {
		panic(err)
	}
	return data, src
}

func TestReadsWhatEncodingJSONWrites(t *testing.T) {
	want, src := randomArrays(rand.New(rand.NewPCG(1, 2)), 2000)
	var got arrays
	if err := datafile.UnmarshalJSON(src, &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the data changed on its way through JSON; error %v", err)
	}
}

// checkSyntax compares the scanner's verdict with that of encoding/json.
func checkSyntax(t *testing.T, src []byte) {
	t.Helper()
	text := string(src)
	if strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
		return
	}
	valid := json.Valid(src) && strings.HasPrefix(strings.TrimSpace(text), "{")
	if err := datafile.UnmarshalJSON(src, &struct{}{}); (err == nil) != valid {
		t.Fatalf("%q: got %v, but valid is %v", src, err, valid)
	}
	if datafile.UnmarshalJSON(src, &arrays{}) == nil && !valid {
		t.Fatalf("%q was accepted", src)
	}
}

func TestSyntaxOfDamagedFiles(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	const alphabet = `{}[],:"\ -+.eE019tu` + "\n\x00"
	for range 20000 {
		_, src := randomArrays(rng, 1)
		src[rng.IntN(len(src))] = alphabet[rng.IntN(len(alphabet))]
		checkSyntax(t, src)
		checkSyntax(t, src[:rng.IntN(len(src))])
	}
}

func BenchmarkUnmarshalJSON(b *testing.B) {
	_, src := randomArrays(rand.New(rand.NewPCG(1, 2)), 50000)
	for name, unmarshal := range map[string]func([]byte, any) error{"datafile": datafile.UnmarshalJSON, "encoding-json": json.Unmarshal} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(src)))
			for b.Loop() {
				if err := unmarshal(src, &arrays{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
