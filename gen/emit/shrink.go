package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/mcgen-dev/mcgen/gen/lower"
	"github.com/mcgen-dev/mcgen/ir"
)

// shrinkings says what each way of shortening the data does.
var shrinkings = map[ir.Op]string{
	ir.MergeRows:    "Rows that agree in these columns are scored once, and weighted. What is named Kept has one entry for each such set.",
	ir.CollapseRows: "A sum of squares needs only the R factor of these columns, so its rows stand in for the data in what is named Kept.",
	ir.SortRows:     "Sorted, the rows below a threshold are counted by a search.",
}

func (s scope) shrink(step *lower.Step) jen.Code {
	n := step.Node
	args := make([]jen.Code, len(step.Args))
	for i, arg := range step.Args {
		args[i] = s.variable(arg.Array)
	}
	table := func(method string, args ...jen.Code) *jen.Statement {
		return s.variable(step.Args[0].Array).Dot(method).Call(args...)
	}
	var value jen.Code
	switch n.Op {
	case ir.MergeRows:
		value = jen.Qual(shrinkPath, "Merge").Call(append([]jen.Code{s.size(n.Axes[0]).code}, args...)...)
	case ir.CollapseRows:
		var weights jen.Code = jen.Nil()
		if n.Binder > 0 {
			weights = args[n.Slot]
		}
		list := func(columns []jen.Code) jen.Code { return jen.Index().Add(floats()).Values(columns...) }
		value = jen.Qual(shrinkPath, "Collapse").Call(s.size(n.Axes[0]).code, weights, list(args[:n.Slot]), list(args[n.Slot+n.Binder:]))
	case ir.SortRows:
		value = jen.Qual(shrinkPath, "Sort").Call(append(args, jen.Nil())[:2]...)
	case ir.RowCount:
		value = jen.Float64().Call(table("Len"))
	case ir.TakeRows:
		value = table("Take", args[1])
	case ir.AddRows:
		value = table("Add", args[1])
	case ir.CountRows:
		value = table("Counts")
	case ir.CollapsedOnes:
		value = table("Intercept")
	default:
		value = table("Column", jen.Lit(n.Slot))
	}
	return s.variable(step.Dest.Array).Op("=").Add(value)
}
