package imh

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/internal/accept"
)

// FDLogJacobian returns log |det| of the Jacobian of f at v, by central differences
// of half-width eps; 0 means 1e-6. It is -Inf if the Jacobian is singular, and NaN if
// f gives more or fewer numbers than it takes.
func FDLogJacobian(f func(v []float64) []float64, v []float64, eps float64) float64 {
	free := func(n int) []int { return slices.Repeat([]int{accept.Free}, n) }
	logDet, _ := differenceLogDet(f, v, func(float64) float64 { return cmp.Or(eps, 1e-6) }, free(len(v)), free(len(v)))
	return logDet
}

// differenceLogDet is given the simplex of each of f's results and arguments.
func differenceLogDet(f func([]float64) []float64, v []float64, step func(float64) float64, rows, columns []int) (logDet float64, square bool) {
	var jacobian accept.Jacobian
	for _, simplex := range rows {
		jacobian.AddRow(simplex)
	}
	for i, simplex := range columns {
		jacobian.AddColumn(simplex)
		high, low := slices.Clone(v), slices.Clone(v)
		high[i], low[i] = v[i]+step(v[i]), v[i]-step(v[i])
		width := high[i] - low[i]
		above := slices.Clone(f(high))
		below := f(low)
		for row := range rows {
			slope := math.NaN()
			if len(above) == len(rows) && len(below) == len(rows) {
				slope = (above[row] - below[row]) / width
			}
			jacobian.Add(row, i, slope)
		}
	}
	return jacobian.LogDet()
}

// A derivative is a proposal's log Jacobian by differences of several widths.
type derivative struct {
	inputs, outputs []string
	square          bool
	estimates       []float64
}

// differentiate stops at the first estimate that bears the claim out.
func (p *proposal) differentiate() derivative {
	var d derivative
	var places, rows, columns []int
	var v []float64
	simplex := func(i int) int {
		if p.simplex == nil {
			return accept.Free
		}
		return p.simplex(i)
	}
	for i, address := range p.from.addresses {
		_, set := p.jump.Choices[address]
		if !p.from.discrete[i] && p.from.Has(address) && (set && p.to.Has(address) || slices.Contains(p.jump.Removed, address)) {
			d.inputs, places, columns, v = append(d.inputs, address), append(places, i), append(columns, simplex(i)), append(v, p.from.values[i])
		}
	}
	for i, address := range p.to.addresses {
		if _, set := p.jump.Choices[address]; set && !p.to.discrete[i] && p.to.Has(address) {
			d.outputs, rows = append(d.outputs, address), append(rows, simplex(i))
		}
	}
	f := p.realMap(places, d.outputs)
	for i, value := range p.u.Reals {
		d.inputs, columns, v = append(d.inputs, At("u.Reals", i)), append(columns, accept.Free), append(v, value)
	}
	for i := range p.jump.Aux.Reals {
		d.outputs, rows = append(d.outputs, At("Aux.Reals", i)), append(rows, accept.Free)
	}
	for _, eps := range [...]float64{1e-6, 1e-4, 1e-8} {
		var estimate float64
		estimate, d.square = differenceLogDet(f, v, func(x float64) float64 { return eps * cmp.Or(math.Abs(x), 1) }, rows, columns)
		if d.estimates = append(d.estimates, estimate); !d.square || agree(estimate, p.jump.LogJacobian, claimTolerance) {
			break
		}
	}
	return d
}

// realMap is the involution as a map of the old values at places, and u's reals, to the
// new values at addresses and the new reals. It gives nil where the jump changes in kind.
func (p *proposal) realMap(places []int, addresses []string) func([]float64) []float64 {
	return func(v []float64) []float64 {
		from := p.from.with(slices.Clone(p.from.values))
		for k, place := range places {
			from.values[place] = v[k]
		}
		j := p.move.Involution(from, Aux{p.u.Ints, v[len(places):]})
		if j.Reject || len(j.Choices) != len(p.jump.Choices) || !slices.Equal(j.Aux.Ints, p.jump.Aux.Ints) {
			return nil
		}
		var values []float64
		for _, address := range addresses {
			value, set := j.Choices[address]
			if !set {
				return nil
			}
			values = append(values, value)
		}
		return append(values, j.Aux.Reals...)
	}
}

const claimTolerance = 1e-4

func agree(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }

func (d derivative) singular() bool { return slices.Contains(d.estimates, math.Inf(-1)) }

// contradicts reports whether no estimate bears a claim out, and two agree with each
// other closely enough that neither rounding nor curvature is to blame.
func (d derivative) contradicts(claim float64) (actual float64, wrong bool) {
	if agree(d.estimates[len(d.estimates)-1], claim, claimTolerance) {
		return claim, false
	}
	actual = d.estimates[0]
	return actual, slices.ContainsFunc(d.estimates[1:], func(other float64) bool { return agree(actual, other, claimTolerance/100) })
}
