package imh

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcgen-dev/mcgen/runtime/internal/accept"
	"github.com/mcgen-dev/mcgen/runtime/internal/sites"
)

// A Bound is a Move on one chain of a generated model. Package mcmc makes one for
// each schedule.Go; it is of no use elsewhere.
type Bound struct {
	Tally accept.Tally

	move    Move
	state   *sites.State
	layout  *layout
	axes    map[string]int // by parameter
	unknown string         // an address that the move used, and that no parameter could have

	current *Trace
	version int64
	change  *sites.Change
}

// Bind gives each element of the state the address that At gives it, whatever its labels.
func (m Move) Bind(state *sites.State) *Bound {
	b := &Bound{move: m, state: state, layout: &layout{index: map[string]int{}}, axes: map[string]int{}}
	for _, v := range state.Parameters() {
		b.axes[v.Name] = len(v.Axes)
		position := make([]int, len(v.Axes))
		for element := range v.Row.Len() {
			for k, axis := range slices.Backward(v.Axes) {
				position[k], element = element%axis.Size, element/axis.Size
			}
			b.layout.add(At(v.Name, position...), v.Integer)
		}
	}
	b.layout.missed = b.miss
	return b
}

// miss tells a mistake from a position that is only out of range.
func (b *Bound) miss(address string) {
	name, position, indexed := strings.Cut(address, "[")
	if axes, known := b.axes[name]; !known || !indexed || axes != 1+strings.Count(position, ",") {
		b.unknown = cmp.Or(b.unknown, address)
	}
}

// Step proposes the move once.
func (b *Bound) Step() error {
	s := b.state
	if b.current == nil || b.version != s.Version {
		b.current, b.version = &Trace{layout: b.layout, values: s.Snapshot(), logDensity: s.LogDensity()}, s.Version
	}
	b.change = nil
	p := proposal{move: &b.move, from: b.current, simplex: s.SimplexAt}
	accepted, err := p.decide(s.Rand, s.Checking && !b.move.Trusted, b.outcome)
	if b.change != nil {
		b.change.Finish(accepted)
	}
	b.Tally.Count(accepted)
	if b.unknown != "" {
		return b.move.fault(b.unknown, fmt.Sprintf("uses the address %q, which is no parameter or element of one; for an element use imh.At", b.unknown))
	}
	return err
}

func (b *Bound) outcome(j *Jump) (_ *Trace, ratio accept.Ratio, err error) {
	values, removed := make([]sites.Assignment, 0, len(j.Choices)), make(map[int]bool, len(j.Removed))
	for address, value := range j.Choices {
		place, ok := b.layout.index[address]
		if !ok {
			b.miss(address)
			return nil, ratio, nil
		}
		if b.layout.discrete[place] && value != math.Trunc(value) {
			return nil, ratio, b.move.fault(address, fmt.Sprintf("sets the integer %s to %v", address, value))
		}
		values = append(values, sites.Assignment{Place: place, Value: value})
	}
	// In a fixed order, since the order of the terms' sum affects its rounding.
	slices.SortFunc(values, func(a, b sites.Assignment) int { return a.Place - b.Place })
	for _, address := range j.Removed {
		if b.current.Has(address) {
			removed[b.layout.index[address]] = true
		}
	}
	if b.change, ratio, err = b.state.Propose(values, removed); err != nil {
		return nil, ratio, b.move.fault("", err.Error())
	}
	if b.change == nil {
		return nil, ratio, nil
	}
	return &Trace{layout: b.layout, values: b.state.Snapshot(), logDensity: b.current.logDensity + ratio.Density}, ratio, nil
}
