package main

import (
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

// A verdict is the answer to a request.
type verdict struct {
	Variants []variant `json:"variants"`
	// Warning says why the figures should not be trusted, if the fit fails its checks.
	Warning string `json:"warning,omitempty"`
}

type variant struct {
	Name       string     `json:"name"`
	Rate       float64    `json:"rate"`        // the posterior mean
	Interval   [2]float64 `json:"interval_90"` // and its 5% and 95% points
	ChanceBest float64    `json:"chance_best"`
}

func verdictOf(model *ExperimentModel, fit *mcmc.Fit[ExperimentDraw]) (v verdict) {
	names, draws := model.Labels("variants"), 0
	wins := make([]int, len(names))
	for draw := range fit.Draws() {
		wins[slices.Index(draw.Rate, slices.Max(draw.Rate))]++
		draws++
	}
	for i, name := range names {
		rate := fit.Summary()[i] // the rates are declared first
		v.Variants = append(v.Variants, variant{name, rate.Mean, [2]float64{rate.Q05, rate.Q95}, float64(wins[i]) / float64(draws)})
	}
	if err := fit.Check(); err != nil {
		v.Warning = err.Error()
	}
	return v
}
