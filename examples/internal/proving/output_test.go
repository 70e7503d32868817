package proving_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcgen-dev/mcgen/examples/internal/judge"
	"github.com/mcgen-dev/mcgen/examples/internal/proving"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

func TestSummariesConditionOnPresence(t *testing.T) {
	o := loadTwoBranch(t)
	fit := judge.Fit(t, judge.Must(proving.NewTwoBranch(o.Data)), "default", 5000)
	z, mu2 := judge.Must(fit.Probabilities()).Of("z", 1), fit.Summary()[2]
	if !(math.Abs(z.P-o.Expected.PZ1) < 4*z.MCSE && z.MCSE < 0.01) || math.Abs(mu2.Present-z.P) > 1e-12 {
		t.Errorf("z has %+v, and mu2 exists in %v of the draws", z, mu2.Present)
	}
	if !(math.Abs(mu2.Mean-o.Expected.Mu2) < 4*mu2.MCSE && math.Abs(mu2.SD/o.Expected.SD2-1) < 0.03) {
		t.Errorf("mu2 has %+v", mu2)
	}
	counts := fit.Acceptance()
	if len(counts) != 2 || counts[0].Name != "split_merge" || counts[0].Proposed != int64(5*4*5000*judge.Thin()) || !(counts[0].Rate() > 0.1) {
		t.Errorf("the counts are\n%v", counts)
	}
	if err := fit.Check(); err != nil || !strings.Contains(fit.Summary().String(), "present") {
		t.Errorf("%v\n%v", err, fit.Summary())
	}
	if _, err := fit.Probabilities("mu"); err == nil {
		t.Error("a real parameter has probabilities")
	}
}

func TestWhatNeverMovesIsReportedThoughNotKept(t *testing.T) {
	options := mcmc.Options{Schedule: steps("idle, nuts"), Init: map[string][]float64{"k": {2}}, Keep: []string{"first"}}
	var found []string
	for _, problem := range judge.Must(mcmc.Sample(t.Context(), pieces(), options)).Problems() {
		found = append(found, string(problem.Kind)+": "+strings.Join(problem.Elements, ","))
	}
	if want := []string{"frozen: k", "idle move: idle"}; !slices.Equal(found, want) {
		t.Errorf("the problems are %q, want %q", found, want)
	}
}

func TestKeepChangesNoDraw(t *testing.T) {
	model := judge.Must(proving.NewLabels(labelled(300)))
	options := mcmc.Options{Chains: 1, Warmup: 50, Draws: 20}
	all := slices.Collect(judge.Must(mcmc.Sample(t.Context(), model, options)).Draws())
	options.Keep = []string{"sigma", "w"}
	fit := judge.Must(mcmc.Sample(t.Context(), model, options))
	if stored := cap(fit.Chains()[0].Rows); stored != 20*4 || len(fit.Summary()) != 4 {
		t.Errorf("the fit stores %d numbers, and its summary is\n%v", stored, fit.Summary())
	}
	for i, d := range slices.Collect(fit.Draws()) {
		if d.Sigma != all[i].Sigma || !slices.Equal(d.W, all[i].W) || !math.IsNaN(d.Mu[0]) {
			t.Fatalf("draw %d has %v, %v and %v; without Keep it has %v and %v", i, d.W, d.Mu, d.Sigma, all[i].W, all[i].Sigma)
		}
	}
}

func TestInitialValues(t *testing.T) {
	options := mcmc.Options{Warmup: mcmc.NoWarmup, Draws: 1, Schedule: steps("idle"), Init: map[string][]float64{"k": {3}, "x": {0.5, 2, 7}}}
	for d := range judge.Must(mcmc.Sample(t.Context(), pieces(), options)).Draws() {
		if d.K != 3 || !slices.Equal(d.X, options.Init["x"]) {
			t.Errorf("the chain starts at %+v", d)
		}
	}
}

func TestCancellingEndsALongSchedule(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	fit, err := mcmc.Sample(ctx, pieces(), mcmc.Options{Schedule: steps("1000000000*1000000000*split")})
	if !errors.Is(err, context.DeadlineExceeded) || fit == nil || len(fit.Acceptance()) > 0 {
		t.Errorf("the error is %v", err)
	}
}

func TestStepsDoNotAllocate(t *testing.T) {
	judge.NoAllocations(t, pieces(), steps("split, rotate, birth_death_k, scale_x, walk_x, swap_x, sites(x), nuts, hmc"))
	judge.NoAllocations(t, judge.Must(proving.NewNested(proving.NestedData{Y: 3})), steps("anywhere, sites"))
	judge.NoAllocations(t, judge.Must(proving.NewLabels(labelled(100))), steps("default, sites(w)"))
}
