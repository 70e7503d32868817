package stancsv_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/stancsv"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// header lays the variables out one after another.
func header(variables ...target.Variable) stancsv.Header {
	end := 0
	for i, v := range variables {
		size := 1
		for _, axis := range v.Axes {
			size *= axis.Size
		}
		variables[i].Row = target.Span{Start: end, End: end + size}
		end += size
	}
	return stancsv.Header{
		Model: "M", Algorithm: "hmc", Engine: "nuts", Chain: 2, Seed: 7, Warmup: 30, Draws: 1, Thin: 3,
		Stats: []string{"lp__"}, Variables: variables,
	}
}

// write takes each draw as lp__ and then a row.
func write(t *testing.T, h stancsv.Header, draws ...[]float64) string {
	t.Helper()
	var out bytes.Buffer
	w, err := stancsv.NewWriter(&out, h)
	if err != nil {
		t.Fatal(err)
	}
	for _, draw := range draws {
		if err := w.Draw(draw[:1], draw[1:]); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Finish(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func records(t *testing.T, text string) [][]string {
	t.Helper()
	r := csv.NewReader(strings.NewReader(text))
	r.Comment = '#'
	all, err := r.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestLayout(t *testing.T) {
	got := write(t, header(
		target.Variable{Name: "a", Axes: []target.Axis{{Name: "I", Size: 2, Labels: []string{"x", "y"}}, {Name: "J", Size: 3}}},
		target.Variable{Name: "none", Axes: []target.Axis{{Name: "K", Size: 0}}},
		target.Variable{Name: "n", Integer: true, Deterministic: true},
	), []float64{-0.5, 11, 12, 13, 21, 22, 23, 3e9})
	const want = `# mcgen_format = 1
# model = M
# method = sample
#   num_samples = 3
#   num_warmup = 30
#   save_warmup = 0
#   thin = 3
#   algorithm = hmc
#   engine = nuts
# id = 2
# seed = 7
# mcgen_variables = {"variables":[{"name":"a","column":"a","axes":["I","J"],"shape":[2,3]},` +
		`{"name":"none","column":"none","axes":["K"],"shape":[0]},{"name":"n","column":"n","deterministic":true,"integer":true}],"labels":{"I":["x","y"]}}
lp__,a.1.1,a.2.1,a.1.2,a.2.2,a.1.3,a.2.3,n
-0.5,11,21,12,22,13,23,3000000000
# mcgen_draws = 1
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestNumbersReadBackExactly(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	values := []float64{0, 0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN(), 1 << 53, -1 << 63, 5e-324, math.MaxFloat64}
	for range 5000 {
		values = append(values, math.Float64frombits(rng.Uint64()), rng.NormFloat64(), float64(rng.IntN(3)))
	}
	var draws [][]float64
	for _, x := range values {
		draws = append(draws, []float64{x, x})
	}
	lines := records(t, write(t, header(target.Variable{Name: "x"}), draws...))[1:]
	if len(lines) != len(values) {
		t.Fatalf("got %d draws, want %d", len(lines), len(values))
	}
	for i, want := range values {
		for _, cell := range lines[i] {
			got, err := strconv.ParseFloat(cell, 64)
			if same := math.Float64bits(got) == math.Float64bits(want) || math.IsNaN(got) && math.IsNaN(want); err != nil || !same {
				t.Fatalf("%b was written as %s", want, cell)
			}
		}
	}
}

func TestNamesAndLabelsStayText(t *testing.T) {
	labels := []string{"a,=1+1", "two\nlines", `"Łódź"`, "inverse mass matrix"}
	text := write(t, header(
		target.Variable{Name: "a.b"}, target.Variable{Name: "a_b"}, target.Variable{Name: "=x,y"}, target.Variable{Name: "lp__"},
		target.Variable{Name: "σ", Axes: []target.Axis{{Name: "G", Size: 4, Labels: labels}}},
	))
	want := []string{"lp__", "a_b_2", "a_b", "_x_y", "lp___2", "σ.1", "σ.2", "σ.3", "σ.4"}
	if got := records(t, text); len(got) != 1 || !slices.Equal(got[0], want) {
		t.Errorf("got columns %q, want %q", got, want)
	}
	_, rest, _ := strings.Cut(text, "# mcgen_variables = ")
	encoded, _, _ := strings.Cut(rest, "\n")
	var described struct{ Labels map[string][]string }
	if err := json.Unmarshal([]byte(encoded), &described); err != nil || !slices.Equal(described.Labels["G"], labels) {
		t.Errorf("got labels %q, %v", described.Labels, err)
	}
	if strings.ContainsAny(encoded, " =+") {
		t.Errorf("a reader or a spreadsheet could act on %s", encoded)
	}
}

func TestWriteErrorIsReturned(t *testing.T) {
	reader, broken := io.Pipe()
	full := errors.New("disk full")
	reader.CloseWithError(full)
	w, err := stancsv.NewWriter(broken, header())
	if err != nil {
		t.Fatal(err)
	}
	if err := w.Finish(); !errors.Is(err, full) {
		t.Errorf("got %v, want %v", err, full)
	}
}

func BenchmarkDraw(b *testing.B) {
	const width = 1000
	w, err := stancsv.NewWriter(io.Discard, header(target.Variable{Name: "x", Axes: []target.Axis{{Size: width}}}))
	if err != nil {
		b.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	row := make([]float64, width)
	for i := range row {
		row[i] = rng.NormFloat64()
	}
	for b.Loop() {
		if err := w.Draw(row[:1], row); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/width, "ns/value")
}
