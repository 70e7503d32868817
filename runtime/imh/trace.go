// Package imh is involutive Metropolis-Hastings in plain Go, for models and moves
// that the modelling language cannot express.
//
// A Program makes named choices, which a Trace records. A Move draws auxiliary
// values and maps them and the choices by an involution, and Step accepts or
// rejects the result. The same Move runs on a generated model through schedule.Go.
package imh

import (
	"iter"
	"math"
	"strconv"
)

// A Trace maps addresses to values. It never changes, and is safe to share.
type Trace struct {
	*layout
	values     []float64 // NaN where a generated model's element is absent
	logDensity float64

	program Program // nil for a generated model
	priors  []prior // of a program's choices
}

// A layout lists addresses, in the order that they are chosen or declared.
type layout struct {
	addresses []string
	discrete  []bool
	index     map[string]int
	missed    func(address string) // if not nil, it hears of each address that was looked up in vain
}

type prior struct {
	dist    Dist
	logProb float64
}

func (l *layout) add(address string, discrete bool) {
	l.index[address] = len(l.addresses)
	l.addresses, l.discrete = append(l.addresses, address), append(l.discrete, discrete)
}

// At is the address of an element, counting from 0: At("beta", 2) is "beta[2]",
// and At("L", 1, 0) is "L[1,0]". With no position it is the name.
func At(name string, position ...int) string {
	if len(position) == 0 {
		return name
	}
	address, separator := append(make([]byte, 0, 32), name...), byte('[')
	for _, i := range position {
		address, separator = strconv.AppendInt(append(address, separator), int64(i), 10), ','
	}
	return string(append(address, ']'))
}

// Real returns the value at an address, or NaN if there is none.
func (t *Trace) Real(address string) float64 {
	if i, ok := t.index[address]; ok {
		return t.values[i]
	}
	if t.missed != nil {
		t.missed(address)
	}
	return math.NaN()
}

// Int returns the discrete value at an address, or 0 if there is none.
func (t *Trace) Int(address string) int {
	if value := t.Real(address); !math.IsNaN(value) {
		return int(value)
	}
	return 0
}

// Has reports whether there is a value at an address.
func (t *Trace) Has(address string) bool { return !math.IsNaN(t.Real(address)) }

// Vector returns the values at name[0], name[1], … up to the first that is absent.
func (t *Trace) Vector(name string) []float64 {
	var values []float64
	for {
		value := t.Real(At(name, len(values)))
		if math.IsNaN(value) {
			return values
		}
		values = append(values, value)
	}
}

// All yields the addresses and their values, in the order that they were chosen.
func (t *Trace) All() iter.Seq2[string, float64] {
	return func(yield func(string, float64) bool) {
		for i, value := range t.values {
			if !math.IsNaN(value) && !yield(t.addresses[i], value) {
				return
			}
		}
	}
}

// LogDensity is the joint log density of the choices and the observations.
func (t *Trace) LogDensity() float64 { return t.logDensity }

// with returns a trace of the same addresses with other values, for a move to read.
func (t *Trace) with(values []float64) *Trace {
	other := *t
	other.values = values
	return &other
}
