package proving_test

import (
	"math"
	"testing"

	"github.com/mcgen-dev/mcgen/examples/internal/judge"
	"github.com/mcgen-dev/mcgen/examples/internal/proving"
	"github.com/mcgen-dev/mcgen/examples/plaingo"
	"github.com/mcgen-dev/mcgen/runtime/dist"
	"github.com/mcgen-dev/mcgen/runtime/imh"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/schedule"
)

type twoBranch struct {
	Data     proving.TwoBranchData
	Expected struct {
		PZ1 float64 `json:"p_z1"`
		Mu  float64 `json:"mu_mean"`
		Mu2 float64 `json:"mu2_mean_given_z1"`
		SD2 float64 `json:"mu2_sd_given_z1"`
	}
}

func loadTwoBranch(t *testing.T) (o twoBranch) {
	judge.Oracle(t, "two_branch", &o)
	return o
}

func (o twoBranch) check(t *testing.T, z, mu, mu2 judge.Series) {
	z.Probabilities(t, "z", []float64{0, o.Expected.PZ1}, nil)
	mu.Mean(t, "mu", o.Expected.Mu, 0.02)
	mu2.Mean(t, "mu2 if it exists", o.Expected.Mu2, 0.03)
}

// withoutData has the prior for its answer.
func withoutData() (o twoBranch) {
	o.Data = proving.TwoBranchData{Ya: []float64{}, Yb: []float64{}}
	o.Expected.PZ1, o.Expected.Mu2 = 0.4, 1
	return o
}

func TestTwoBranch(t *testing.T) {
	inGo := schedule.Sequence(schedule.Go(plaingo.SplitMerge()), schedule.NUTS())
	for name, steps := range map[string]schedule.Schedule{
		"no move": judge.Must(schedule.Parse("sites, nuts")), "its move": judge.Must(schedule.Parse("split_merge, nuts")), "a move in Go": inGo,
	} {
		for kind, o := range map[string]twoBranch{"posterior": loadTwoBranch(t), "prior": withoutData()} {
			t.Run(name+"/"+kind, func(t *testing.T) {
				fit := judge.FitBy(t, judge.Must(proving.NewTwoBranch(o.Data)), steps, 10000)
				type draw = proving.TwoBranchDraw
				o.check(t, judge.Of(fit, func(d draw) float64 { return float64(d.Z) }),
					judge.Of(fit, func(d draw) float64 { return d.Mu }), judge.Of(fit, func(d draw) float64 { return d.Mu2 }))
			})
		}
	}
}

func TestTwoBranchInPlainGo(t *testing.T) {
	o := loadTwoBranch(t)
	for name, moves := range map[string][]imh.Move{"no move": nil, "a move": {plaingo.SplitMerge()}} {
		t.Run(name, func(t *testing.T) {
			options := imh.Options{Seed: 1, Draws: 16000, Thin: judge.Thin(), Moves: moves}
			chain := judge.Must(imh.Sample(t.Context(), plaingo.TwoGroups(o.Data.Ya, o.Data.Yb), options))
			at := func(address string) judge.Series {
				return judge.OfTraces(chain, func(t *imh.Trace) float64 { return t.Real(address) })
			}
			o.check(t, at("z"), at("mu"), at("mu2"))
		})
	}
}

func pieces() *proving.PiecesModel { return judge.Must(proving.NewPieces(proving.PiecesData{})) }

// The split's Jacobian is x on the natural scale, and 1/(u(1−u)) on the scale that NUTS moves in.
func TestPiecesKeepTheirPrior(t *testing.T) {
	for _, steps := range []string{
		"3*split, nuts", "3*birth_death_k, nuts", "3*rotate, nuts", "sites, nuts", "3*(birth_death_k, scale_x, walk_x, swap_x)", "sites(k, x)",
	} {
		t.Run(steps, func(t *testing.T) {
			type draw = proving.PiecesDraw
			fit := judge.Fit(t, pieces(), steps, 4000)
			judge.Of(fit, func(d draw) float64 { return float64(d.K) }).Probabilities(t, "k", []float64{0, 1.0 / 3, 1.0 / 3, 2.0 / 9, 1.0 / 9}, nil)
			judge.Of(fit, func(d draw) float64 { return d.First }).Mean(t, "the first value", 1, 0.03)
			judge.Of(fit, func(d draw) float64 { return d.X[d.K-1] }).Mean(t, "the last value", 1, 0.03)
		})
	}
}

func TestNestedDiscreteSites(t *testing.T) {
	const y = 3.0
	// Given f flags the total is Poisson(2f).
	pN, mass, meanTotal := make([]float64, 4), 0.0, 0.0
	for n := range pN {
		for f := range n + 1 {
			for total := range 40 {
				p := math.Exp(dist.Binomial{N: float64(n), P: 0.3}.LogProb(float64(f))-0.5*math.Pow(y-float64(total), 2)-2*float64(f)) *
					math.Pow(2*float64(f), float64(total)) / math.Gamma(float64(total+1))
				pN[n], mass, meanTotal = pN[n]+p, mass+p, meanTotal+p*float64(total)
			}
		}
	}
	for n := range pN {
		pN[n] /= mass
	}
	for _, steps := range []string{"sites", "9*anywhere"} {
		t.Run(steps, func(t *testing.T) {
			fit := judge.Fit(t, judge.Must(proving.NewNested(proving.NestedData{Y: y})), steps, 5000)
			judge.Of(fit, func(d proving.NestedDraw) float64 { return float64(d.N) }).Probabilities(t, "n", pN, nil)
			judge.Of(fit, func(d proving.NestedDraw) float64 { return float64(d.Total) }).Mean(t, "total", meanTotal/mass, 0.03)
		})
	}
}

// Given the other parameters a label's distribution is known, so its indicator less that probability has mean 0.
func TestLabelsFollowTheirConditionals(t *testing.T) {
	data := labelled(200)
	for _, sampler := range []mcmc.Sampler{mcmc.NUTS, mcmc.Metropolis} {
		t.Run(sampler.String(), func(t *testing.T) {
			fit := judge.Must(mcmc.Sample(t.Context(), judge.Must(proving.NewLabels(data)), mcmc.Options{Seed: 1, Sampler: sampler}))
			judge.Of(fit, func(d proving.LabelsDraw) (excess float64) {
				for i, y := range data.Y {
					var p [3]float64
					for k := range p {
						p[k] = d.W[k] * math.Exp(dist.Normal{Mu: d.Mu[k], Sigma: d.Sigma}.LogProb(y))
					}
					if excess -= p[1] / (p[0] + p[1] + p[2]); d.Z[i] == 1 {
						excess++
					}
				}
				return excess
			}).Mean(t, "labels of 1 beyond their expectation", 0, 0.1)
			judge.Of(fit, func(d proving.LabelsDraw) float64 {
				ones := 0.0
				for _, z := range d.Z {
					ones += float64(z % 2)
				}
				return d.W[1] - (ones+1)/float64(len(d.Z)+3)
			}).Mean(t, "a weight beyond its expectation", 0, 0.002)
			if err := fit.Check(); err != nil && sampler == mcmc.NUTS {
				t.Error(err)
			}
		})
	}
}
