package mcmc

import (
	"errors"
	"fmt"
	"math"

	"github.com/mcgen-dev/mcgen/runtime/internal/tape"
)

// A Keeper saves the state of one chain, so that a later call of Sample can go on
// from there, with exactly the draws of an unbroken run. That call needs the same
// model, data and options, but may ask for more draws. The methods are called on
// the chain's goroutine, and an error ends the whole fit.
type Keeper interface {
	// State returns a state that Save was given, or nil to start afresh.
	State() []byte
	// Replay gives the sink the draws that were made before that state, all of them
	// and in order. They reach the fit and Options.Stream as new ones would.
	Replay(Sink) error
	// Due is asked after each draw and each iteration of warm-up, once the chain has chosen its start.
	Due() bool
	// Save is called whenever Due says so, and after the last draw.
	// It may keep the state, and can return ErrPaused.
	Save(state []byte, chain *Chain) error
}

// ErrPaused is what a Keeper's Save returns to end its own chain. It is no error of the fit.
var ErrPaused = errors.New("the chain is paused")

// stateVersion rises when the layout of a state changes. Earlier layouts must still be played.
const stateVersion = 1

// keeping is a chain's side of its Keeper.
type keeping struct {
	keeper Keeper // nil if there is none
	sync   func(*tape.Tape)
	made   int // the draws before the state that was restored
}

// restore finds the chain's keeper, and reports whether that had a state. logDensity
// gives the density at the restored state: as it was saved, and evaluated afresh.
func (r *runner) restore(sync func(*tape.Tape), logDensity func() (saved, now float64)) (restored bool, err error) {
	if r.options.Keeper == nil {
		return false, nil
	}
	r.keeper, r.sync = r.options.Keeper(r.id), sync
	state := r.keeper.State()
	if state == nil {
		return false, nil
	}
	t, version := tape.Play(state), 0
	if tape.Counts(t, &version); version > stateVersion {
		return false, fmt.Errorf("the saved state of chain %d has format %d, which needs a newer mcgen", r.id+1, version)
	}
	r.syncCommon(t, &r.made)
	if err := t.End(); err != nil {
		return false, fmt.Errorf("cannot use the saved state of chain %d: %w", r.id+1, err)
	}
	if r.made > r.options.Draws {
		return false, fmt.Errorf("chain %d has made %d draws already, more than the %d asked for", r.id+1, r.made, r.options.Draws)
	}
	// Another processor rounds differently, but no more than this.
	const tolerance = 1e-8
	if saved, now := logDensity(); r.ctx.Err() == nil && saved != now && !(math.Abs(now-saved) <= tolerance*max(100, math.Abs(saved))) {
		return false, fmt.Errorf("the model has changed: where chain %d stopped, the log density was %.10g, and is now %.10g", r.id+1, saved, now)
	}
	warmedUp := r.record.Warmup
	if r.warmup != nil {
		warmedUp = r.warmup.Iterations()
	}
	r.meter().skip(warmedUp, r.made)
	return true, r.ctx.Err()
}

func (r *runner) syncCommon(t *tape.Tape, made *int) {
	tape.Counts(t, made, &r.record.Warmup)
	stream, _ := r.stream.MarshalBinary() // which never fails
	if t.Bytes(&stream); t.Playing() {
		t.Require(r.stream.UnmarshalBinary(stream) == nil)
	}
	r.sync(t)
}

// checkpoint saves the state if that is due. It is called between iterations.
func (r *runner) checkpoint() error {
	if r.keeper == nil || r.record.Made < r.options.Draws && !r.keeper.Due() {
		return nil
	}
	t := new(tape.Tape)
	tape.Counts(t, new(stateVersion))
	r.syncCommon(t, &r.record.Made)
	return r.keeper.Save(t.Recorded(), r.record)
}

// replay records the draws from before the state that was restored.
func (r *runner) replay(recorder *recorder) error {
	if r.made == 0 {
		return nil
	}
	err := r.keeper.Replay(func(row []float64, stats Stats) error {
		if len(row) != recorder.rowLen {
			return fmt.Errorf("the saved draws of chain %d have %d numbers each, and the model's have %d", r.id+1, len(row), recorder.rowLen)
		}
		return errors.Join(recorder.addKept(row, stats), r.ctx.Err())
	})
	if err == nil && r.record.Made != r.made {
		err = fmt.Errorf("chain %d has %d saved draws, but its saved state follows %d", r.id+1, r.record.Made, r.made)
	}
	return err
}
