package ir

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
)

// Portable returns nil if the JSON form holds all of the model, and otherwise names the first thing in the way.
func (m *Model) Portable() error {
	if len(m.Externals) == 0 {
		return nil
	}
	name, at := m.Externals[0], ""
	if i := slices.IndexFunc(m.Terms, func(t *Term) bool { return t.Name == name }); i >= 0 {
		at = m.Terms[i].Pos.String() + ": "
	}
	return fmt.Errorf("%sthe model %s cannot travel as JSON: the External %q is a Go function; write it as a Potential", at, m.Name, name)
}

// SameDensity reports whether two models have the same name, parameters and terms, expression for
// expression. Their positions in the source, their deterministics and their moves may differ, and so may
// the last digits of their constants, such as log Γ(50), which processors fold differently.
func (m *Model) SameDensity(other *Model) bool {
	classes := roundingClasses{}
	return m.densityDigest(classes) == other.densityDigest(classes)
}

// roundingClasses gives one name to numbers that agree to about 13 digits. Plain rounding would
// part two that lie on either side of a step, so a step joins a neighbour that has named itself.
type roundingClasses map[uint64]uint64

func (c roundingClasses) of(x float64) uint64 {
	const ignoredBits = 8
	step := math.Float64bits(x) >> ignoredBits
	for _, near := range []uint64{step, step - 1, step + 1} {
		if class, known := c[near]; known && (near == step || class == near) {
			c[step] = class
			return class
		}
	}
	c[step] = step
	return step
}

type digest [sha256.Size]byte

func digestOf(parts ...any) digest { return sha256.Sum256(fmt.Appendf(nil, "%#v", parts)) }

func (m *Model) densityDigest(classes roundingClasses) digest {
	digests, binders := map[*Node]digest{}, map[int]int{}
	var of func(n *Node) digest
	axes := func(dims []*Dim) (list []any) {
		for _, d := range dims {
			list = append(list, d.Name, of(d.Root().Size), of(d.Root().Live))
		}
		return list
	}
	of = func(n *Node) digest {
		if d, done := digests[n]; done || n == nil {
			return d
		}
		var args []digest
		for _, a := range n.Args {
			args = append(args, of(a))
		}
		if rule := n.Op.Rule(); rule != nil && rule.Commutes {
			slices.SortFunc(args, func(a, b digest) int { return slices.Compare(a[:], b[:]) })
		}
		if _, numbered := binders[n.Binder]; !numbered { // afresh, since a deterministic may have taken a number
			binders[n.Binder] = len(binders)
		}
		parts := []any{n.Op, classes.of(n.Value), n.Slot, binders[n.Binder], args, axes(n.Axes), axes(slices.Concat(n.Shapes...))}
		if in := n.Input; in != nil {
			parts = append(parts, in.Name, in.Kind, axes(in.Axes))
		}
		digests[n] = digestOf(parts...)
		return digests[n]
	}
	parts := []any{m.Name}
	for _, t := range m.AllTerms() {
		parts = append(parts, t.Name, of(t.LogProb), of(t.Faults), of(t.Observed), axes(t.Over), axes(t.Axes))
	}
	for _, p := range m.Params {
		parts = append(parts, of(p.Outside))
	}
	return digestOf(parts...)
}
