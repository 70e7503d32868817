package ir

import (
	"slices"
	"strings"
)

// A Dim is a named axis. Expressions broadcast by Dim, never by position.
type Dim struct {
	ID   int
	Name string
	Pos  Pos
	Size *Node // nil when the data gives the size, and for a twin
	Live *Node // if the size changes with the discrete state: its current value, Size being the largest
	Of   *Dim  // for a twin, the dim whose size and labels it shares

	twin  *Dim
	graph *Graph
}

// Root is the dim that owns d's size: d itself unless d is a twin.
func (d *Dim) Root() *Dim {
	for d.Of != nil {
		d = d.Of
	}
	return d
}

// Twin is a second axis of d's size, the same at each call.
func (d *Dim) Twin() *Dim {
	if d.twin == nil {
		d.twin = d.graph.NewDim(d.Name+"'", nil, d.Pos)
		d.twin.Of = d
	}
	return d.twin
}

// FreshTwin is a twin of d that nothing uses yet.
func (d *Dim) FreshTwin() *Dim {
	for d.twin != nil {
		d = d.twin
	}
	return d.Twin()
}

// Fixed returns d's size if it is the same for every data set.
func (d *Dim) Fixed() (size int, ok bool) {
	size, ok = d.FixedRoom()
	return size, ok && !d.Resizes()
}

// Resizes reports whether d's size changes with the discrete state.
func (d *Dim) Resizes() bool { return d.Root().Live != nil }

// FixedRoom returns d's largest size if it is the same for every data set.
func (d *Dim) FixedRoom() (size int, ok bool) {
	if n := d.Root().Size; n != nil && n.Op == Const {
		return int(n.Value), true
	}
	return 0, false
}

// stage tells when d's largest size is known.
func (d *Dim) stage() Stage {
	if size := d.Root().Size; size != nil && !d.Resizes() {
		return size.Stage
	}
	return Data
}

// Dims is a set of dims, in the order in which they were made.
type Dims []*Dim

// SetOf returns the set of the given dims.
func SetOf(dims ...*Dim) Dims {
	set := slices.Clone(dims)
	slices.SortFunc(set, func(a, b *Dim) int { return a.ID - b.ID })
	return slices.Compact(set)
}

// Has reports whether d is in the set.
func (s Dims) Has(d *Dim) bool { return slices.Contains(s, d) }

// Within reports whether every dim of s is in t.
func (s Dims) Within(t Dims) bool {
	return !slices.ContainsFunc(s, func(d *Dim) bool { return !t.Has(d) })
}

// Equal reports whether the sets are the same.
func (s Dims) Equal(t Dims) bool { return slices.Equal(s, t) }

// With returns the union of s and dims.
func (s Dims) With(dims ...*Dim) Dims {
	if Dims(dims).Within(s) {
		return s
	}
	return SetOf(slices.Concat(s, dims)...)
}

// Without returns the dims of s that are not among dims.
func (s Dims) Without(dims ...*Dim) Dims {
	return slices.DeleteFunc(slices.Clone(s), Dims(dims).Has)
}

// Shared returns the dims of s that are among dims.
func (s Dims) Shared(dims ...*Dim) Dims { return s.Without(s.Without(dims...)...) }

// String lists the names, as "N, K".
func (s Dims) String() string {
	names := make([]string, len(s))
	for i, d := range s {
		names[i] = d.Name
	}
	return strings.Join(names, ", ")
}
