package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcgen-dev/mcgen/gen/lower"
	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/ir"
)

// Rough costs, in multiplications.
const (
	functionCost = 12  // of exp, log and the like
	solverStages = 200 // evaluations of an ODE's rates in one solve
)

// cost is a Go expression for the arithmetic of a gradient, over the dims that
// pass a test: a polynomial in their sizes.
func (m *model) cost(counts func(space ir.Dims) bool) jen.Code {
	routine := m.loops.Routines[slices.IndexFunc(m.loops.Routines, func(r *lower.Routine) bool { return r.Kind == plan.LogProbGrad })]
	nodes := ir.Reach(routine.Roots()...)
	solvers := map[int]bool{}
	for _, n := range nodes {
		solvers[n.Binder] = solvers[n.Binder] || n.Op == ir.ODE
	}
	weights, spaces := map[string]float64{}, [][]*ir.Dim{}
	for _, n := range nodes {
		weight, space := work(n)
		if slices.ContainsFunc(n.Open, func(binder int) bool { return solvers[binder] }) {
			weight *= solverStages
		}
		var sized []*ir.Dim
		for _, d := range space {
			if size, fixed := d.Fixed(); fixed {
				weight *= float64(size)
			} else {
				sized = append(sized, d.Root())
			}
		}
		if key := ir.Dims(sized).String(); weight > 0 && counts(sized) {
			if weights[key] == 0 {
				spaces = append(spaces, sized)
			}
			weights[key] += weight
		}
	}
	total := literal(0)
	for _, space := range spaces {
		term := literal(weights[ir.Dims(space).String()])
		for _, d := range space {
			term = term.times(atom(jen.Float64().Call(m.size(d).code)))
		}
		total = total.plus(term)
	}
	return total.code
}

// work returns the cost of n at each position of some dims.
func work(n *ir.Node) (weight float64, space []*ir.Dim) {
	_, operator := n.Op.Precedence()
	switch {
	case n.Static() || len(n.Args) == 0 || n.Op == ir.Select || n.Op.Binds():
		return 0, nil
	case n.Op == ir.External || n.Op == ir.ExternalGradient:
		return 1e6, nil // unknown, so taken to be dear
	case n.Op.IsRoutine():
		return 1, slices.Concat(n.Axes, n.Call().Out[0], n.Shapes[0][:1])
	case n.Op.Reduces() || n.Op == ir.Scatter:
		return 1, n.Args[0].Dims
	case operator || n.Op.Rule() == nil || n.Op == ir.Square || n.Op == ir.Weigh || n.Op.Rule().Selects:
		return 1, n.Dims
	}
	return functionCost, n.Dims
}

// splitMethods lists what makes an evaluator a target.Splitter.
func (m *model) splitMethods() []jen.Code {
	rows := m.plan.Split
	if rows == nil {
		return nil
	}
	work := jen.Return(m.size(rows).code,
		m.cost(func(space ir.Dims) bool { return space.Has(rows) }), m.cost(func(space ir.Dims) bool { return !space.Has(rows) }))
	return []jen.Code{
		doc("Work tells whether the rows are worth sharing among threads.").Func().Params(m.evaluatorReceiver()).Id("Work").Params().
			Params(jen.Id("rows").Int(), jen.List(jen.Id("rowWork"), jen.Id("otherWork")).Float64()).Block(append(m.declareSelf(), work)...),
		doc("Restrict leaves all but one thread's rows out of the density.").Func().Params(m.evaluatorReceiver()).Id("Restrict").
			Params(jen.Id("rows").Qual(targetPath, "Span")).Block(jen.Id("e").Dot("rows").Op("=").Id("rows")),
	}
}
