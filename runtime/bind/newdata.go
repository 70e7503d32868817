package bind

import (
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A summary is a reduction of the fitted rows, such as the mean of a predictor.
type summary struct {
	axes   []target.Axis
	values []float64
}

// ForNewData starts to bind the model to new rows.
func (m *Model) ForNewData() *Binder {
	b := New(m.name)
	b.fitted, b.model.info.ForNewData = m, true
	if m.fitted != nil {
		b.fitted = m.fitted
	}
	b.model.fitted = b.fitted
	return b
}

// ForPrior starts to bind the named model to rows that have no fit behind them.
func ForPrior(name string) *Binder {
	b := New(name)
	b.model.info.ForNewData, b.model.info.PriorOnly = true, true
	return b
}

// Response marks a field that new data may leave out. It then reads as 0.
func (b *Binder) Response(name string) {
	in := b.inputs[name]
	in.absent = b.model.info.ForNewData && in.values.IsNil()
}

// SummarisedResponse is Response for a field whose summary the model reads, so that only a fit can stand in for it.
func (b *Binder) SummarisedResponse(name string) {
	if b.fitted != nil {
		b.Response(name)
	}
}

// Has reports whether all the fields were given.
func (b *Binder) Has(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return b.inputs[name].absent })
}

// borrowSizes gives the dims that new data does not size their fitted sizes and labels.
func (b *Binder) borrowSizes() {
	if b.fitted == nil {
		return
	}
	for _, d := range b.order {
		if old := b.fitted.dims[d.name]; d.origin == "" && !d.derived {
			d.size, d.origin, d.labels = old.size, "it is "+number(float64(old.size))+" in the fitted data", old.labels
			d.fitted = true
		}
	}
}

// withFittedGroups puts all the fitted groups of d, at their fitted positions, before the unseen ones among labels.
// What a model makes of a group's position, or of the other groups, then does not depend on which rows are predicted.
// A dim that has data or observations over it is left with the groups that the new data names.
func (b *Binder) withFittedGroups(d *dim, labels []string) []string {
	if b.fitted == nil || slices.ContainsFunc(b.fields, func(in *input) bool { return slices.Contains(in.over, d) }) {
		return labels
	}
	for _, o := range b.fitted.info.Observations {
		if slices.ContainsFunc(o.Predicted.Axes, func(a target.Axis) bool { return b.dim(a.Name) == d }) {
			return labels
		}
	}
	old := b.fitted.dims[d.name]
	return slices.Concat(old.labels, slices.DeleteFunc(slices.Clone(labels), func(label string) bool {
		_, seen := old.positions[label]
		return seen
	}))
}

// Keep records a summary of the rows, over the named dims. For new data it puts the fitted
// values back instead, matching by label or else by position; an unseen group keeps its own.
func (b *Binder) Keep(values []float64, over ...string) {
	next := summary{b.axes(over), values}
	if b.fitted != nil {
		old := b.fitted.summaries[len(b.model.summaries)]
		restore(next.values, next.axes, old.values, old.axes)
	}
	b.model.summaries = append(b.model.summaries, next)
}

// KeepNumber is Keep for a single number.
func (b *Binder) KeepNumber(value float64) float64 {
	values := []float64{value}
	b.Keep(values)
	return values[0]
}

func restore(values []float64, axes []target.Axis, old []float64, oldAxes []target.Axis) {
	if len(values) == 0 || len(old) == 0 {
		return
	}
	if len(axes) == 0 {
		values[0] = old[0]
		return
	}
	each, oldEach := len(values)/axes[0].Size, len(old)/oldAxes[0].Size
	for i, j := range axes[0].Match(oldAxes[0]) {
		if j >= 0 {
			restore(values[i*each:][:each], axes[1:], old[j*oldEach:][:oldEach], oldAxes[1:])
		}
	}
}
