package mc

import (
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// edits are changes to a vector along its first dim, for a move to apply in order.
type edits struct {
	along *ir.Dim
	list  []edit
}

type edit struct {
	kind            ir.Edit
	position, value Expr
}

// Insert is x with v put before position i of its first dim; i may be x's length.
// Like Delete and Replace it chains, and makes a value for [Move.Set].
func (x Expr) Insert(i, v any) Expr { return x.edit(ir.Insert, i, v) }

// Delete is x without position i of its first dim.
func (x Expr) Delete(i any) Expr { return x.edit(ir.Delete, i, 0) }

// Replace is x with v at position i of its first dim.
func (x Expr) Replace(i, v any) Expr { return x.edit(ir.Replace, i, v) }

func (x Expr) edit(kind ir.Edit, i, v any) Expr {
	return with(x, i, v).withEdits().do(func(_ *Model, operands []Expr) Expr {
		position, value := operands[1].unedited(false), operands[2].unedited(false)
		if len(x.dims) == 0 {
			fail("%s needs a vector, but %s", kind, x.shape()).try("give mv.Set the new value itself")
		}
		changed := edits{along: x.leadingDim()}
		position.needInteger("the position for "+string(kind), "draw it with mc.DiscreteUniform or mc.Categorical")
		if len(position.dims) > 0 || value.dims.Has(changed.along) {
			fail("%s changes one position of %s, but %s and %s", kind, changed.along.Name, position.shape(), value.shape()).
				try("pick one entry with At, or give mv.Set an expression over the whole dim")
		}
		if x.edits != nil {
			changed.list = slices.Clone(x.edits.list)
		}
		changed.list = append(changed.list, edit{kind, position, value})
		x.edits = &changed
		return x
	})
}

func (x Expr) leadingDim() *ir.Dim {
	switch i := slices.IndexFunc(x.dims, (*ir.Dim).Resizes); {
	case x.edits != nil:
		return x.edits.along
	case x.param != nil:
		return x.param.Value.Axes[0]
	case i >= 0:
		return x.dims[i]
	}
	return x.axes()[0]
}

func (c call) withEdits() call {
	c.edited = true
	return c
}

// unedited fails if x has edits, unless they are allowed.
func (x Expr) unedited(allowed bool) Expr {
	if x.edits != nil && !allowed {
		fail("the result of Insert, Delete or Replace can only be scaled, edited again, or given to mv.Set").
			try("every read in a move sees the old state, so read %s itself", x)
	}
	return x
}

// applyToEdits applies an elementwise op to an edited vector and single numbers, as in w.Delete(i).Div(rest).
func applyToEdits(op ir.Op, operands []Expr) (result Expr, ok bool) {
	at := slices.IndexFunc(operands, func(x Expr) bool { return x.edits != nil })
	if at < 0 {
		return Expr{}, false
	}
	old := operands[at].edits
	for i, x := range operands {
		if i != at && x.unedited(false).dims.Has(old.along) {
			operands[at].unedited(false)
		}
	}
	on := func(x Expr) Expr {
		x.edits = nil
		return apply(op, appendEach(nil, slices.Replace(slices.Clone(operands), at, at+1, x))...)
	}
	result = on(operands[at])
	result.edits = &edits{old.along, slices.Clone(old.list)}
	for i, e := range old.list {
		result.edits.list[i].value = on(e.value)
	}
	return result, true
}
