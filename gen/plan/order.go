package plan

import (
	"cmp"
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// An Order guesses which dims are the longest, since sizes are not known until
// data is bound. Of the dims of any array or loop nest, the first in the order is
// the lead: it is contiguous in memory, and the vector kernels run along it.
// A wrong guess costs time, never correctness.
type Order struct {
	roles map[*ir.Dim]*role
}

// A role is what a model does with a dim.
type role struct {
	id     int  // breaks ties
	rows   bool // observations or an index run over it
	data   bool
	groups bool // an index points into it
	params int
	place  int // among an observation's axes
}

// maxShort is the largest fixed size that is too small for vector kernels.
const maxShort = 8

func newOrder(m *ir.Model) *Order {
	o := &Order{roles: map[*ir.Dim]*role{}}
	for _, in := range m.Data {
		if in.Into != nil {
			o.role(in.Into).groups = true
		}
		for _, d := range in.Axes {
			r := o.role(d)
			r.data, r.rows = true, r.rows || in.Into != nil
		}
	}
	for _, t := range m.Terms {
		for i, d := range t.Over {
			if r := o.role(d); t.Observed != nil {
				r.rows, r.place = true, i
			}
		}
	}
	for _, p := range m.Params {
		for _, d := range p.Value.Axes {
			o.role(d).params++
		}
	}
	return o
}

func (o *Order) role(d *ir.Dim) *role {
	if o.roles[d.Root()] == nil {
		o.roles[d.Root()] = &role{id: d.Root().ID}
	}
	return o.roles[d.Root()]
}

// Short reports whether d is too small for vector kernels, as a dim that changes size is taken to be.
func Short(d *ir.Dim) bool {
	size, fixed := d.Fixed()
	return fixed && size <= maxShort || d.Resizes()
}

// score is higher for a dim that is likely to be longer. Rows outnumber groups,
// and a modeller affords more parameters to each position of a short dim.
// A dim that the data give only as a number, as of latent factors or classes, is short too.
func (o *Order) score(d *ir.Dim) []int {
	one := func(b bool) int {
		if b {
			return 1
		}
		return 0
	}
	r := o.role(d)
	latent := d.Root().Size == nil && !r.data && !r.groups
	return []int{one(!Short(d)), one(r.rows), one(r.data && r.params == 0), one(r.params > 0 || r.rows), one(!latent), -r.params, -r.place}
}

// Compare is negative if a comes before b. A twin precedes its root, which makes matrices row-major.
func (o *Order) Compare(a, b *ir.Dim) int {
	return cmp.Or(slices.Compare(o.score(b), o.score(a)), o.role(a).id-o.role(b).id, b.ID-a.ID)
}

// Lead is the first of dims, or nil if there are none.
func (o *Order) Lead(dims ir.Dims) *ir.Dim {
	if len(dims) == 0 {
		return nil
	}
	return slices.MinFunc(dims, o.Compare)
}

// Layout orders dims as the axes of an array, with the lead last and so fastest.
func (o *Order) Layout(dims ir.Dims) []*ir.Dim {
	return slices.SortedFunc(slices.Values(dims), func(a, b *ir.Dim) int { return o.Compare(b, a) })
}
