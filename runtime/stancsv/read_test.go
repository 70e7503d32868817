package stancsv_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/stancsv"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

func save(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func labelled() stancsv.Header {
	h := header(
		target.Variable{Name: "a b", Free: target.Span{End: 7}, Axes: []target.Axis{
			{Name: "G", Size: 4, Labels: []string{"<script>", "=1+1", `a,"b"`, "Łódź"}}, {Name: "J", Size: 2},
		}},
		target.Variable{Name: "k", Free: target.Span{Start: 7, End: 7}, Integer: true, Deterministic: true},
	)
	h.Describe(mcmc.Options{Seed: 7, Draws: 3, Thin: 2, MaxDepth: 5, TargetAccept: 0.9})
	return h
}

func randomChain(t testing.TB, h stancsv.Header, seed uint64) (mcmc.Chain, string) {
	t.Helper()
	var out bytes.Buffer
	w, err := stancsv.NewWriter(&out, h)
	if err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	chain := mcmc.Chain{Made: h.Draws, Warmup: h.Warmup, Frozen: []string{"k = 1"}, Steps: []mcmc.StepCount{{Name: "split", Move: true, Proposed: 3}}}
	for draw := range h.Draws {
		start := len(chain.Rows)
		for range target.RowLen(h.Variables) {
			chain.Rows = append(chain.Rows, rng.NormFloat64()*math.Exp(10*rng.NormFloat64()))
		}
		stats := mcmc.Stats{LogProb: rng.Float64(), AcceptStat: 0.5, StepSize: 0.1, Energy: 3, TreeDepth: 3 + draw, Steps: 7, Divergent: draw == 1, Saturated: draw >= 2}
		chain.Stats = append(chain.Stats, stats)
		if err := w.Add(chain.Rows[start:], stats); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.FinishChain(chain, []byte("state")); err != nil {
		t.Fatal(err)
	}
	return chain, out.String()
}

func TestReadGivesBackWhatWasWritten(t *testing.T) {
	dir, h := t.TempDir(), labelled()
	want := &mcmc.Saved{Model: "M", Variables: h.Variables, Options: mcmc.Options{Seed: 7, Thin: 2, MaxDepth: 5, TargetAccept: 0.9}}
	for id := range 11 {
		chain, text := randomChain(t, h, uint64(id))
		want.Chains = append(want.Chains, chain)
		save(t, dir, stancsv.ChainFile(id+1), text)
	}
	save(t, dir, "data.csv", "x\n1\n")
	got, err := stancsv.Read(dir)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, %v\nwant %+v", got, err, want)
	}
	trace, err := got.Trace()
	if err != nil {
		t.Fatal(err)
	}
	if name := trace.Summary()[5].Name; name != `a b[a,"b",1]` {
		t.Errorf("the sixth element is %s", name)
	}
}

const cmdStanFile = `# stan_version_major = 2
# model = m_model
# method = sample (Default)
#     num_samples = 4
#     num_warmup = 3
#     save_warmup = true
#     thin = 2
#     algorithm = hmc (Default)
lp__,other__,divergent__,m.1.1,m.2.1,m.1.2,m.2.2,z.real,z.imag,n
9,9,1,9,9,9,9,9,9,9
9,9,1,9,9,9,9,9,9,9
# Adaptation terminated
# Step size = 0.2
-1,5,0,11.5,21,12,22,inf,1e-3,1
-2,5,1,11,21,12,22,-inf,0.5,2
# 
#  Elapsed Time: 0.7 seconds (Warm-up)
`

func TestReadCmdStan(t *testing.T) {
	withoutWarmup := strings.NewReplacer("true", "0 (Default)", "9,9,1,9,9,9,9,9,9,9\n", "", "\n", "\r\n").Replace(cmdStanFile)
	for _, text := range []string{cmdStanFile, withoutWarmup} {
		dir := t.TempDir()
		save(t, dir, "output_1.csv", text)
		save(t, dir, "summary.csv", "name,Mean\n")
		got, err := stancsv.Read(dir)
		if err != nil {
			t.Fatal(err)
		}
		chain := got.Chains[0]
		if want := []float64{11.5, 12, 21, 22, math.Inf(1), 1e-3, 1, 11, 12, 21, 22, math.Inf(-1), 0.5, 2}; !slices.Equal(chain.Rows, want) {
			t.Errorf("got rows %v, want %v", chain.Rows, want)
		}
		if want := []mcmc.Stats{{LogProb: -1}, {LogProb: -2, Divergent: true}}; !slices.Equal(chain.Stats, want) {
			t.Errorf("got %+v, want %+v", chain.Stats, want)
		}
		if v := got.Variables; v[0].Element(1) != "m[1,2]" || v[0].Integer || v[2].Name != "z.imag" || !v[3].Integer {
			t.Errorf("got variables %+v", v)
		}
	}
}

func TestEveryTruncationIsNoticed(t *testing.T) {
	dir := t.TempDir()
	_, own := randomChain(t, labelled(), 1)
	for text, whole := range map[string]int{own: len(own) - 1, cmdStanFile: strings.Index(cmdStanFile, "# \n")} {
		for length := len("# a = b"); length < whole; length++ {
			_, err := stancsv.Read(save(t, dir, "cut.csv", text[:length]))
			if err == nil || !strings.Contains(err.Error(), "truncated") {
				t.Fatalf("a file that ends with %q gave %v", text[max(0, length-20):length], err)
			}
		}
	}
}

func TestReadRefuses(t *testing.T) {
	_, first := randomChain(t, labelled(), 1)
	_, second := randomChain(t, labelled(), 2)
	for _, c := range []struct{ text, want string }{
		{first, "the same draws"},
		{strings.Replace(second, "model = M", "model = N", 1), `another model, "N"`},
		{strings.Replace(second, "Łódź", "Lodz", 1), "different models or data sets"},
		{"# mcgen_data = 12\n" + second, "different data sets"},
		{strings.Replace(second, "[4,2]", "[4,2000000000000]", 1), "column names are not those"},
		{strings.Replace(second, ",0.5,", ",half,", 1), `b.csv:16: column 2 holds "half"`},
		{strings.Replace(second, ",0.5,", ",", 1), "15 values, but there are 16"},
		{strings.Replace(second, "mcgen_format = 1", "mcgen_format = 2", 1), "newer mcgen"},
		{strings.Replace(cmdStanFile, "method = sample", "method = optimize", 1), `method "optimize"`},
		{strings.Replace(cmdStanFile, "lp__,", "lp__ ,", 1), `the first column is "lp__ "`},
		{"x,y\n1,2\n", "not Stan CSV"},
		{"", "empty"},
	} {
		dir := t.TempDir()
		if _, err := stancsv.Read(save(t, dir, "a.csv", first), save(t, dir, "b.csv", c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	if _, err := stancsv.Read(t.TempDir()); err == nil || !strings.Contains(err.Error(), "holds no draws") {
		t.Errorf("an empty folder gave %v", err)
	}
}
