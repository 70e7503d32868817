package mcmc

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/internal/testmodel"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

type described struct {
	target.Model
	variables []target.Variable
}

func (d described) Variables() []target.Variable { return d.variables }

// A fakeDraw starts out as independent standard normals: the parameters a, tau
// and L, of which L has 2 elements and 1 free value, and the deterministic d.
type fakeDraw struct {
	chain, i int
	row      []float64
	stats    *Stats
}

func fakeTrace(chains int, edit func(fakeDraw)) *Trace {
	span := func(start, end int) target.Span { return target.Span{Start: start, End: end} }
	t := &Trace{options: Options{Chains: chains}.withDefaults(), model: described{variables: []target.Variable{
		{Name: "a", Row: span(0, 1), Free: span(0, 1)},
		{Name: "tau", Row: span(1, 2), Free: span(1, 2)},
		{Name: "L", Axes: []target.Axis{{Size: 2, Labels: []string{"Łódź", "b\n"}}}, Row: span(2, 4), Free: span(2, 3)},
		{Name: "d", Deterministic: true, Row: span(4, 5)},
	}}}
	random := rand.New(rand.NewPCG(1, 2))
	for c := range chains {
		chain := Chain{Rows: make([]float64, 5*1000), Stats: make([]Stats, 1000)}
		for i := range chain.Rows {
			chain.Rows[i] = random.NormFloat64()
		}
		for i := range chain.Stats {
			chain.Stats[i].Energy = random.NormFloat64()
			edit(fakeDraw{c, i, chain.Rows[5*i:][:5], &chain.Stats[i]})
		}
		t.chains = append(t.chains, chain)
	}
	return t
}

func TestHealthyDrawsRaiseNoWarning(t *testing.T) {
	for name, edit := range map[string]func(fakeDraw){
		"independent":     func(fakeDraw) {},
		"structural zero": func(d fakeDraw) { d.row[3], d.row[4] = 0, 0 },
		"rounded one":     func(d fakeDraw) { d.row[4] = 1 + 0x1p-52*float64(d.chain) },
		"rounded zero":    func(d fakeDraw) { d.row[4] = 0x1p-53 * float64(d.chain-d.i%2) },
		"indicator":       func(d fakeDraw) { d.row[4] = math.Floor(min(1, math.Abs(d.row[0]))) },
		"few deep trees":  func(d fakeDraw) { d.stats.Saturated = d.i%50 == 0 },
	} {
		for _, chains := range []int{1, 4} {
			if err := fakeTrace(chains, edit).Check(); err != nil {
				t.Errorf("%s, %d chains: %v", name, chains, err)
			}
		}
	}
}

func TestEachFaultIsNamed(t *testing.T) {
	slow := 0.0
	drift := func(d fakeDraw) float64 {
		slow = 0.95*slow + 0.3*d.row[0]
		return slow
	}
	for _, test := range []struct {
		name string
		edit func(fakeDraw)
		kind ProblemKind
		text string
	}{
		{"all chains at one value", func(d fakeDraw) { d.row[1] = 2 }, Stuck, "never moved in tau"},
		{"each chain at its own", func(d fakeDraw) { d.row[1] = float64(d.chain) }, Stuck, "never moved in tau"},
		{"one chain stuck", func(d fakeDraw) { d.row[0] *= float64(d.chain) }, Stuck, "never moved in a"},
		{"constrained and stuck", func(d fakeDraw) { d.row[2], d.row[3] = 1, 0 }, Stuck, `L[Łódź] and "L[b\n]"`},
		{"overflow", func(d fakeDraw) { d.row[4] /= float64(d.i) }, NotFinite, "draws of d are"},
		{"shifted chain", func(d fakeDraw) { d.row[1] += float64(d.chain / 3) }, HighRHat, "for tau (1."},
		{"tiny and shifted", func(d fakeDraw) { d.row[4] = 1e-20 * (d.row[4] + float64(d.chain)) }, HighRHat, "for d (1."},
		{"autocorrelated", func(d fakeDraw) { d.row[1] = drift(d) }, LowESS, "below 400 for tau ("},
		{"neck", func(d fakeDraw) {
			d.row[1] = math.Exp(d.row[1])
			d.stats.Divergent = d.row[1] < 0.4 && d.i%20 == 0
		}, Divergences, "they gather at tau below 0.3"},
		{"cliff", func(d fakeDraw) { d.stats.Divergent = d.row[0] > 2.5 }, Divergences, "they gather at a above 2."},
		{"scattered", func(d fakeDraw) { d.stats.Divergent = d.i == 0 }, Divergences, "4 of 4000 draws diverged, so part of the posterior may be missing; they gather nowhere"},
		{"slow energy", func(d fakeDraw) { d.stats.Energy = drift(d); d.row[1] += slow }, LowEBFMI, "tails of tau"},
		{"deep trees", func(d fakeDraw) { d.stats.Saturated, d.row[1] = d.i%2 == 0, drift(d) }, TreeDepth, "50% of trajectories were cut short at tree depth 10; the slowest to mix: tau"},
	} {
		var failure *CheckError
		if !errors.As(fakeTrace(4, test.edit).Check(), &failure) {
			t.Errorf("%s: no CheckError", test.name)
			continue
		}
		if !slices.ContainsFunc(failure.Problems, func(p Problem) bool {
			return p.Kind == test.kind && strings.Contains(p.Finding, test.text) && p.Remedy != ""
		}) {
			t.Errorf("%s: got %v\nwant %s: %q", test.name, failure, test.kind, test.text)
		}
	}
}

