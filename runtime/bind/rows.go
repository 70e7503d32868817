package bind

import (
	"fmt"
	"math"
	"slices"
)

// labelled reports whether both the fit and the new data name the positions of d.
func (b *Binder) labelled(d *dim) bool { return d.labels != nil && b.fitted.dims[d.name].labels != nil }

// Units declares that the named dim holds exchangeable rows. Unless labels say otherwise, new data has other ones.
func (b *Binder) Units(name string) {
	if d := b.dims[name]; b.fitted != nil && !d.fitted && !b.labelled(d) {
		b.model.info.NewUnits = append(b.model.info.NewUnits, name)
	}
}

// SameRows refuses new data that changes an unlabelled side of a table, along which a parameter runs. The fields describe that side.
func (b *Binder) SameRows(name, param, source string, fields ...string) error {
	d := b.dims[name]
	change := b.changeIn(fields)
	if b.fitted == nil || b.labelled(d) {
		return nil
	}
	if d.size != b.fitted.dims[name].size {
		change = d.origin
	}
	if change == "" {
		return nil
	}
	return fmt.Errorf("%s: %s has values for each of the %d fitted positions of %s, and the new data has others (%s); "+
		"name the positions with Labels, in the fit too, to say which are new", source, param, b.fitted.dims[name].size, name, change)
}

// LeadingRows refuses new data that does not begin with the fitted rows, where those depend on each other through a parameter.
func (b *Binder) LeadingRows(name, param, source string, fields ...string) error {
	d := b.dims[name]
	change := b.changeIn(fields)
	if b.fitted == nil {
		return nil
	}
	switch old := b.fitted.dims[name]; {
	case d.size < old.size:
		change = d.origin
	case b.labelled(d) && slices.Equal(d.labels[:old.size], old.labels):
		return nil
	case b.labelled(d):
		change = "its labels differ"
	case change == "":
		return nil
	}
	return fmt.Errorf("%s: the model links the positions of %s, along which %s runs, so new data must begin with the %d fitted ones, and this does not (%s); "+
		"put the new rows after them", source, name, param, b.fitted.dims[name].size, change)
}

// changeIn records the fields of a fit. For new data it names the first value that differs at a fitted position.
// A gap, or a response that is left out, differs from nothing.
func (b *Binder) changeIn(fields []string) string {
	for _, name := range fields {
		in := b.inputs[name]
		if in.absent {
			continue
		}
		values := b.Values(name)
		if in.kind == gappy {
			values = flatten(in, nil, func(dst, row []float64) { copy(dst, row) })
		}
		if b.fitted == nil {
			if b.model.rowData == nil {
				b.model.rowData = map[string][]float64{}
			}
			b.model.rowData[name] = values
			continue
		}
		for i, x := range values {
			j, shared := b.fittedPlace(in, i)
			if shared && !b.sameValue(in, x, b.fitted.rowData[name][j]) {
				return in.position(i) + " differs"
			}
		}
	}
	return ""
}

// fittedPlace finds, in the fitted field, the element that has the position of element i.
func (b *Binder) fittedPlace(in *input, i int) (place int, exists bool) {
	stride := 1
	for _, d := range slices.Backward(in.over) {
		size := b.fitted.dims[d.name].size
		if i%d.size >= size {
			return 0, false
		}
		place, stride, i = place+i%d.size*stride, stride*size, i/d.size
	}
	return place, true
}

func (b *Binder) sameValue(in *input, now, old float64) bool {
	if in.kind == factor {
		return in.into.labels[int(now)] == b.fitted.dims[in.into.name].labels[int(old)]
	}
	return now == old || math.IsNaN(now) || math.IsNaN(old)
}
