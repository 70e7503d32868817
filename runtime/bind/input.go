package bind

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

type kind uint8

const (
	reals kind = iota
	gappy
	integers
	index
	factor
	labels
)

// An input is one field of the data: a number or a string, or slices of them nested once for each dim.
type input struct {
	name   string
	kind   kind
	values reflect.Value
	over   []*dim
	into   *dim // for an index or a factor
	absent bool // it is a response that new data has left out
	base   int  // what an index counts from
}

func (b *Binder) add(name string, k kind, values any, over []string) *input {
	in := &input{name: name, kind: k, values: reflect.ValueOf(values)}
	for _, d := range over {
		in.over = append(in.over, b.dim(d))
	}
	b.inputs[name], b.fields = in, append(b.fields, in)
	return in
}

// Reals declares finite numbers. Here and below, values is nested once for each dim of over.
func (b *Binder) Reals(name string, values any, over ...string) { b.add(name, reals, values, over) }

// Gappy declares numbers in which NaN is a gap.
func (b *Binder) Gappy(name string, values any, over ...string) { b.add(name, gappy, values, over) }

// Ints declares integers.
func (b *Binder) Ints(name string, values any, over ...string) { b.add(name, integers, values, over) }

// Index declares positions in the dim into, counted from base.
func (b *Binder) Index(name string, values any, base int, into string, over ...string) {
	in := b.add(name, index, values, over)
	in.into, in.base = b.dim(into), base
}

// Factor declares labels of the dim into.
func (b *Binder) Factor(name string, values any, into string, over ...string) {
	b.add(name, factor, values, over).into = b.dim(into)
}

// Labels declares the strings that name and order a dim.
func (b *Binder) Labels(name string, values []string, of string) {
	b.add(name, labels, values, []string{of})
}

// Read works out the sizes of the dims and checks all the data. It reports every field at fault.
func (b *Binder) Read() error {
	for _, check := range []func(){b.checkShapes, b.checkCounts, b.readLabels, b.borrowSizes, b.checkSized, b.checkValues} {
		if len(b.faults) == 0 {
			check()
		}
	}
	return errors.Join(b.faults...)
}

func (b *Binder) checkShapes() {
	for _, in := range b.fields {
		switch {
		case in.absent:
		case len(in.over) > 0 && in.values.IsNil():
			b.fail(fmt.Errorf("%s is missing from the data; the model needs it over %s", in.name, in.dimNames()))
		default:
			b.fail(checkShape(in.name, in.values, in.over, nil))
		}
	}
}

// checkShape compares each length in values with its dim's size, or gives it to a dim that has none yet.
func checkShape(name string, values reflect.Value, over []*dim, at []int) error {
	if len(over) == 0 {
		return nil
	}
	switch d, length := over[0], values.Len(); {
	case d.origin == "":
		d.size, d.origin = length, fmt.Sprintf("%s has %d", element(name, at), length)
	case d.size != length:
		return fmt.Errorf("%s has %d %s along %s, but %s", element(name, at), length, valuesWord(length), d.name, d.origin)
	}
	if len(over) > 1 {
		at = append(at, 0)
		for i := range values.Len() {
			at[len(at)-1] = i
			if err := checkShape(name, values.Index(i), over[1:], at); err != nil {
				return err
			}
		}
	}
	return nil
}

func valuesWord(count int) string {
	if count == 1 {
		return "value"
	}
	return "values"
}

func (in *input) dimNames() string {
	names := make([]string, len(in.over))
	for i, d := range in.over {
		names[i] = d.name
	}
	return strings.Join(names, ", ")
}

func (b *Binder) checkSized() {
	for _, d := range b.order {
		if d.origin == "" && !d.derived && !b.onlyEmptyIndex(d) {
			b.fail(fmt.Errorf("the size of %s is unknown: no array shows it, so give %s in the data", d.name, d.name))
		}
	}
}

// onlyEmptyIndex reports whether an index with no rows points into d, which may then be empty too.
func (b *Binder) onlyEmptyIndex(d *dim) bool {
	return slices.ContainsFunc(b.fields, func(in *input) bool { return in.into == d && in.count() == 0 })
}

