package mc

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

const indexRemedy = "declare it with Index, Index1, Factor or IntData"

// At reads x at position i: along the dim that i points into, if i is an index,
// a factor or a twin's Pos, and otherwise along x's only dim.
func (x Expr) At(i any) Expr {
	return with(x, i).do(func(m *Model, operands []Expr) Expr {
		i := operands[1]
		i.needInteger("the index into "+x.String(), indexRemedy)
		return x.Pick(Dim{m, x.dimFor(i)}, i)
	})
}

func (x Expr) dimFor(i Expr) *ir.Dim {
	own := x.ownDims()
	if i.into != nil {
		if own.Has(i.into) {
			return i.into
		}
		if twins := slices.DeleteFunc(slices.Clone(own), func(d *ir.Dim) bool { return d.Root() != i.into.Root() }); len(twins) == 1 {
			return twins[0]
		}
		if !i.counter {
			fail("%s points into %s, but %s", i, i.into.Name, x.shape()).see(x.declared(), "%q is declared here", x.String()).
				try("declare it over %s, or use an index into one of its dims", i.into.Name)
		}
	}
	if len(own) != 1 {
		fail("At needs one dim to pick along, but %s", x.shape()).see(x.declared(), "%q is declared here", x.String()).
			try("name the dim with Pick(dim, i); a single number needs no index")
	}
	return own[0]
}

// Pick reads x at position i along d. A dim that i shares with x is aligned,
// not crossed. A position out of range is refused if it is data, and makes the
// density zero if it depends on parameters.
func (x Expr) Pick(d Dim, i any) Expr {
	return x.pick(d, i, func(m *Model, i Expr) Expr {
		need := requirement{holds: d.holds(i), value: i, bounds: []Expr{d.Size().Sub(1)},
			want: fmt.Sprintf("a position of %s along %s must be from 0 to {}", x, d)}
		if need.holds.static() {
			m.require(need)
			return x.gather(d, i)
		}
		picked := x.PickOr(d, i, num(math.NaN())).asInteger(x.integer)
		if picked.node.Named(fmt.Sprintf("%s[%s]", x, i)); len(i.in(m).Open) == 0 {
			m.inRange[picked.node] = need
		}
		return picked
	})
}

// PickOr is Pick, but gives fill where i is out of range.
func (x Expr) PickOr(d Dim, i, fill any) Expr {
	return with(x, fill).do(func(_ *Model, operands []Expr) Expr {
		fill := operands[1]
		return x.pick(d, i, func(_ *Model, i Expr) Expr {
			// One more position holds the fill, so that every read is in range.
			padded := d.derive("padded", d.Size().Add(1))
			if x.dims.With(i.dims...).Has(padded.dim) {
				padded = Dim{d.model, padded.dim.FreshTwin()}
			}
			table, at := x.scatter(padded, d.Pos(), d.dim), Where(d.holds(i), i, d.Size())
			if len(fill.dims) > 0 {
				return Where(d.holds(i), table.gather(padded, at), fill)
			}
			if !fill.is(0) {
				table = Where(Lt(padded.Pos(), d.Size()), table, fill)
			}
			return table.gather(padded, at).asInteger(x.integer && fill.integer)
		})
	})
}

// pick gathers at once if i is certain to be in range, and otherwise calls unsure.
func (x Expr) pick(d Dim, i any, unsure func(m *Model, i Expr) Expr) Expr {
	return with(x, i).over(d).do(func(m *Model, operands []Expr) Expr {
		i := operands[1]
		x.needOwnDims("Pick", d.dim)
		i.needInteger("the index into "+x.String(), indexRemedy)
		if i.into != nil && i.into.Root() == d.dim.Root() {
			return x.gather(d, i)
		}
		return unsure(m, i)
	})
}

// holds is 1 where i is a position of d.
func (d Dim) holds(i Expr) Expr { return And(Ge(i, 0), Lt(i, d.Size())) }

// asIndex gives x's node the integer type, which a scan's state, for one, has lost.
func (x Expr) asIndex(m *Model) *ir.Node {
	if node := x.in(m); node.Type == ir.Int {
		return node
	}
	return Floor(x).in(m)
}

// safeFor is the index x, kept within d's memory even at a state that its prior rules out.
func (x Expr) safeFor(d Dim) Expr {
	if x.into == nil || x.counter || x.static() {
		return x
	}
	safe := Where(And(Ge(x, 0), Lt(x, d.room())), x, 0)
	safe.node.Named(x.node.Name)
	return safe
}

// gather reads x along d at positions that are in range.
func (x Expr) gather(d Dim, i Expr) Expr {
	m := d.model
	result := m.expr(x.in(m).Gather(d.dim, i.safeFor(d).asIndex(m)), x, i)
	result.dims = x.dims.Without(d.dim).With(i.dims...)
	result.integer, result.into = x.integer, x.into
	return result
}

