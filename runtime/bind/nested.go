package bind

import (
	"iter"
	"math"
	"reflect"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/target"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// Fields nest slices once for each dim, which only reflection can follow. It
// reaches the innermost slices, and plain loops do the rest.

// rows yields the innermost slices of values in order. A single value is a row of one.
func rows[T any](values reflect.Value) iter.Seq[[]T] {
	return func(yield func([]T) bool) { yieldRows(values, yield) }
}

func yieldRows[T any](values reflect.Value, yield func([]T) bool) bool {
	if one, ok := reflect.TypeAssert[T](values); ok {
		return yield([]T{one})
	}
	if row, ok := reflect.TypeAssert[[]T](values); ok {
		return yield(row)
	}
	if table, ok := reflect.TypeAssert[[][]T](values); ok {
		return !slices.ContainsFunc(table, func(row []T) bool { return !yield(row) })
	}
	for i := range values.Len() {
		if !yieldRows(values.Index(i), yield) {
			return false
		}
	}
	return true
}

// flatten converts the rows of a field into one array, whose axes are the field's in the given order.
func flatten[T any](in *input, order []int, convert func(dst []float64, row []T)) []float64 {
	flat := vec.Make(in.count())
	if len(order) == 0 {
		rest := flat
		for row := range rows[T](in.values) {
			convert(rest, row)
			rest = rest[len(row):]
		}
		return flat
	}
	strides, stride := make([]int, len(order)), 1
	for _, axis := range slices.Backward(order) {
		strides[axis], stride = stride, stride*in.over[axis].size
	}
	last := len(order) - 1
	at, converted := make([]int, last), make([]float64, in.over[last].size)
	start := 0
	for row := range rows[T](in.values) {
		convert(converted, row)
		for i, x := range converted {
			flat[start+i*strides[last]] = x
		}
		for k := last - 1; k >= 0; k-- {
			at[k], start = at[k]+1, start+strides[k]
			if at[k] < in.over[k].size {
				break
			}
			at[k], start = 0, start-at[k]*strides[k]
		}
	}
	return flat
}

// Take copies a variable out of a row, as the type T of its field.
func Take[T any](v *target.Variable, row []float64) T {
	var field T
	axes, flat := v.Axes, v.Row.Of(row)
	if v.Resizes && len(flat) > 0 {
		axes = slices.Clone(axes)
		each := len(flat) / axes[0].Size
		for len(flat) > 0 && !slices.ContainsFunc(flat[len(flat)-each:], func(x float64) bool { return !math.IsNaN(x) }) {
			flat, axes[0].Size = flat[:len(flat)-each], axes[0].Size-1
		}
	}
	switch p := any(&field).(type) {
	case *float64:
		*p = row[v.Row.Start]
	case *[]float64:
		*p = append([]float64{}, flat...)
	default:
		nest(reflect.ValueOf(p).Elem(), axes, flat)
	}
	return field
}

// nest fills field from the start of flat, and returns the rest.
func nest(field reflect.Value, axes []target.Axis, flat []float64) []float64 {
	switch field.Kind() {
	case reflect.Float64:
		field.SetFloat(flat[0])
		return flat[1:]
	case reflect.Int:
		if !math.IsNaN(flat[0]) { // an absent integer reads as 0
			field.SetInt(int64(flat[0]))
		}
		return flat[1:]
	}
	field.Set(reflect.MakeSlice(field.Type(), axes[0].Size, axes[0].Size))
	for i := range axes[0].Size {
		flat = nest(field.Index(i), axes[1:], flat)
	}
	return flat
}
