package sites

import (
	"errors"
	"slices"
)

// Saved is what a state and its steps carry from one step to the next, apart from their
// tallies and the random stream. All else that they keep is a function of it alone, to the last bit.
type Saved struct {
	Version int64
	Values  []float64 // the parameters' part of a row, with whatever absent elements hold
	Changed []bool    // by parameter: since ResetChanges
	Moves   []SavedMove
	Sweeps  [][]StepSize // in the order made: the common size, and then each element's if it has one
}

// A SavedMove is a move's tuned step, and how far its checks have got.
type SavedMove struct {
	Scale             StepSize
	Checks, Unchecked int
}

// Save returns a copy of what the state carries. It must be called between steps.
func (s *State) Save() Saved {
	saved := Saved{Version: s.Version, Values: slices.Clone(s.x)}
	for _, site := range s.sites {
		saved.Changed = append(saved.Changed, site.changed)
	}
	for _, m := range s.moves {
		saved.Moves = append(saved.Moves, SavedMove{m.scale, m.checks, m.unchecked})
	}
	for _, w := range s.sweeps {
		saved.Sweeps = append(saved.Sweeps, append([]StepSize{w.common}, w.own...))
	}
	return saved
}

// Restore takes the place of Start, for a state of the same model that has been given the same steps in the same order.
func (s *State) Restore(saved Saved) error {
	fits := len(saved.Values) == len(s.x) && len(saved.Changed) == len(s.sites) && len(saved.Moves) == len(s.moves) &&
		slices.EqualFunc(saved.Sweeps, s.sweeps, func(sizes []StepSize, w *Sweep) bool { return len(sizes) == 1 || len(sizes) == 1+w.site.size })
	if !fits {
		return errors.New("the saved state is of other parameters, moves or sweeps")
	}
	copy(s.x, saved.Values)
	s.evaluator.Resize()
	for i, site := range s.sites {
		s.measure(site)
		site.changed = saved.Changed[i]
	}
	for i, m := range s.moves {
		m.scale, m.checks, m.unchecked = saved.Moves[i].Scale, saved.Moves[i].Checks, saved.Moves[i].Unchecked
	}
	for i, w := range s.sweeps {
		w.common, w.own = saved.Sweeps[i][0], slices.Clone(saved.Sweeps[i][1:])
	}
	s.forget()
	s.Version = saved.Version
	return nil
}
