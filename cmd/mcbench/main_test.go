package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/probe"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

func TestWrongCalls(t *testing.T) {
	for args, want := range map[string]string{
		"--corpus=":         "--corpus",
		"--colour":          "unknown flag",
		"gradients":         `unknown study "gradients"`,
		"--models ark,oak":  `unknown model "oak"`,
		"--paths neon":      `unknown path "neon"`,
		"--seeds=-1":        "must be positive",
		"--counts-only":     "needs --counts",
		"--models ark":      "no data for ark",
		"--checkout corpus": "root of a checkout",
	} {
		var out, log strings.Builder
		status := run(t.Context(), append([]string{"--corpus", t.TempDir(), "--checkout", "../.."}, strings.Fields(args)...), &out, &log)
		if status != 2 || out.Len() > 0 || !strings.Contains(log.String(), want) {
			t.Errorf("%s: status %d, %q; want 2 and %q", args, status, log.String(), want)
		}
	}
}

func TestTable(t *testing.T) {
	results := table{title: "Title", method: "Method.", cells: []string{"seeds", "theirs", "ours"}, ratios: []string{"gain"}, rows: []row{
		compareMedians(corpus.Posterior{Name: "a", Class: "glm"}, []float64{0.5}, []float64{9, 1, 0.1}),
		compareMedians(corpus.Posterior{Name: "b", Class: "glm"}, []float64{1000, 2000}, []float64{12000}),
		compareMedians(corpus.Posterior{Name: "c", Class: "small"}, []float64{0.0249999}, []float64{99.9996}),
	}}
	const want = `
## Title

Method.

| posterior | class | seeds | theirs | ours | gain |
| --- | --- | --: | --: | --: | --: |
| a | glm | 1, 3 | 0.500 | 1.00 | 2.00× |
| b | glm | 2, 1 | 1500 | 12000 | 8.00× |
| c | small | 1, 1 | 0.0250 | 100 | 4000× |
| **geometric mean** | glm |  |  |  | 4.00× |
| **geometric mean** | small |  |  |  | 4000× |
| **geometric mean** | all |  |  |  | 40.0× |
`
	var got strings.Builder
	if results.print(&got); got.String() != want {
		t.Errorf("got%s\nwant%s", got.String(), want)
	}
}

