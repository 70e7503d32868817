package harness

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/probe"
)

// TestCorpus generates and compiles every corpus model. If MCGEN_CORPUS names
// the folder of data and expected values, it also checks each against those.
func TestCorpus(t *testing.T) {
	root, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	data := os.Getenv("MCGEN_CORPUS")
	posteriors, err := corpus.List(root, data)
	if err != nil {
		t.Fatal(err)
	}
	planted := plantBug(t, posteriors)
	h, err := Build(t.Context(), root, t.TempDir(), append(posteriors, planted))
	if err != nil {
		t.Fatal(err)
	}

	subtest := func(name string, test func(t *testing.T)) {
		t.Run(name, func(t *testing.T) {
			if data == "" {
				t.Skip("MCGEN_CORPUS is not set")
			}
			test(t)
		})
	}
	for _, p := range posteriors {
		subtest(p.Name+"/density", func(t *testing.T) {
			for _, path := range []string{"portable", "avx2", "avx512"} {
				for _, fault := range ask(t, h, probe.Request{Task: probe.CheckDensity, Posterior: p}, "MCGEN_VEC="+path).Faults {
					t.Errorf("%s: %s", path, fault)
				}
			}
		})
		subtest(p.Name+"/posterior", func(t *testing.T) {
			for _, miss := range convergedMisses(t, h, p) {
				t.Error(miss)
			}
		})
	}
	subtest("planted bug", func(t *testing.T) {
		faults := strings.Join(ask(t, h, probe.Request{Task: probe.CheckDensity, Posterior: planted}).Faults, "\n")
		if !strings.Contains(faults, "log density") || !strings.Contains(faults, "gradient in tau") {
			t.Errorf("the density's faults are %q", faults)
		}
		if misses := strings.Join(convergedMisses(t, h, planted), "\n"); !strings.Contains(misses, "tau: ") {
			t.Errorf("the posterior's misses are %q", misses)
		}
	})
}

func ask(t *testing.T, h *Harness, request probe.Request, env ...string) probe.Reply {
	t.Helper()
	reply, err := h.Ask(t.Context(), request, env...)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

// convergedMisses samples with default options, for longer until the draws are fit to judge.
// The limit on an sd takes no account of its Monte Carlo error, and under a heavy tail, as in irt, a correct
// sampler passes it in half its short runs. So a miss in sds alone is settled by the longer runs.
func convergedMisses(t *testing.T, h *Harness, p corpus.Posterior) []string {
	t.Helper()
	var verdict corpus.Verdict
	isFirm := func(miss string) bool { return !strings.Contains(miss, ": sd ") }
	for _, length := range []struct{ draws, thin int }{{0, 0}, {4000, 1}, {4000, 4}, {4000, 16}} {
		reply := ask(t, h, probe.Request{Task: probe.JudgeSample, Posterior: p, Seed: 1, Draws: length.draws, Thin: length.thin})
		t.Logf("%+v: %d gradients, least ESS %.0f, problems %q", length, reply.Gradients, reply.LeastESS, reply.Problems)
		if verdict = reply.Verdict; len(verdict.Unconverged) == 0 && (len(verdict.Misses) == 0 || slices.ContainsFunc(verdict.Misses, isFirm)) {
			break
		}
	}
	if len(verdict.Unconverged) > 0 {
		t.Fatalf("not converged:\n%s", strings.Join(verdict.Unconverged, "\n"))
	}
	return verdict.Misses
}

// plantBug returns the eight schools with the wrong scale in the prior of tau.
func plantBug(t *testing.T, posteriors []corpus.Posterior) corpus.Posterior {
	t.Helper()
	p := posteriors[slices.IndexFunc(posteriors, func(p corpus.Posterior) bool { return p.Name == "schools" })]
	source, err := os.ReadFile(filepath.Join(p.ModelDir, "model.go"))
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(t.TempDir(), "planted")
	if err := os.CopyFS(dir, os.DirFS(p.ModelDir)); err != nil {
		t.Fatal(err)
	}
	p.Name, p.ModelDir = "planted", dir
	source = bytes.Replace(source, []byte("HalfCauchy(5)"), []byte("HalfCauchy(2.5)"), 1)
	if err := os.WriteFile(filepath.Join(p.ModelDir, "model.go"), source, 0o644); err != nil {
		t.Fatal(err)
	}
	return p
}
