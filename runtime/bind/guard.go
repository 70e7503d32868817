package bind

import (
	"fmt"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/target"
)

// changes reports whether new data adds or drops positions of the named dim.
func (b *Binder) changes(name string) bool {
	if b.fitted == nil {
		return false
	}
	old, now := b.fitted.dims[name], b.axes([]string{name})[0]
	return now.Size != old.size || slices.Contains(now.Match(target.Axis{Size: old.size, Labels: old.labels}), -1)
}

// SameGroups refuses new data that adds or drops groups of a dim, over all of which an observation reduces parameters.
func (b *Binder) SameGroups(name, observation, source string) error {
	if !b.changes(name) {
		return nil
	}
	return fmt.Errorf("%s: %q reduces parameters over all of %s, so other groups would change what the fitted ones mean; give the new data the %d fitted groups and no others",
		source, observation, name, b.fitted.dims[name].size)
}

// SameColumns refuses new data for a table that is reduced along one dim, if the sizes cast doubt on which dim holds its rows.
func (b *Binder) SameColumns(rows, columns, observation, source string) error {
	if b.fitted == nil || !b.changes(columns) && b.fitted.dims[rows].size > b.fitted.dims[columns].size {
		return nil
	}
	return fmt.Errorf("%s: %q reduces data along one of %s and %s, and only a reduction over the rows keeps its fitted value; "+
		"say which dim is not the rows by fixing its size with DimOf, or supply the reduction as data", source, observation, rows, columns)
}

// SameCount refuses another number of rows where an observation combines that number with a summary of the fitted rows.
func (b *Binder) SameCount(rows, observation, source string) error {
	if b.fitted == nil || b.dims[rows].size == b.fitted.dims[rows].size {
		return nil
	}
	return fmt.Errorf("%s: %q combines the size of %s, which the new data changes, with a sum that keeps its fitted value; write it with Mean, or supply the size as data",
		source, observation, rows)
}

// SameOrder refuses labels that move the fitted groups of a dim, whose positions mean something to an observation.
func (b *Binder) SameOrder(name, observation, source string) error {
	if b.fitted == nil {
		return nil
	}
	old, now := b.fitted.dims[name], b.axes([]string{name})[0]
	for i, j := range now.Match(target.Axis{Size: old.size, Labels: old.labels}) {
		if i < old.size && j != i {
			return fmt.Errorf("%s: %q depends on the order of %s, and the new data has %q where the fit had %q; list the fitted labels first, in their order",
				source, observation, name, now.Label(i), old.labels[i])
		}
	}
	return nil
}
