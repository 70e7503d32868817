package emit

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcgen-dev/mcgen/gen/lower"
	"github.com/mcgen-dev/mcgen/ir"
)

// A budget lists the arrays that binding announces, so that data which is too large is refused before any is allocated.
type budget struct {
	needs []*need
	gates []gate
}

// A need counts the arrays of one shape.
type need struct {
	axes               []*ir.Dim
	held, perEvaluator int
}

// A gate is a place in the binding where some sizes have just become known.
type gate struct {
	settled *ir.Dim // nil for the sizes that the data gives
	results []jen.Code
	code    *jen.Statement // left empty until all the arrays are known
}

func (b *budget) need(axes []*ir.Dim) *need {
	shape := shapeOf(&lower.Array{Axes: axes})
	i := slices.IndexFunc(b.needs, func(n *need) bool { return shapeOf(&lower.Array{Axes: n.axes}) == shape })
	if i < 0 {
		i, b.needs = len(b.needs), append(b.needs, &need{axes: axes})
	}
	return b.needs[i]
}

// gate returns a placeholder for the check, which returns the given results before its error.
func (b *budget) gate(settled *ir.Dim, results ...jen.Code) jen.Code {
	b.gates = append(b.gates, gate{settled, results, jen.Null()})
	return b.gates[len(b.gates)-1].code
}

// copies is how many arrays over its axes a amounts to.
func copies(a *lower.Array) int {
	const blockRows = 256 // vec.Block, which the generator cannot import
	if a.InBlock != nil {
		return blockRows
	}
	return 1
}

// fillGates announces each array at the first gate that knows all its sizes. It must follow all other printing.
func (m *model) fillGates() error {
	b := &m.budget
	for _, field := range m.loops.Fields {
		b.need(field.Axes).held++
	}
	for _, a := range m.workspace.scratch {
		b.need(a.Axes).perEvaluator += copies(a)
	}
	checks := make([][]jen.Code, len(b.gates))
	for _, n := range b.needs {
		args, at, fixedCount := []jen.Code{jen.Lit(ir.Dims(n.axes).String()), jen.Lit(n.held), jen.Lit(n.perEvaluator)}, 0, 1.0
		for _, d := range n.axes {
			size, _ := d.FixedRoom()
			args, fixedCount = append(args, m.size(d).code), fixedCount*float64(max(size, 1))
			at = max(at, slices.IndexFunc(b.gates, func(g gate) bool { return g.settled == d.Root() }))
		}
		if fixedCount > ir.MaxSize {
			return fmt.Errorf("%s: the model %s needs an array over %s, of %.3g numbers or more, and the limit is %d",
				n.axes[0].Pos, m.Name, ir.Dims(n.axes), fixedCount, ir.MaxSize)
		}
		if len(n.axes) > 0 {
			checks[at] = append(checks[at], binder("Need", args...))
		}
	}
	for i, g := range b.gates {
		for _, check := range checks[i] {
			g.code.Add(check).Line()
		}
		if len(checks[i]) > 0 {
			g.code.Add(orReturn(jen.Err().Op(":=").Add(binder("Afford")), g.results...))
		}
	}
	return nil
}