func TestOnlyARepeatedMissWithoutWarningIsQuietlyWrong(t *testing.T) {
	const right, warned, unlucky, wrong = 1, 2, 3, 4
	got, err := tallyFits([]uint64{right, warned, unlucky, wrong}, func(seed uint64, draws int) (reply probe.Reply, err error) {
		if seed == warned {
			reply.Problems = []mcmc.ProblemKind{mcmc.Divergences}
		}
		if seed == warned || seed == wrong || seed == unlucky && draws == 0 {
			reply.Verdict.Misses = []string{"tau"}
		}
		return reply, nil
	})
	if err != nil || got.passed != 3 || got.missed != 2 || !slices.Equal(got.wrong, []string{"seed 4: tau"}) || got.listWarnings() != "divergences 1" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestCountsAreReused(t *testing.T) {
	b := bench{options: options{counts: filepath.Join(t.TempDir(), "counts.jsonl"), countsOnly: true}}
	for _, run := range []stanRun{{"a", 1, 2000, 50, 0}, {"b", 2, 1, 1, 0}, {"a", 3, 500, 5, 0}} {
		if err := appendCount(b.counts, run); err != nil {
			t.Fatal(err)
		}
	}
	counted, err := readCounts(b.counts)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := b.stanEfficiencies(t.Context(), corpus.Posterior{Name: "a"}, []uint64{1, 2, 3}, counted); err != nil || !slices.Equal(got, []float64{25, 10}) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := b.stanEfficiencies(t.Context(), corpus.Posterior{Name: "b"}, []uint64{1}, counted); err == nil {
		t.Error("no error without a run to compare with")
	}
}

// Each value of the parameter x.2 lasts for four draws, which quarters its ESS.
func TestLeastESSIsOfTheWorstParameter(t *testing.T) {
	dir, rng := t.TempDir(), rand.New(rand.NewPCG(1, 0))
	for chain := range 4 {
		text := []byte("# a comment\nlp__,x.1,x.2,x.3,derived\n")
		var held float64
		for i := range 1000 {
			if i%4 == 0 {
				held = rng.Float64()
			}
			text = fmt.Appendf(text, "%d,%v,%v,0,%d\n", i, rng.Float64(), held, i)
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("chain-%d.csv", chain+1)), text, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := leastESSIn(dir, []string{"x"}); err != nil || math.Abs(got/1000-1) > 0.25 {
		t.Errorf("got %v, %v; want about 1000", got, err)
	}
}

func TestGoalsSayWhatIsMissed(t *testing.T) {
	results := table{ratios: []string{"gain"}, goals: []goal{
		{target: atLeast(10)},
		{target: atLeast(5), classes: []string{"glm"}},
		{target: atLeast(5), classes: []string{"absent"}},
		{target: atLeast(2), each: true},
		{target: atLeast(9), each: true},
	}}
	for i, ratio := range []float64{2, 8, 4000} {
		p := corpus.Posterior{Name: "abc"[i : i+1], Class: []string{"glm", "small"}[i/2]}
		results.rows = append(results.rows, row{posterior: p, ratios: []float64{ratio}})
	}
	const want = `| measure | figures | result | target | verdict |
| --- | --- | --: | --- | --- |
| geometric mean | 3 posteriors | 40.0× | at least 10× | met |
| geometric mean | 2 posteriors: glm | 4.00× | at least 5× | **missed** |
| least | a | 2.00× | at least 2× | met |
| least | a, b | 2.00× | at least 9× | **missed** |
| slow | 2.50 ms against 1.00 µs | 2500× | at most 2× | **missed** |
| unmeasured | 0 ns against 0 ns | NaN× | at most 0× | **missed** |
| stated | 2.00 s against 500 ms | 4.00× | none |  |
`
	var got strings.Builder
	printScores(&got, append(results.scores(),
		ratioOf("slow", 2.5e6, 999.9, duration, atMost(2)),
		ratioOf("unmeasured", 0, 0, duration, atMost(0)),
		ratioOf("stated", 2e9, 5e8, duration, target{})))
	if got.String() != want {
		t.Errorf("got\n%s\nwant\n%s", got.String(), want)
	}
}

// The AVX-512 exponential has 3 multiply-adds to reduce its argument, 5 in its polynomial and 2 to finish.
func TestMultipliesAreCountedInTheAssembly(t *testing.T) {
	assembly, err := os.ReadFile("../../runtime/vec/avx512_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := multipliesInExp(assembly); err != nil || got != 10 {
		t.Errorf("got %v, %v; want 10", got, err)
	}
	if _, err := multipliesInExp(nil); err == nil {
		t.Error("no error without a loop")
	}
}

// The Stan twins and NumPyro see the data as JSON, and mcgen's models as they are made.
func TestSimulatedDataAreTheSameBothWays(t *testing.T) {
	type data struct {
		X      [][]float64 `json:"x"`
		Rating []int       `json:"rating,omitempty"`
	}
	p := corpus.Simulated("ordinal", "").Sized(200, 3)
	var direct, decoded data
	if _, err := corpus.Load(p, &direct); err != nil {
		t.Fatal(err)
	}
	text, _, err := p.JSON()
	if err == nil {
		err = json.Unmarshal(text, &decoded)
	}
	if err != nil || len(direct.X) != 200 || slices.Max(direct.Rating) != 4 || !reflect.DeepEqual(direct, decoded) {
		t.Errorf("the data differ or are misshapen: %v", err)
	}
}

func TestLeastFiguresOfGoBenchmarks(t *testing.T) {
	const output = "BenchmarkA/10 \t 5\t 900 ns/op\t 31.5 ns/label\nBenchmarkA/100 \t 5\t 7 ns/op\t 12 ns/label\nBenchmarkA/10 \t 5\t 800 ns/op\t 30.25 ns/label\nPASS\n"
	if got, err := leastFigures(output, "A", "ns/label", []string{"100", "10"}); err != nil || !slices.Equal(got, []float64{12, 30.25}) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := leastFigures(output, "A", "ns/op", []string{"1"}); err == nil {
		t.Error("no error for a case that did not run")
	}
}
