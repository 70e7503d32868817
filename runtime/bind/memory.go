package bind

import (
	"fmt"

	"github.com/mcgen-dev/mcgen/runtime/internal/memory"
)

// MaxElements is the most numbers in one array, and so the largest size of a dim.
const MaxElements = 1 << 30

// A footprint counts bytes, in floating point so that no product of sizes overflows.
type footprint struct {
	held, perEvaluator float64
	most               float64 // for the arrays of one shape
	mostOver           string  // which describes that shape
}

// Need announces arrays over dims of the given sizes: some that the model holds, and some in each evaluator.
func (b *Binder) Need(dims string, held, perEvaluator int, sizes ...int) {
	count, err := elements(dims, sizes)
	b.fail(err)
	f, each := &b.model.footprint, memory.PerNumber*count
	f.held, f.perEvaluator = f.held+each*float64(held), f.perEvaluator+each*float64(perEvaluator)
	if total := each * float64(held+perEvaluator); total > f.most {
		f.most, f.mostOver = total, fmt.Sprintf("%s, of %s numbers each", dims, number(count))
	}
}

// elements counts an empty dim as 1, since loops and nested slices over the other dims still have their cost.
func elements(dims string, sizes []int) (count float64, err error) {
	count = 1
	for _, size := range sizes {
		count *= float64(max(size, 1))
	}
	if count > MaxElements {
		err = fmt.Errorf("the model needs an array over %s, of %.3g numbers, and the limit is %d", dims, count, MaxElements)
	}
	return count, err
}

// Afford refuses the arrays announced so far, unless the model and one evaluator fit in memory.
func (b *Binder) Afford() error {
	if len(b.faults) > 0 {
		return b.faults[0]
	}
	f := b.model.footprint
	if err := memory.Check(f.held + f.perEvaluator); err != nil {
		return fmt.Errorf("with this data the model %w; the most goes to arrays over %s", err, f.mostOver)
	}
	return nil
}

// checkCounts comes before any pass over the values, whose rows may all be one slice.
func (b *Binder) checkCounts() {
	for _, in := range b.fields {
		sizes := make([]int, len(in.over))
		for i, d := range in.over {
			sizes[i] = d.size
		}
		if _, err := elements(in.dimNames(), sizes); err != nil {
			b.fail(fmt.Errorf("%s: %w", in.name, err))
		}
	}
}

// Memory estimates the bytes that the model took to bind, and those that each evaluator adds.
func (m *Model) Memory() (held, perEvaluator float64) {
	return m.footprint.held, m.footprint.perEvaluator
}