func (b *Binder) checkValues() {
	for _, in := range b.fields {
		b.fail(in.checkValues())
	}
}

func (in *input) count() int {
	count := 1
	for _, d := range in.over {
		count *= d.size
	}
	return count
}

// position undoes flattening, for messages.
func (in *input) position(flat int) string {
	at := make([]int, len(in.over))
	for k, d := range slices.Backward(in.over) {
		at[k], flat = flat%d.size, flat/d.size
	}
	return element(in.name, at)
}

// maxExact is the largest integer up to which float64 holds them all.
const maxExact = 1 << 53

func (in *input) checkValues() error {
	switch in.kind {
	case reals:
		return firstBad(in, func(x float64) bool { return x-x != 0 }, "it must be a finite number; for missing values use DataWithGaps")
	case gappy:
		return firstBad(in, func(x float64) bool { return math.IsInf(x, 0) }, "it must be a finite number or a gap")
	case integers:
		return firstBad(in, func(x int) bool { return int64(x) > maxExact || int64(x) < -maxExact }, "an integer must be within 2^53 of 0")
	case index:
		if in.into.derived {
			return nil
		}
		lo, hi := in.base, in.base+in.into.size-1
		want := fmt.Sprintf("a position in %s must be from %d to %d (%s)", in.into.name, lo, hi, in.into.origin)
		err := firstBad(in, func(x int) bool { return x < lo || x > hi }, want)
		if other := 1 - in.base; err != nil && firstBad(in, func(x int) bool { return x < other || x >= other+in.into.size }, "") == nil {
			return fmt.Errorf("%w; if the data count from %d, declare it with %s", err, other, [...]string{"Index", "Index1"}[other])
		}
		return err
	case factor:
		unknown := func(label string) bool { _, ok := in.into.positions[label]; return !ok }
		return firstBad(in, unknown, fmt.Sprintf("that is not among the labels of %s (%s)", in.into.name, in.into.origin))
	}
	return nil
}

func firstBad[T float64 | int | string](in *input, bad func(T) bool, want string) error {
	flat := 0
	for row := range rows[T](in.values) {
		if i := slices.IndexFunc(row, bad); i >= 0 {
			return fmt.Errorf("%s is %#v, but %s", in.position(flat+i), row[i], want)
		}
		flat += len(row)
	}
	return nil
}

// Values returns a copy of a field as flat numbers. A gap is 0, and an index or
// a factor counts from 0. If an order is given, it lists the field's axes from slowest to fastest.
func (b *Binder) Values(name string, order ...int) []float64 {
	switch in := b.inputs[name]; in.kind {
	case reals:
		return flatten(in, order, func(dst, row []float64) { copy(dst, row) })
	case gappy:
		return flatten(in, order, each(func(x float64) float64 {
			if math.IsNaN(x) {
				return 0
			}
			return x
		}))
	case factor:
		return flatten(in, order, each(func(label string) float64 { return float64(in.into.positions[label]) }))
	default:
		return flatten(in, order, func(dst []float64, row []int) {
			for i, x := range row {
				dst[i] = float64(x - in.base)
			}
		})
	}
}

// Given is like Values, but is 0 in the gaps of the field and 1 elsewhere.
func (b *Binder) Given(name string, order ...int) []float64 {
	return flatten(b.inputs[name], order, each(func(x float64) float64 {
		if math.IsNaN(x) {
			return 0
		}
		return 1
	}))
}

func each[T any](convert func(T) float64) func(dst []float64, row []T) {
	return func(dst []float64, row []T) {
		for i, x := range row {
			dst[i] = convert(x)
		}
	}
}

// Index prepares positions, which are in range, for gathers and scatters into a dim of the given size.
func Index(positions []float64, size int) *vec.Index {
	at := make([]int32, len(positions))
	for i, p := range positions {
		at[i] = int32(p)
	}
	return vec.NewIndex(at, size)
}
