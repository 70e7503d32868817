package driver

import (
	"context"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/jump"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/schedule"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// Twins are two chains from one seed, of which only the first takes shortcuts.
type Twins struct {
	Rows [2][]float64 // end to end
	// Whole and Partial count, by move, the finite ratios from shortcuts that leave no terms out, and that leave some.
	Whole, Partial map[string]int
}

// An editedModel has its description changed.
type editedModel struct {
	rowModel
	edit func(*jump.Move)
}

type editedEvaluator struct {
	jump.Evaluator
	edit func(*jump.Move)
}

func (m editedModel) Evaluator() target.Evaluator {
	return editedEvaluator{m.Model.Evaluator().(jump.Evaluator), m.edit}
}

func (e editedEvaluator) Describe() *jump.Model {
	model := e.Evaluator.Describe()
	for i := range model.Moves {
		e.edit(&model.Moves[i])
	}
	return model
}

func twins(model target.Model, draws int) (Twins, error) {
	t := Twins{Whole: map[string]int{}, Partial: map[string]int{}}
	counting := func(move *jump.Move) {
		for i, s := range move.Shortcuts {
			counts := map[bool]map[string]int{true: t.Whole, false: t.Partial}[len(s.Rest) == 0]
			move.Shortcuts[i].Block.Apply = func(f *jump.Frame) {
				if s.Block.Apply(f); math.Abs(f.Out[0]) < math.Inf(1) {
					counts[move.Name]++
				}
			}
		}
	}
	for i, edit := range []func(*jump.Move){counting, func(move *jump.Move) { move.Shortcuts = nil }} {
		options := mcmc.Options{Seed: 1, Chains: 1, Warmup: 200, Draws: draws, Schedule: schedule.Sequence(schedule.Moves(), schedule.Sites())}
		fit, err := mcmc.Sample(context.Background(), editedModel{rowModel{model}, edit}, options)
		if err != nil {
			return t, err
		}
		t.Rows[i] = slices.Concat(slices.Collect(fit.Draws())...)
	}
	return t, nil
}
