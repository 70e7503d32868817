package driver

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A Simulation holds what a target.Simulator made of one row.
type Simulation struct {
	// Derived is the row with its deterministics computed afresh.
	Derived []float64
	// Copied is what DrawParams gives when there is nothing to draw.
	Copied []float64
	// Likelihoods adds up each observation's pointwise values, by name.
	Likelihoods map[string]float64
	// Undrawn lists the parameters and observations that claim to draw, and gave NaN.
	Undrawn []string
}

func simulate(model target.Described, row []float64) Simulation {
	e, info, r := model.Evaluator().(target.Simulator), model.Info(), rand.New(rand.NewPCG(1, 2))
	s := Simulation{Derived: slices.Clone(row), Copied: dirty(len(row)), Likelihoods: map[string]float64{}}
	paramsEnd, outLen := 0, 0
	for _, v := range info.Variables {
		if !v.Deterministic {
			paramsEnd = v.Row.End
		}
	}
	for _, o := range info.Observations {
		outLen = max(outLen, o.Predicted.Row.End)
	}
	copy(s.Derived[paramsEnd:], dirty(len(row)))
	e.Derive(s.Derived)
	e.DrawParams(r, row, s.Copied)
	s.Copied = s.Copied[:paramsEnd]

	pointwise, observed := dirty(outLen), dirty(outLen)
	e.Pointwise(row, pointwise)
	e.DrawObserved(r, row, observed)
	for _, o := range info.Observations {
		s.Likelihoods[o.Name] = 0
		for _, value := range slices.DeleteFunc(o.Pointwise.Row.Of(pointwise), math.IsNaN) {
			s.Likelihoods[o.Name] += value
		}
		if o.CanDraw && slices.ContainsFunc(o.Predicted.Row.Of(observed), math.IsNaN) {
			s.Undrawn = append(s.Undrawn, o.Name)
		}
	}
	for _, v := range info.Variables {
		if v.CanDraw && !v.Vanishes {
			lacking, drawn := slices.Clone(row), dirty(len(row))
			copy(v.Row.Of(lacking), drawn)
			if e.DrawParams(r, lacking, drawn); slices.ContainsFunc(v.Row.Of(drawn), math.IsNaN) {
				s.Undrawn = append(s.Undrawn, v.Name)
			}
		}
	}
	return s
}
