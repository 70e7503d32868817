package mc

import (
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// A Dim is a named axis, such as the rows of a table or a set of groups.
type Dim struct {
	model *Model
	dim   *ir.Dim
}

// Dim declares an axis whose size comes from the data: the field of this name
// if it is given, else the length of an array over the dim. Declaring it again
// returns the same Dim.
func (m *Model) Dim(name string) Dim {
	if d := m.dims[name]; d != nil {
		return Dim{m, d}
	}
	d := m.ir.Graph.NewDim(name, nil, here())
	m.with().do(func(*Model, []Expr) Expr {
		m.claimInput(name)
		m.dims[name] = d
		return Expr{}
	})
	return Dim{m, d}
}

// DimOf declares an axis whose size is a number, or an integer expression of the
// data or of bounded discrete parameters. In the last case the size changes as
// the model is sampled, and data over the dim is given at its largest size.
func (m *Model) DimOf(name string, size any) Dim {
	var made *ir.Dim
	m.with(size).do(func(_ *Model, x []Expr) Expr {
		m.claimInput(name)
		size, role := x[0].closed(), "the size of "+name
		size.needInteger(role, "declare it with IntData, or round it with mc.Floor")
		if len(size.dims) > 0 {
			fail("%s varies over %s", role, size.dims).try("reduce it to one number, as mc.Sum does")
		}
		least, most := m.extremes(size)
		for _, end := range []Expr{least, most} {
			m.require(requirement{holds: And(Ge(end, 0), Le(end, ir.MaxSize)), value: end,
				want: role + " must be from 0 to {}", bounds: []Expr{num(ir.MaxSize)}})
		}
		made = m.sizedDim(name, size)
		return size
	})
	if made == nil {
		made = m.ir.Graph.NewDim(name, nil, here())
	}
	return Dim{m, made}
}

func (m *Model) sizedDim(name string, size Expr) *ir.Dim {
	if size.static() {
		return m.ir.Graph.NewDim(name, size.in(m), here())
	}
	// There is always room for one position, so that a guarded read of the first is safe.
	_, most := m.extremes(size)
	room := Max(most, 1)
	live := Where(And(Ge(size, 0), Le(size, room)), size, 0).in(m)
	d := m.ir.Graph.NewDim(name, room.in(m), here())
	d.Live = live
	return d
}

// room is the largest size of d.
func (d Dim) room() Expr {
	if d.dim.Resizes() {
		return d.model.expr(d.dim.Root().Size).asInteger(true)
	}
	return d.Size()
}

func (m *Model) claimInput(name string) {
	checkName(name)
	m.inputs.claim(name, "dims and data share their names, so rename one; a dim's size is d.Size()")
}

// Size is the number of positions along d.
func (d Dim) Size() Expr {
	return with().over(d).do(func(m *Model, _ []Expr) Expr { return m.expr(d.dim.Length()).asInteger(true) })
}

// Pos is 0, 1, … along d.
func (d Dim) Pos() Expr {
	return with().over(d).do(func(m *Model, _ []Expr) Expr {
		pos := m.expr(d.dim.Position()).asInteger(true)
		pos.into, pos.counter = d.dim, true
		if d.dim.Of != nil {
			pos.into = d.dim.Of
		}
		return pos
	})
}

// Twin is a second axis of d's size, the same at each call: the columns of a
// square matrix whose rows are d. d.Twin().Twin() is a third.
func (d Dim) Twin() Dim {
	if d.dim == nil {
		return d
	}
	return Dim{d.model, d.dim.Twin()}
}

// String is the dim's name.
func (d Dim) String() string {
	if d.dim == nil {
		return "?"
	}
	return d.dim.Name
}

type derivedKey struct {
	of     *ir.Dim
	suffix string
}

// derive returns a dim of the builder's own, made once for each dim and suffix.
func (d Dim) derive(suffix string, size Expr) Dim {
	m, key := d.model, derivedKey{d.dim.Root(), suffix}
	if m.derived[key] == nil {
		m.derived[key] = m.sizedDim(key.of.Name+" "+suffix, size)
	}
	return Dim{m, m.derived[key]}
}

func checkDims(m *Model, dims []Dim) {
	for i, d := range dims {
		switch {
		case d.dim == nil:
			fail("an mc.Dim was never set").try("make it with m.Dim or m.DimOf")
		case d.model != m:
			fail("the dim %s belongs to another model", d).try("declare it again in this one")
		case slices.Contains(dims[:i], d):
			fail("the dim %s is listed twice", d).try("for a second axis of the same size, use its Twin()")
		}
	}
}

func axesOf(dims []Dim) []*ir.Dim {
	axes := make([]*ir.Dim, len(dims))
	for i, d := range dims {
		axes[i] = d.dim
	}
	return axes
}

func (m *Model) dimsOf(axes []*ir.Dim) []Dim {
	dims := make([]Dim, len(axes))
	for i, d := range axes {
		dims[i] = Dim{m, d}
	}
	return dims
}

// axes orders x's dims: as its declaration has them, or else as the dims were declared, twins last.
func (x Expr) axes() []*ir.Dim {
	if x.node != nil && x.node.Op == ir.Read && x.dims.Equal(x.node.Dims) {
		return x.node.Input.Axes
	}
	depth := func(d *ir.Dim) (n int) {
		for ; d.Of != nil; d = d.Of {
			n++
		}
		return n
	}
	return slices.SortedStableFunc(slices.Values(x.dims), func(a, b *ir.Dim) int { return depth(a) - depth(b) })
}
