// Package adapt is warm-up: it learns a chain's step size, metric and centring.
package adapt

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A Shape is a family of metrics.
type Shape int

// The shapes that warm-up can learn.
const (
	Auto     Shape = iota // as many directions as pay for their cost
	Diagonal              // a scale for each coordinate
	LowRank               // and the directions that those scales fit worst
	Dense                 // a full matrix
)

// MaxAutomaticLength is the most iterations that a warm-up of automatic length takes.
const MaxAutomaticLength = 1000

// Config says what a warm-up is to do.
type Config struct {
	// Length is the number of iterations, or 0 to stop once the tuning has settled.
	// If it is negative, the warm-up only searches for a step size.
	Length int
	Shape  Shape
	// TargetAccept is the mean acceptance statistic that the step size aims at.
	// Warm-up raises it where steps go wrong.
	TargetAccept float64
	// GradientCost is a rough count of the arithmetic operations in a gradient.
	GradientCost float64
	// Orbits says that the kernel reads Pace.Orbit.
	Orbits bool
	// NoGradient learns from positions alone.
	NoGradient bool
	// Earlier, if not nil, is the tuning that the system already has. It is trusted:
	// a short warm-up adjusts only its step size, and gives up turns that no longer fit.
	Earlier *Tuning
	// Tunable lists the parts of the position whose centring is to be chosen.
	Tunable []target.Span
	// Scratch may be nil.
	Scratch *Scratch
}

// A Tuning is what one chain learned. It is plain data, and is never modified.
type Tuning struct {
	StepSize     float64
	TargetAccept float64 // what the step size aimed at in the end
	Metric       dynamics.Metric
	Orbit        dynamics.Orbit
	Centring     *target.Centring // nil for the evaluator's own coordinates
}

// Pace is how to make a transition under the tuning.
func (t Tuning) Pace() dynamics.Pace { return dynamics.Pace{StepSize: t.StepSize, Orbit: t.Orbit} }

// Validate says why the tuning cannot serve in dim dimensions, if it cannot.
func (t Tuning) Validate(dim int) error {
	if !(t.StepSize > 0 && finite(t.StepSize)) {
		return fmt.Errorf("the step size is %v, but must be positive and finite", t.StepSize)
	}
	if !(t.TargetAccept >= 0 && t.TargetAccept < 1) {
		return fmt.Errorf("the target acceptance is %v, but must lie between 0 and 1", t.TargetAccept)
	}
	if !t.Orbit.Valid() {
		return fmt.Errorf("the turn is %v, but must lie between 0 and 2π, under a whitened metric", t.Orbit.Turn)
	}
	if c := t.Centring; c != nil {
		for _, weights := range [][]float64{c.A, c.B, c.LogScale} {
			if len(weights) != dim || !allFinite(weights) {
				return errors.New("the centring must have finite weights for every dimension")
			}
		}
	}
	return t.Metric.Validate(dim)
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func allFinite(xs []float64) bool {
	return !slices.ContainsFunc(xs, func(x float64) bool { return !finite(x) })
}
