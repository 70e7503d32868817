package imh

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/internal/accept"
)

// check tests a possible proposal. It needs no second run of the model: if every
// value returns, so does the set of addresses.
func (p *proposal) check() error {
	m := p.move
	const tolerance = 1e-8
	if logQ := m.LogQ(p.from, p.u); !(math.Abs(logQ-p.ratio.Forward) <= tolerance*max(1, math.Abs(p.ratio.Forward))) {
		return m.fault("", fmt.Sprintf("has a Propose that gives its draw the log density %.10g, and a LogQ that gives it %.10g", p.ratio.Forward, logQ))
	}
	for _, address := range p.jump.Removed {
		if _, set := p.jump.Choices[address]; !p.from.Has(address) || p.to.Has(address) && !set {
			return m.fault(address, fmt.Sprintf("removes %s, which did not exist before it or still exists afterwards", address))
		}
	}
	back := m.Involution(p.to, p.jump.Aux)
	if back.Reject {
		return m.fault("", accept.Refused)
	}
	want, got := flatten(p.from.values, p.u, p.u), p.returned(p.to, &back)
	strayed := accept.Strayed(want, got, p.reverse)
	noReturn := func(prefix string) error {
		name := p.nameOf(strayed)
		return m.fault(name, prefix+accept.NoReturn(name, want[strayed], got[strayed]))
	}
	if strayed >= 0 && strayed < len(p.from.values) && p.from.discrete[strayed] {
		return noReturn("")
	}
	if address := cmp.Or(disputed(p.from, p.to, &p.jump, &back), disputed(p.to, p.from, &back, &p.jump)); address != "" {
		return m.fault(address, accept.Disagreement(address))
	}
	d := p.differentiate()
	switch {
	case !d.square:
		return m.fault("", accept.NotSquare(d.inputs, d.outputs))
	case strayed >= 0 && d.singular():
		return noReturn(accept.Singular)
	case strayed >= 0:
		return noReturn("")
	case len(back.Aux.Ints) != len(p.u.Ints) || len(back.Aux.Reals) != len(p.u.Reals):
		return m.fault("", fmt.Sprintf("does not undo itself: its auxiliary values were %v, and after applying it twice they are %v", p.u, back.Aux))
	}
	if actual, wrong := d.contradicts(p.jump.LogJacobian); wrong {
		return m.fault("", fmt.Sprintf("claims the log Jacobian %.6g, but finite differences of %v in %v give %.6g", p.jump.LogJacobian, d.outputs, d.inputs, actual))
	}
	return nil
}

// flatten puts after values as many auxiliary ones as like has, with NaN for any that u lacks.
func flatten(values []float64, u, like Aux) []float64 {
	flat := append(slices.Clone(values), slices.Repeat([]float64{math.NaN()}, len(like.Ints)+len(like.Reals))...)
	for i, n := range u.Ints[:min(len(u.Ints), len(like.Ints))] {
		flat[len(values)+i] = float64(n)
	}
	copy(flat[len(values)+len(like.Ints):], u.Reals)
	return flat
}

// nameOf names a position in the flattened old values.
func (p *proposal) nameOf(i int) string {
	switch aux := i - len(p.from.values); {
	case aux < 0:
		return p.from.addresses[i]
	case aux < len(p.u.Ints):
		return At("u.Ints", aux)
	default:
		return At("u.Reals", aux-len(p.u.Ints))
	}
}

// returned gives the old addresses' values after a jump back. What would be drawn afresh counts as returned.
func (p *proposal) returned(to *Trace, back *Jump) []float64 {
	values := flatten(p.from.values, back.Aux, p.u)
	for i, address := range p.from.addresses {
		if value, set := back.Choices[address]; set && !math.IsNaN(values[i]) {
			values[i] = value
		} else if to.Has(address) && !math.IsNaN(values[i]) {
			values[i] = to.Real(address)
		}
	}
	return values
}

// reverse is an accept.Reversal.
func (p *proposal) reverse(shake func(float64) float64) []float64 {
	to, u := p.to.with(slices.Clone(p.to.values)), Aux{p.jump.Aux.Ints, slices.Clone(p.jump.Aux.Reals)}
	for i, value := range to.values {
		if !to.discrete[i] {
			to.values[i] = shake(value)
		}
	}
	for i, value := range u.Reals {
		u.Reals[i] = shake(value)
	}
	if back := p.move.Involution(to, u); !back.Reject {
		return p.returned(to, &back)
	}
	return nil
}

// disputed returns an address that a jump ends, and either removes though the jump back does
// not set it, or drops though the jump back does. It is empty if there is none.
func disputed(from, to *Trace, out, back *Jump) string {
	for address := range from.All() {
		if _, set := back.Choices[address]; !to.Has(address) && set != slices.Contains(out.Removed, address) {
			return address
		}
	}
	return ""
}
