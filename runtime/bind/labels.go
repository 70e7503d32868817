package bind

import (
	"fmt"
	"maps"
	"slices"
)

// readLabels names the positions of each dim: by its Labels, or else by the sorted values of the factors into it.
func (b *Binder) readLabels() {
	for _, in := range b.fields {
		if in.kind == labels {
			b.fail(in.over[0].label(in.name, slices.Clone(in.values.Interface().([]string))))
		}
	}
	for _, d := range b.order {
		if d.positions == nil {
			b.fail(b.labelByFactors(d))
		}
	}
}

func (d *dim) label(field string, labels []string) error {
	d.labels, d.positions = labels, make(map[string]int, len(labels))
	for i, label := range labels {
		if label == "" {
			return fmt.Errorf("%s[%d] is \"\", but a label cannot be empty", field, i)
		}
		if first, twice := d.positions[label]; twice {
			return fmt.Errorf("%s[%d] is %q, as is %s[%d], but the labels of %s must differ", field, i, label, field, first, d.name)
		}
		d.positions[label] = i
	}
	return nil
}

func (b *Binder) labelByFactors(d *dim) error {
	distinct, first := map[string]bool{}, ""
	for _, in := range b.fields {
		if in.kind != factor || in.into != d || in.absent {
			continue
		}
		if err := firstBad(in, func(label string) bool { return label == "" }, "a label cannot be empty"); err != nil {
			return err
		}
		if first == "" {
			first = in.name
		}
		for row := range rows[string](in.values) {
			for _, label := range row {
				distinct[label] = true
			}
		}
	}
	if first == "" {
		return nil
	}
	origin := fmt.Sprintf("%s has %d different labels", first, len(distinct))
	labels := slices.Sorted(maps.Keys(distinct))
	if all := b.withFittedGroups(d, labels); d.free || d.size == len(all) {
		labels = all
	}
	if d.origin != "" && d.size != len(distinct) && d.size != len(labels) {
		return fmt.Errorf("%s, but %s; to have groups without rows, list all the labels with Labels", origin, d.origin)
	}
	d.size, d.origin = len(labels), origin
	return d.label(first, labels)
}
