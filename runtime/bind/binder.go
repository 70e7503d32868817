// Package bind is the part of a generated model that is the same for all of
// them: it checks and flattens data, and lays variables out. Only generated
// code should need it.
package bind

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/mcgen-dev/mcgen/runtime/internal/guard"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// RegenerateWithMcgenIfThisIsUndefinedV1 is named by generated code. It changes
// whenever such code no longer fits the runtime, so that the compiler says what to do.
const RegenerateWithMcgenIfThisIsUndefinedV1 = 0

// A Binder gathers one model's data. Dims are declared first, then the arrays
// over them; Read then checks them all.
type Binder struct {
	dims   map[string]*dim
	order  []*dim
	inputs map[string]*input
	fields []*input
	faults []error
	model  Model
	fitted *Model // set when binding new data
}

// A dim is an axis, and what is known so far of its size.
type dim struct {
	name    string
	size    int
	origin  string // what fixed the size, as a clause; empty while it is unknown
	free    bool   // the data alone decides the size
	derived bool   // the model computes the size
	fitted  bool   // new data says nothing of it, so it is as in the fit

	labels    []string
	positions map[string]int // of the labels
}

// New starts to bind the named model.
func New(name string) *Binder {
	return &Binder{dims: map[string]*dim{}, inputs: map[string]*input{}, model: Model{name: name}}
}

func (b *Binder) declare(name string) *dim {
	d := &dim{name: name}
	b.dims[name], b.order = d, append(b.order, d)
	return d
}

// dim finds a dim, or the one that it is a twin of.
func (b *Binder) dim(name string) *dim { return b.dims[strings.TrimRight(name, "'")] }

// Dim declares a dim that the data sizes. A size of 0 is inferred from the arrays.
func (b *Binder) Dim(name string, size int) {
	d := b.declare(name)
	d.free = true
	switch {
	case size < 0 || size > MaxElements:
		b.fail(fmt.Errorf("%s is %d, but a size must be from 0 to %d", name, size, MaxElements))
	case size > 0:
		d.size, d.origin = size, fmt.Sprintf("%s is given as %d", name, size)
	}
}

// Fixed declares a dim whose size the model states.
func (b *Binder) Fixed(name string, size int) {
	d := b.declare(name)
	d.size, d.origin = size, fmt.Sprintf("the model fixes %s at %d", name, size)
}

// Derived declares a dim whose size the model computes, and passes to Settle.
func (b *Binder) Derived(name string) { b.declare(name).derived = true }

// Size returns the size of a dim, after Read.
func (b *Binder) Size(name string) int { return b.dim(name).size }

// Settle gives a derived dim its size, and checks the data over it.
func (b *Binder) Settle(name string, size float64) (int, error) {
	if !(size >= 0 && size <= MaxElements) {
		return 0, fmt.Errorf("the size of %s works out to %v, but a size must be from 0 to %d", name, size, MaxElements)
	}
	if d := b.dims[name]; d != nil && d.derived {
		if d.origin != "" && d.size != int(size) {
			return 0, fmt.Errorf("the size of %s works out to %d, but %s", name, int(size), d.origin)
		}
		d.size, d.origin, d.derived = int(size), fmt.Sprintf("%s works out to %d", name, int(size)), false
		for _, in := range b.fields {
			if in.into == d && in.kind != factor {
				b.fail(in.checkValues())
			}
		}
	}
	return int(size), errors.Join(b.faults...)
}

// Function checks that the Go function of an External term was given.
func (b *Binder) Function(name string, given bool) {
	if !given {
		b.fail(fmt.Errorf("the Go function %q is missing: set its Value in the data struct, from Go, since a file cannot supply one", name))
	}
}

func (b *Binder) fail(err error) {
	if err != nil {
		b.faults = append(b.faults, err)
	}
}

// Guard runs a step of binding that may call the Go function of an External term, and returns its panic as an error.
func (b *Binder) Guard(step func(*Binder) error) (err error) {
	defer guard.CatchPanic(&err)
	return step(b)
}

// Refuse words a check that has failed: subject, at a position, has a value,
// but want, in which each "{}" stands for one of the bounds.
func Refuse(source, subject string, at []int, value float64, want string, bounds ...float64) error {
	for _, bound := range bounds {
		want = strings.Replace(want, "{}", number(bound), 1)
	}
	if len(at) > 0 && strings.ContainsAny(subject, " *-/([") { // a formula, to all of which the position applies
		subject += " at "
	}
	return fmt.Errorf("%s is %s, but %s (%s)", element(subject, at), number(value), want, source)
}

// element names a position of an array as a Go program would: "X[3][0]".
func element(name string, at []int) string {
	for _, i := range at {
		name += "[" + strconv.Itoa(i) + "]"
	}
	return name
}

func number(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) < 1e15 {
		return strconv.FormatInt(int64(x), 10)
	}
	return strings.TrimPrefix(strconv.FormatFloat(x, 'g', -1, 64), "+")
}

func (b *Binder) axes(names []string) []target.Axis {
	axes := make([]target.Axis, len(names))
	for i, name := range names {
		d := b.dim(name)
		axes[i] = target.Axis{Name: name, Size: d.size, Labels: d.labels}
	}
	return axes
}
