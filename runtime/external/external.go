// Package external lets a generated model call a log-density term that is written in plain Go.
package external

import "github.com/mcgen-dev/mcgen/runtime/internal/central"

// Func is a term of a log density. Its argument x has one flat slice for each input of the term.
// Chains call its functions concurrently. They may overwrite x, but must keep neither x nor grad.
type Func struct {
	// Value returns the term, or -Inf outside its support.
	Value func(x [][]float64) float64
	// Gradient writes the term's derivatives to grad, which has the shape of x and arrives zeroed.
	// If it is nil, they are central differences with h = 1e-6·max(1, |x|), at two calls of Value each.
	Gradient func(x, grad [][]float64)
}

// A Caller calls a Func on private copies, so that it cannot corrupt the model's memory.
// It serves one goroutine, and allocates only when its inputs are larger than ever before.
type Caller struct {
	f       Func
	point   ragged // never shown to f
	x, grad ragged
}

// NewCaller returns a caller of f.
func NewCaller(f Func) *Caller { return &Caller{f: f} }

// Value sets out[0] to the term's value.
func (c *Caller) Value(out []float64, inputs ...[]float64) {
	c.moveTo(inputs)
	out[0] = c.value()
}

// Gradient takes k slices for the derivatives, which it overwrites, followed by the k inputs.
func (c *Caller) Gradient(gradsThenInputs ...[]float64) {
	k := len(gradsThenInputs) / 2
	c.moveTo(gradsThenInputs[k:])
	rest := c.gradient()
	for i, grad := range gradsThenInputs[:k] {
		size := len(c.point.parts[i])
		copy(grad, rest[:size])
		rest = rest[size:]
	}
}

func (c *Caller) moveTo(inputs [][]float64) {
	if !c.point.holds(inputs) {
		c.point, c.x, c.grad = raggedLike(inputs), raggedLike(inputs), raggedLike(inputs)
	}
	for i, part := range c.point.cutLike(inputs) {
		copy(part, inputs[i])
	}
}

// argument returns a fresh copy of the point.
func (c *Caller) argument() [][]float64 {
	x := c.x.cutLike(c.point.parts)
	copy(c.x.flat, c.point.flat)
	return x
}

func (c *Caller) value() float64 { return c.f.Value(c.argument()) }

// gradient returns the derivatives at the point, end to end.
func (c *Caller) gradient() []float64 {
	grad := c.grad.cutLike(c.point.parts)
	if c.f.Gradient == nil {
		central.Gradient(c.grad.flat, c.point.flat, c.value)
		return c.grad.flat
	}
	clear(c.grad.flat)
	c.f.Gradient(c.argument(), grad)
	// The function may have replaced a slice of grad instead of filling it.
	rest := c.grad.flat
	for i, part := range c.point.parts {
		copy(rest[:len(part)], grad[i])
		rest = rest[len(part):]
	}
	return c.grad.flat
}

// A ragged is a list of slices that lie end to end.
type ragged struct {
	flat  []float64
	parts [][]float64
}

func raggedLike(shape [][]float64) ragged {
	return ragged{make([]float64, totalLen(shape)), make([][]float64, len(shape))}
}

func (r *ragged) holds(shape [][]float64) bool {
	return len(r.parts) == len(shape) && cap(r.flat) >= totalLen(shape)
}

// cutLike gives the parts the lengths of shape's, and no room to grow into each other.
func (r *ragged) cutLike(shape [][]float64) [][]float64 {
	start := 0
	for i, part := range shape {
		end := start + len(part)
		r.parts[i], start = r.flat[start:end:end], end
	}
	r.flat = r.flat[:start]
	return r.parts
}

func totalLen(parts [][]float64) (n int) {
	for _, part := range parts {
		n += len(part)
	}
	return n
}
