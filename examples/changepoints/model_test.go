package changepoints_test

import (
	"fmt"
	"math"
	"sort"
	"testing"

	"github.com/mcgen-dev/mcgen/examples/changepoints"
	"github.com/mcgen-dev/mcgen/examples/internal/judge"
)

type draw = changepoints.ChangePointsDraw

type oracle struct {
	data     changepoints.ChangePointsData
	Expected struct {
		PK       []float64 `json:"p_k"`
		RateAt   []float64 `json:"rate_at"`
		RateMean []float64 `json:"rate_mean"`
	}
}

// coal is the dates of mining disasters, which were recorded throughout.
func coal(t testing.TB) (o oracle) {
	var file struct {
		Data struct {
			T           []float64
			L           float64
			KRate       float64 `json:"k_rate"`
			KMax        int     `json:"k_max"`
			HeightShape float64 `json:"height_shape"`
			HeightRate  float64 `json:"height_rate"`
		}
	}
	judge.Oracle(t, "coal", &o, &file)
	d := file.Data
	o.data = changepoints.ChangePointsData{T: d.T, L: d.L, Until: d.L, KRate: d.KRate, KMax: d.KMax, HeightShape: d.HeightShape, HeightRate: d.HeightRate}
	return o
}

func size(d draw) float64 { return float64(d.K) }

func TestCoal(t *testing.T) {
	o := coal(t)
	fit := judge.Fit(t, judge.Must(changepoints.NewChangePoints(o.data)), "default", 15000) // the last rate mixes slowly, and a short run understates its error
	judge.Of(fit, size).Probabilities(t, "k", o.Expected.PK, nil)
	for i, day := range o.Expected.RateAt {
		want := o.Expected.RateMean[i]
		judge.Of(fit, func(d draw) float64 { return d.H[sort.SearchFloat64s(d.S, day)] }).Mean(t, fmt.Sprintf("rate on day %v", day), want, want/50)
	}
	if err := fit.Check(); err != nil {
		t.Error(err)
	}
}

func TestMoveReturnsThePrior(t *testing.T) {
	data := changepoints.ChangePointsData{T: []float64{}, L: 10, KRate: 2, KMax: 5, HeightShape: 2, HeightRate: 4}
	fit := judge.Fit(t, judge.Must(changepoints.NewChangePoints(data)), "9*birth_death, nuts", 2500)
	judge.Of(fit, size).Probabilities(t, "k", judge.TruncatedPoisson(2, 0, 5), nil)
	judge.Of(fit, func(d draw) float64 { return d.H[d.K/2] }).Mean(t, "a middle height", 0.5, 0.01)
	judge.Of(fit, func(d draw) float64 {
		if d.K != 2 {
			return math.NaN()
		}
		return d.S[0]
	}).Mean(t, "the second of five uniform times", 10*2.0/6, 0.1)
}
