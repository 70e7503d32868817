// Package tape is the binary form of a sampler's state.
//
// A Tape either records values or plays them back, through the same calls. So a
// type has one method that lists its state, and saving and restoring cannot disagree.
// Floats are stored as their bits, little-endian, and integers as varints.
package tape

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// ErrDamaged means that a recording is not one that the same calls could have made.
var ErrDamaged = errors.New("it is damaged, or of another model")

// A Tape records or plays. The zero value records. After a fault a playing
// tape gives zeros, so only End needs checking.
type Tape struct {
	data             []byte // all that is recorded, or what is left to play
	playing, damaged bool
}

// Play returns a tape that overwrites the values it is given with those of a recording.
func Play(recording []byte) *Tape { return &Tape{data: recording, playing: true} }

// Playing reports whether values are being overwritten, and all so far were sound.
func (t *Tape) Playing() bool { return t.playing && !t.damaged }

// Recording reports whether values are being recorded.
func (t *Tape) Recording() bool { return !t.playing }

// Recorded returns what has been recorded.
func (t *Tape) Recorded() []byte { return t.data }

// Rest returns what is left to play, which is nothing after a fault.
func (t *Tape) Rest() []byte { return t.data }

// End returns ErrDamaged unless the whole recording was played without a fault.
func (t *Tape) End() error {
	if t.damaged || len(t.data) > 0 {
		return ErrDamaged
	}
	return nil
}

// Require makes it a fault if values that were played do not meet a condition.
func (t *Tape) Require(condition bool) {
	if t.playing && !condition {
		t.data, t.damaged = nil, true
	}
}

// take returns the next n items of a size, or nil.
func (t *Tape) take(n, size int) (taken []byte) {
	if t.Require(n <= len(t.data)/size); !t.damaged {
		taken, t.data = t.data[:n*size], t.data[n*size:]
	}
	return taken
}

// Counts are integers that are never negative.
func Counts[T int | int64 | uint32](t *Tape, counts ...*T) {
	for _, count := range counts {
		if !t.playing {
			t.data = binary.AppendUvarint(t.data, uint64(*count))
			continue
		}
		value, length := binary.Uvarint(t.data)
		const headroom = 1 << 62 // so that counting on cannot overflow
		t.Require(length > 0 && value < headroom && T(value) >= 0 && uint64(T(value)) == value)
		if *count = 0; !t.damaged {
			*count, t.data = T(value), t.data[length:]
		}
	}
}

// Index is a count below a limit.
func (t *Tape) Index(index *int, limit int) {
	Counts(t, index)
	if t.Require(*index < limit); t.damaged {
		*index = 0
	}
}

// Bools take a byte each.
func (t *Tape) Bools(flags ...*bool) {
	for _, flag := range flags {
		bit := 0
		if *flag {
			bit = 1
		}
		t.Index(&bit, 2)
		*flag = bit == 1
	}
}

// If records a condition and returns it, or returns the one that was recorded.
func (t *Tape) If(condition bool) bool {
	t.Bools(&condition)
	return condition
}

// Floats keep every bit.
func (t *Tape) Floats(xs ...*float64) {
	for _, x := range xs {
		one := [...]float64{*x}
		t.Array(one[:])
		*x = one[0]
	}
}

// Array is floats of a number that is known beforehand. They are played in place.
func (t *Tape) Array(xs []float64) {
	if !t.playing {
		t.data = slices.Grow(t.data, 8*len(xs))
		for _, x := range xs {
			t.data = binary.LittleEndian.AppendUint64(t.data, math.Float64bits(x))
		}
		return
	}
	clear(xs)
	for i, taken := 0, t.take(len(xs), 8); len(taken) > 0; i, taken = i+1, taken[8:] {
		xs[i] = math.Float64frombits(binary.LittleEndian.Uint64(taken))
	}
}

// Slice is n floats, which are played into new memory.
func (t *Tape) Slice(xs *[]float64, n int) {
	if t.playing {
		*xs = nil
		if t.Require(n <= len(t.data)/8); !t.damaged && n > 0 {
			*xs = make([]float64, n)
		}
	}
	t.Array(*xs)
}

// Bytes are played without a copy.
func (t *Tape) Bytes(b *[]byte) {
	length := len(*b)
	if Counts(t, &length); t.playing {
		*b = t.take(length, 1)
	} else {
		t.data = append(t.data, *b...)
	}
}

// Strings may hold any bytes.
func (t *Tape) Strings(texts ...*string) {
	for _, text := range texts {
		b := []byte(*text)
		if t.Bytes(&b); t.playing {
			*text = string(b)
		}
	}
}

// List is any number of items, which are played into new memory. Each must take at least a byte.
func List[T any](t *Tape, list *[]T, each func(item *T)) {
	length := len(*list)
	if Counts(t, &length); t.playing {
		*list = nil
	}
	for i := 0; i < length && !t.damaged; i++ {
		if t.playing {
			*list = append(*list, *new(T))
		}
		each(&(*list)[i])
	}
}