func TestAStuckChainDoesNotLookHealthyInTheSummary(t *testing.T) {
	if row := fakeTrace(4, func(d fakeDraw) { d.row[0] *= float64(min(d.chain, 1)) }).Summary()[0]; row.RHat < 1.1 {
		t.Errorf("one stuck chain of four: %+v", row)
	}
	if row := fakeTrace(4, func(d fakeDraw) { d.row[0] = 1 }).Summary()[0]; !math.IsNaN(row.RHat) || !math.IsNaN(row.ESSBulk) {
		t.Errorf("four stuck chains: %+v", row)
	}
	if row := fakeTrace(1, func(fakeDraw) {}).Summary()[0]; !(row.ESSBulk > 700 && row.ESSBulk < 1300) {
		t.Errorf("one healthy chain: %+v", row)
	}
}

func TestAFunnelThatCannotBeRecentredIsNotQuiet(t *testing.T) {
	schools := testmodel.Schools()
	schools.Centred = true
	for _, sampler := range []Sampler{NUTS, HMC} {
		fit, err := Sample(t.Context(), schools, Options{Seed: 1, Sampler: sampler})
		if err != nil {
			t.Fatal(err)
		}
		if !slices.ContainsFunc(fit.Problems(), func(p Problem) bool { return slices.Contains(p.Elements, "tau") }) {
			t.Errorf("%v: %v", sampler, fit.Check())
		}
	}
}

func TestSummaryTable(t *testing.T) {
	summary := Summary{{Name: "alpha[Łódź]"}, {Name: "n"}, {Name: "fixed"}}
	for i, values := range [][]float64{
		{1.23456, 0.0456, 1.16, 1.2349, 1.31, 0.0009, 4100.4, 2999, 1.0004},
		{-52345.6, 1234.5, -54000, -52300, -50000, 21.7, 390, 88, 1.0212},
		{1, 0, 1, 1, 1, math.NaN(), math.NaN(), math.NaN(), math.NaN()},
	} {
		s := &summary[i]
		for k, field := range []*float64{&s.Mean, &s.SD, &s.Q05, &s.Q50, &s.Q95, &s.MCSE, &s.ESSBulk, &s.ESSTail, &s.RHat} {
			*field = values[k]
		}
	}
	const want = `               mean      sd      5%     50%     95%    mcse  ess_bulk  ess_tail  r_hat
alpha[Łódź]  1.2346  0.0456  1.1600  1.2349  1.3100  0.0009      4100      2999  1.000
n            -52346    1234  -54000  -52300  -50000      22       390        88  1.021
fixed             1       0       1       1       1       -         -         -      -`
	if got := summary.String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