// rename moves x from one dim to a twin of it.
func (x Expr) rename(from, to Dim) Expr { return x.gather(from, to.Pos()) }

// scatter adds x, over some dims, into the positions i of into, which are in range.
func (x Expr) scatter(into Dim, i Expr, over ...*ir.Dim) Expr {
	m := into.model
	result := m.expr(x.in(m).Scatter(into.dim, i.safeFor(into).asIndex(m), over...), x, i)
	result.dims = result.dims.Without(over...).With(into.dim)
	return result.asInteger(x.integer)
}

// SumBy adds the rows of x into the dim that index points into.
func SumBy(x, index any) Expr {
	return with(x, index).do(func(m *Model, operands []Expr) Expr {
		x, index := operands[0], operands[1]
		if index.into == nil {
			fail("%s does not point into a dim", index).see(index.declared(), "%q is declared here", index.String()).
				try("declare it with Index, Index1 or Factor")
		}
		if x.dims.Without(index.dims...).Has(index.into) {
			fail("%s already varies over %s, which %s points into", x, index.into.Name, index).try("pick each row's entry first, with At(%s)", index)
		}
		if len(x.scans.Shared(index.dims...)) > 0 {
			x.needOwnDims("SumBy", index.dims...)
		}
		return x.scatter(Dim{m, index.into}, index, index.dims...)
	})
}

// PerGroup is the value of the data x that all the rows of each group share.
// Binding is refused if they differ, or if a group has no rows.
func PerGroup(x, index any) Expr {
	return with(x, index).do(func(m *Model, operands []Expr) Expr {
		x, index := operands[0], operands[1]
		x.needData("the operand of PerGroup", "declare the parameter over the groups")
		index.needData("the index of PerGroup", "use an Index, Index1 or Factor")
		rows := SumBy(1, index).sound()
		m.require(requirement{holds: Gt(rows, 0), value: rows, subject: "the number of rows in " + index.String(),
			want: fmt.Sprintf("PerGroup needs one to read %s from", x)})
		// The mean of equal numbers can be off by rounding; adding the mean error makes it exact.
		mean := SumBy(x, index).Div(rows)
		shared := mean.Add(SumBy(x.Sub(mean.At(index)), index).Div(rows))
		m.require(requirement{holds: Eq(x, shared.At(index)), value: x, bounds: []Expr{mean.At(index)},
			want: fmt.Sprintf("PerGroup needs one value for all the rows with the same %s, and those average {}", index)})
		shared.integer, shared.into = x.integer, x.into
		return shared
	})
}

// Stack puts its parts side by side along d, one for each position. A slice of
// expressions or numbers counts as its elements.
func Stack(d Dim, parts ...any) Expr {
	return with(splice(parts)...).over(d).do(func(m *Model, parts []Expr) Expr {
		integer := true
		for _, part := range parts {
			if part.dims.Has(d.dim) {
				fail("a part of the Stack over %s has that dim already: %s", d, part.shape()).try("stack over another dim, such as its Twin()")
			}
			integer = integer && part.integer
		}
		if len(parts) == 0 {
			fail("the Stack over %s has no parts", d).try("give one for each position")
		}
		m.require(requirement{holds: Eq(d.Size(), len(parts)), value: d.Size(), subject: "the size of " + d.String(),
			want: fmt.Sprintf("the Stack over it has %d parts", len(parts))})
		return Broadcast(m.expr(ir.StackOn(d.dim, m.nodes(parts)...), parts...), d).asInteger(integer)
	})
}

func splice(parts []any) []any {
	var flat []any
	for _, part := range parts {
		switch list := part.(type) {
		case []Expr:
			flat = appendEach(flat, list)
		case []float64:
			flat = appendEach(flat, list)
		case []int:
			flat = appendEach(flat, list)
		default:
			flat = append(flat, part)
		}
	}
	return flat
}

func appendEach[T any](flat []any, list []T) []any {
	for _, x := range list {
		flat = append(flat, x)
	}
	return flat
}

// Broadcast repeats x along dims.
func Broadcast(x any, dims ...Dim) Expr {
	return with(x).over(dims...).do(func(m *Model, operands []Expr) Expr {
		if m == nil {
			return operands[0]
		}
		return operands[0].spread(m, axesOf(dims)...)
	})
}

// spread returns x as a node of m that has the given dims as well.
func (x Expr) spread(m *Model, dims ...*ir.Dim) Expr {
	if !ir.Dims(dims).Within(x.dims) {
		x.param = nil
	}
	x.model, x.node, x.isNumber, x.dims = m, x.in(m), false, x.dims.With(dims...)
	return x
}
