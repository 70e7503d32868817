package cli

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/mcgen-dev/mcgen/runtime/dataset"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

type normalData struct {
	Mean []float64 `json:"mean"`
}

// normal is x ~ Normal(mean, 1). Its hook runs before each gradient.
type normal struct {
	mean []float64
	hook func()
}

func (n normal) Name() string                 { return "Normal" }
func (n normal) Dim() int                     { return len(n.mean) }
func (n normal) Evaluator() target.Evaluator  { return n }
func (n normal) Draw(row []float64) []float64 { return slices.Clone(row) }
func (n normal) Grad(q, grad []float64)       { n.LogProbGrad(q, grad) }
func (n normal) LogProb(q []float64) float64  { return n.LogProbGrad(q, make([]float64, len(q))) }

func (n normal) Variables() []target.Variable {
	all := target.Span{End: n.Dim()}
	return []target.Variable{{Name: "x", Axes: []target.Axis{{Name: "K", Size: n.Dim()}}, Row: all, Free: all}}
}

func (n normal) LogProbGrad(q, grad []float64) (logProb float64) {
	if n.hook != nil {
		n.hook()
	}
	for i, mean := range n.mean {
		grad[i] = mean - q[i]
		logProb -= grad[i] * grad[i] / 2
	}
	return logProb
}

type result struct {
	status         int
	stdout, stderr string
}

func bindNormal(hook func()) binder {
	return binderFor(func(data normalData) (normal, error) {
		if data.Mean == nil {
			return normal{}, errors.New("mean is missing")
		}
		return normal{data.Mean, hook}, nil
	})
}

func runBound(ctx context.Context, bind binder, modelJSON, args string) result {
	var stdout, stderr bytes.Buffer
	err := command{stdout: &stdout, stderr: &stderr, modelJSON: modelJSON}.run(ctx, "sampler", strings.Fields(args), bind)
	return result{Report(&stderr, "sampler", err), stdout.String(), stderr.String()}
}

func runWithHook(ctx context.Context, hook func(), args string) result {
	return runBound(ctx, bindNormal(hook), "", args)
}

// expect runs the sampler, and checks its status and that stderr matches a pattern.
func expect(t *testing.T, args string, status int, stderr string) result {
	t.Helper()
	return runWithHook(t.Context(), nil, args).expect(t, status, stderr)
}

func (r result) expect(t *testing.T, status int, stderr string) result {
	t.Helper()
	if r.status != status || !regexp.MustCompile(stderr).MatchString(r.stderr) {
		t.Fatalf("got status %d and %q, want %d and %s", r.status, r.stderr, status, stderr)
	}
	return r
}

// enterFolder starts the test in an empty folder with data.json.
func enterFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "data.json", `{"mean": [3, -20]}`)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func expectFiles(t *testing.T, pattern string, want ...string) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	for i, path := range paths {
		paths[i] = filepath.Base(path)
	}
	if err != nil || !slices.Equal(paths, want) {
		t.Fatalf("%s is %q, want %q", pattern, paths, want)
	}
}

func readColumns(t *testing.T, path string) map[string][]float64 {
	t.Helper()
	r := csv.NewReader(strings.NewReader(read(t, path)))
	r.Comment = '#'
	records, err := r.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	columns := make(map[string][]float64)
	for _, record := range records[1:] {
		for i, cell := range record {
			x, err := strconv.ParseFloat(cell, 64)
			if err != nil {
				t.Fatal(err)
			}
			columns[records[0][i]] = append(columns[records[0][i]], x)
		}
	}
	return columns
}

func TestPrintedSeedRepeatsTheRun(t *testing.T) {
	enterFolder(t)
	picked := expect(t, "--data data.json --draws 50 --out a --quiet", 0, `^seed \d+\n`)
	if picked.stdout != "" {
		t.Errorf("--quiet printed %q", picked.stdout)
	}
	expect(t, "--data data.json --draws 50 --out b --seed "+strings.Fields(picked.stderr)[1], 0, "warning: ")
	if read(t, "a/chain-3.csv") != read(t, "b/chain-3.csv") {
		t.Error("the files differ")
	}
}

func TestHealthyRunWritesAndWarnsOfNothing(t *testing.T) {
	enterFolder(t)
	r := expect(t, "--data data.json --seed 0", 0, "^Sampling Normal: 4 × 1000 draws, seed 0\n$")
	if !strings.Contains(r.stdout, "x[1]") {
		t.Errorf("the summary is %q", r.stdout)
	}
	expectFiles(t, "*", "data.json")
}

func TestColumnsOfEachSampler(t *testing.T) {
	enterFolder(t)
	for sampler, width := range map[string]int{"nuts": 9, "hmc": 9, "metropolis": 5} {
		expect(t, "--data data.json --seed 1 --chains 1 --draws 20 --thin 2 --metric dense --out "+sampler+" --sampler "+sampler, 0, "")
		columns := readColumns(t, sampler+"/chain-1.csv")
		if len(columns) != width || len(columns["lp__"]) != 20 {
			t.Fatalf("%s: got %v", sampler, columns)
		}
		for i, got := range columns["lp__"] {
			a, b := columns["x.1"][i]-3, columns["x.2"][i]+20
			if want := -(a*a + b*b) / 2; math.Abs(got-want) > 1e-12 {
				t.Errorf("%s: lp__ is %v at a point where the density is %v", sampler, got, want)
			}
			if sampler != "metropolis" && (columns["energy__"][i] < -got || columns["n_leapfrog__"][i] < 2 || columns["divergent__"][i] != 0) {
				t.Errorf("%s: draw %d has impossible statistics", sampler, i)
			}
		}
	}
}

