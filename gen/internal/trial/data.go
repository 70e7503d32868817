package trial

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/gen/diff"
	"github.com/mcgen-dev/mcgen/gen/internal/trial/testdata/driver"
	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/ir/interp"
)

// Data is a model's sizes and its flat arrays, by name. An index counts from 0, and NaN is a gap.
type Data struct {
	Sizes  map[string]int
	Arrays map[string][]float64
}

// Env gives the data to the interpreter.
func (d Data) Env(m *ir.Model) *interp.Env {
	env := &interp.Env{Sizes: map[*ir.Dim]int{}, Inputs: map[*ir.Input][]float64{}}
	for _, dim := range m.Graph.Dims {
		env.Sizes[dim] = d.Sizes[dim.Name]
	}
	for i, in := range m.Data {
		values := slices.Clone(d.Arrays[in.Name])
		if in.Kind == ir.GivenData {
			values = slices.Clone(d.Arrays[m.Data[i-1].Name])
		}
		for k, x := range values {
			switch {
			case math.IsNaN(x):
				values[k] = 0
			case in.Kind == ir.GivenData:
				values[k] = 1
			}
		}
		env.Inputs[in] = values
	}
	for range m.Externals {
		env.Externals = append(env.Externals, func(args, grads [][]float64) float64 {
			driver.Sines.Gradient(args, grads)
			return driver.Sines.Value(args)
		})
	}
	return env
}

// JSON gives the data to generated code.
func (d Data) JSON(m *ir.Model) []byte {
	env, fields := d.Env(m), map[string]any{}
	for name, size := range d.Sizes {
		fields[name] = size
	}
	for _, in := range m.Data {
		if flat, ok := d.Arrays[in.Name]; ok {
			fields[in.Name] = nested(&flat, env, in.Axes)
		}
	}
	src, err := json.Marshal(fields)
	if err != nil {
		panic(err)
	}
	return src
}

func nested(flat *[]float64, env *interp.Env, axes []*ir.Dim) any {
	if len(axes) == 0 {
		x := (*flat)[0]
		if *flat = (*flat)[1:]; math.IsNaN(x) {
			return nil
		}
		return x
	}
	list := make([]any, env.Size(axes[0]))
	for i := range list {
		list[i] = nested(flat, env, axes[1:])
	}
	return list
}

// Dim is the length of the model's unconstrained vector.
func (d Data) Dim(m *ir.Model) (dim int) {
	env := d.Env(m)
	for _, p := range m.Params {
		dim += len(env.Array(m.Graph.Const(0), p.Free.Axes...))
	}
	return dim
}

// A Reference is what the interpreter makes of a model at one point, with no pass run but differentiation.
type Reference struct {
	Unconstrained, Natural driver.Density
	Row                    []float64
}

// Reference interprets the model at q.
func (d Data) Reference(m *ir.Model, q []float64) Reference {
	env, g, fromFree := d.Env(m), m.Graph, ir.NewRewriter(nil)
	var r Reference
	var free, values []*ir.Input
	var natural, unconstrained []*ir.Node
	for _, p := range m.Params {
		size := len(env.Array(g.Const(0), p.Free.Axes...))
		env.Inputs[p.Free], q = q[:size], q[size:]
		env.Inputs[p.Value] = env.Array(p.Constrain, p.Value.Axes...)
		r.Row, free, values = append(r.Row, env.Inputs[p.Value]...), append(free, p.Free), append(values, p.Value)
		fromFree.Set(g.Read(p.Value), fromFree.Rewrite(p.Constrain))
		unconstrained = append(unconstrained, fromFree.Rewrite(p.FreeLogProb))
	}
	for _, det := range m.Deterministics {
		r.Row = append(r.Row, env.Array(det.Value, det.Axes...)...)
	}
	faults := 0.0
	for _, t := range m.AllTerms() {
		natural, faults = append(natural, t.LogProb.Sum(t.Over...)), faults+env.Scalar(t.Faults)
	}
	unconstrained = append(unconstrained, fromFree.All(natural[len(m.Params):])...)
	r.Unconstrained, r.Natural = density(env, g, unconstrained, free), density(env, g, natural, values)
	if faults > 0 {
		r.Unconstrained.Value, r.Natural.Value = math.Inf(-1), math.Inf(-1)
	}
	return r
}

func density(env *interp.Env, g *ir.Graph, terms []*ir.Node, inputs []*ir.Input) (d driver.Density) {
	var wrt []*ir.Node
	for _, in := range inputs {
		wrt = append(wrt, g.Read(in))
	}
	result, err := diff.Gradient(terms, wrt)
	if err != nil {
		panic(err)
	}
	for _, term := range terms {
		d.Value += env.Scalar(term)
	}
	if math.IsNaN(d.Value) {
		d.Value = math.Inf(-1)
	}
	for i, grad := range result.Grads {
		d.Grad = append(d.Grad, env.Array(grad, inputs[i].Axes...)...)
	}
	return d
}
