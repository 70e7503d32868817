package emit

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcgen-dev/mcgen/gen/lower"
	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/ir"
)

// size is the size of d, or its largest, as an int.
func (m *model) size(d *ir.Dim) expr {
	if size, fixed := d.FixedRoom(); fixed {
		return literal(float64(size))
	}
	if length := m.lengths[d.Root()]; length != nil {
		return atom(length)
	}
	return atom(m.self().Dot(m.sizes[d.Root()]))
}

// extent is how far a loop along d runs: to its current size or, while binding, its largest.
func (f *function) extent(d *ir.Dim) expr {
	if f.routine == nil || !d.Resizes() {
		return f.size(d)
	}
	resizing := slices.DeleteFunc(slices.Clone(f.Graph.Dims), func(d *ir.Dim) bool { return d.Live == nil })
	return atom(jen.Int().Call(jen.Id("e").Dot("live").Index(jen.Lit(slices.Index(resizing, d.Root())))))
}

// count is the number of positions over axes.
func (m *model) count(axes []*ir.Dim) expr {
	count := literal(1)
	for _, d := range axes {
		count = count.times(m.size(d))
	}
	return count
}

func blockSize() expr { return atom(jen.Qual(vecPath, "Block")) }

// stride is the distance in a between neighbours along its k-th axis. The -1st gives a's length.
func (m *model) stride(a *lower.Array, k int) expr {
	stride := m.count(a.Axes[k+1:])
	if a.InBlock != nil {
		return stride.times(blockSize())
	}
	return stride
}

// start is where the current position lies in a's slice, counting only its first few axes.
func (s scope) start(a *lower.Array, axes int) expr {
	offset := literal(0)
	for _, before := range a.Before {
		offset = offset.plus(s.count(before.Axes))
	}
	for k, d := range a.Axes[:axes] {
		offset = offset.plus(s.position(d).times(s.stride(a, k)))
	}
	return offset
}

// element is a's number at the current position.
func (s scope) element(a *lower.Array) *jen.Statement {
	switch {
	case a.Place == lower.Spill:
		return jen.Id("e").Dot("kept").Index(jen.Lit(a.Number))
	case a.Place == lower.Local, a.Place == lower.Field && len(a.Axes) == 0, a.Place == lower.InSlot && len(a.Axes) == 0:
		return s.variable(a)
	}
	offset := s.start(a, len(a.Axes))
	if a.InBlock != nil {
		offset = offset.plus(s.lane)
	}
	return s.variable(a).Index(offset.code)
}

// to moves the scope to the positions that a reference overrides.
func (s scope) to(ref lower.Ref) scope {
	moved := s
	for d, position := range ref.At {
		moved = moved.moved(d, s.integer(position))
	}
	return moved
}

// from is a's slice, from offset on.
func (s scope) from(a *lower.Array, offset expr) *jen.Statement {
	if offset.is(0) {
		return s.variable(a)
	}
	return s.variable(a).Index(offset.code, jen.Empty())
}

func blockLength() *jen.Statement { return jen.Id("hi").Op("-").Id("lo") }

// arguments spells one argument of a kernel or a routine, which may be two in Go.
func (s scope) arguments(arg lower.Arg) []jen.Code {
	if arg.Kind == lower.Scalar {
		return []jen.Code{s.number(arg.Node).code}
	}
	a, s := arg.Array, s.to(arg.Ref)
	switch arg.Kind {
	case lower.Block:
		return []jen.Code{s.block(a)}
	case lower.Matrix:
		k := arg.Along[0]
		first := s.moved(k, literal(0))
		return []jen.Code{first.from(a, first.start(a, len(a.Axes))), s.stride(a, slices.Index(a.Axes, k)).code}
	}
	outer := len(a.Axes) - len(arg.Along)
	if outer == 0 || arg.Along == nil && a.Place == lower.Field {
		return []jen.Code{s.variable(a)}
	}
	return []jen.Code{s.from(a, s.start(a, outer)).Index(jen.Empty(), s.count(arg.Along).code)}
}

// block is the current block of a.
func (s scope) block(a *lower.Array) jen.Code {
	switch {
	case a.Place == lower.Temp:
		return s.variable(a)
	case a.InBlock != nil:
		return s.from(a, s.start(a, len(a.Axes))).Index(jen.Empty(), blockLength())
	}
	return s.from(a, s.start(a, len(a.Axes)-1)).Index(jen.Id("lo"), jen.Id("hi"))
}

// variable is the Go variable that holds a. A slice that the function has not met yet is given a name first.
func (f *function) variable(a *lower.Array) *jen.Statement {
	if a.Place == lower.Field {
		return f.self().Dot(f.fields[a])
	}
	if f.names[a] == "" && !f.alias(a) {
		name := f.name(a)
		switch a.Place {
		case lower.InSlot:
			f.pending = append(f.pending, jen.Id(name).Op(":=").Add(f.slot(a.Slot)))
		case lower.Scratch:
			f.pending = append(f.pending, f.scratch(name, a)...)
		}
	}
	return jen.Id(f.names[a])
}

// alias gives a the name of another array in the same slot, if there is one.
func (f *function) alias(a *lower.Array) bool {
	if a.Place != lower.InSlot {
		return false
	}
	key := [2]string{a.Slot.Vector, fmt.Sprint(a.Slot.Variable, a.Slot.Index)}
	if first := f.slots[key]; first != nil {
		f.names[a] = f.names[first]
		return true
	}
	f.slots[key] = a
	return false
}

func (f *function) name(a *lower.Array) string {
	f.names[a] = f.namer.fresh(private(hint(a)))
	return f.names[a]
}

// slot is a variable's part of one of the method's vectors: a number or a slice.
func (m *model) slot(slot plan.Slot) *jen.Statement {
	switch vector := jen.Id(slot.Vector); {
	case slot.Variable != "":
	case len(slot.Axes) > 0:
		return vector.Index(jen.Empty(), m.count(slot.Axes).code)
	case slot.Index == plan.NoIndex:
		return vector
	default:
		return vector.Index(jen.Lit(slot.Index))
	}
	span := m.span(slot.Variable).Dot("Free")
	if slot.Row {
		span = m.span(slot.Variable).Dot("Row")
	}
	if len(slot.Axes) == 0 {
		return jen.Id(slot.Vector).Index(span.Dot("Start"))
	}
	return span.Dot("Of").Call(jen.Id(slot.Vector))
}