func TestEarlierDrawsAreSafe(t *testing.T) {
	enterFolder(t)
	const args = "--data data.json --draws 20 --out out "
	expect(t, args+"--seed 1", 0, "Wrote the draws to out")
	write(t, "out/chain-notes.csv", "mine")
	earlier := read(t, "out/chain-1.csv")

	expect(t, args, 1, "^out already holds draws; add --resume to extend them or --force")
	runWithHook(t.Context(), func() { panic("broken") }, args+"--force").expect(t, 1, "broken")
	expectFiles(t, "out/*", lockFile, "chain-1.csv", "chain-2.csv", "chain-3.csv", "chain-4.csv", "chain-notes.csv", "mcgen-inputs")
	if read(t, "out/chain-1.csv") != earlier {
		t.Error("a failed run changed the draws")
	}

	expect(t, args+"--force --seed 2 --chains 2", 0, "")
	expectFiles(t, "out/*", lockFile, "chain-1.csv", "chain-2.csv", "chain-notes.csv", "mcgen-inputs")
	if read(t, "out/chain-1.csv") == earlier {
		t.Error("--force did not replace the draws")
	}
	expect(t, "--data data.json --out data.json", 1, "^cannot write draws to data.json")
}

func TestEncodings(t *testing.T) {
	enterFolder(t)
	const args = "--data data.json --seed 1 --draws 20"
	want, clean := expect(t, args, 0, ""), read(t, "data.json")
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		utf16, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range []string{utf16, "\uFEFF" + clean + "\r\n"} {
			write(t, "data.json", text)
			if got := expect(t, args, 0, ""); got != want {
				t.Errorf("%q gave another result", text)
			}
		}
	}
}

func TestAccentsMakeOneLabelHoweverComposed(t *testing.T) {
	enterFolder(t)
	write(t, "data.json", `{"Town": ["Orl\u00e9ans", "Orle\u0301ans"]}`)
	var data struct{ Town []string }
	if err := dataset.Read(&data, "data.json"); err != nil || !slices.Equal(data.Town, []string{"Orl\u00e9ans", "Orl\u00e9ans"}) {
		t.Errorf("got %+q, %v", data.Town, err)
	}
}

func TestInitialValues(t *testing.T) {
	enterFolder(t)
	const args = "--data data.json --init init.json --seed 1 --sampler metropolis --warmup 0 --draws 1 --chains 1 --out out --force"
	for text, want := range map[string][2]float64{`{"x": [500, -700]}`: {500, -700}, `{"x": 900}`: {900, 900}} {
		write(t, "init.json", text)
		expect(t, args, 0, "")
		if c := readColumns(t, "out/chain-1.csv"); math.Hypot(c["x.1"][0]-want[0], c["x.2"][0]-want[1]) > 50 {
			t.Errorf("%s: one step led to %v", text, c)
		}
	}
	for text, want := range map[string]string{
		`{"x": [1, 2, 3]}`:  "^init.json: the initial value of x must be one number, or an array of 2 numbers\n$",
		`{"x": [1, null]}`:  "the initial value of x must be",
		`{"x": NaN}`:        "^init.json: initial values must be finite",
		`{"X": 1}`:          `"X", which is not a parameter`,
		"{\n\"x\": [1 2]\n": "^init.json:2:9: expected",
	} {
		write(t, "init.json", text)
		expect(t, args, 1, want)
	}
}

func TestFaultsAndWrongCalls(t *testing.T) {
	enterFolder(t)
	write(t, "more.json", `{"mean": []}`)
	expect(t, "--out out", 1, "^mean is missing\ngive the data with --data FILE\n$")
	expect(t, "--data absent.json", 1, "absent.json")
	expect(t, "--data data.json --data more.json", 1, `^more.json:1:2: "mean" is already given in data.json`)
	expect(t, "--data more.json --out out", 1, "nothing to sample")
	for _, args := range []string{
		"data.json", "--nonsense", "--draws 0", "--warmup -1", "--seed -1", "--target-accept 1", "--metric round",
		"--steps 5", "--sampler hmc --max-depth 5", "--force", "--out=", "--data a --data a",
		"--resume", "--out o --resume --force", "--out o --inexact", "--out o --checkpoint-every -1s", "--chains 1000000000", "--chain-id 1",
		"--seed 1 --chain-id 0", "--seed 1 --chain-id 1 --out o --force", "--data data.json --seed 1 --chain-id 5 --out o", "--out o --prior --resume",
	} {
		expect(t, args, 2, "\nRun 'sampler --help' for usage.\n$")
	}
	expectFiles(t, "*", "data.json", "more.json")
}
