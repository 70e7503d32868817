package emit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcgen-dev/mcgen/gen/lower"
	"github.com/mcgen-dev/mcgen/ir"
)

// maxHint is the longest name that is made up for a value.
const maxHint = 32

var nouns = map[ir.Op]string{
	ir.Add: "total", ir.Sub: "difference", ir.Neg: "negative", ir.Mul: "product", ir.Weigh: "product", ir.Div: "ratio", ir.WeighDiv: "ratio",
	ir.Gather: "picked", ir.Scatter: "by_group", ir.Stack: "stacked", ir.Where: "chosen", ir.Min: "least", ir.Max: "greatest",
	ir.Eq: "test", ir.Ne: "test", ir.Lt: "test", ir.Le: "test", ir.And: "test", ir.Or: "test",
	ir.Scan: "state", ir.ReverseScan: "back_state", ir.ODE: "solution", ir.SolveLower: "solved", ir.SolveTransposed: "solved",
	ir.DrawUniform: "uniform", ir.DrawNormal: "normal", ir.DrawBinomial: "count", ir.DrawPoisson: "count",
	ir.TakeRows: "column", ir.AddRows: "weights", ir.CollapsedColumn: "column", ir.MergeRows: "merged", ir.CollapseRows: "collapsed", ir.CountRows: "repeats", ir.CollapsedOnes: "ones", ir.RowCount: "rows",
}

// hint names an array: as the model does, or after what it is made of, or else after its op and what it is for.
func hint(a *lower.Array) string {
	n := a.Node
	if strings.Contains(a.Name, "[") && len(a.Name) > maxHint { // the whole formula of an element that was picked
		return a.Subject + "_element"
	}
	if a.Name != "" || n == nil {
		return cmp.Or(a.Name, a.Subject+"_values")
	}
	if name := cmp.Or(describeArithmetic(n), describe(n, 2)); name != "" && len(name) <= maxHint {
		return name
	}
	if n.Op == ir.Select {
		n = n.Args[0]
	}
	if a.Place == lower.Field && len(a.Axes) == 0 && a.Subject != "" {
		return a.Subject + "_constant"
	}
	return a.Subject + "_" + cmp.Or(nouns[n.Op], string(n.Op))
}

var operatorWords = map[ir.Op]string{ir.Add: "_plus_", ir.Sub: "_minus_", ir.Div: "_over_"}

// describeArithmetic names one operation on named values and simple numbers, as half_nu or one_minus_u.
// Names have no brackets, so this is never a part of a longer one.
func describeArithmetic(n *ir.Node) string {
	if len(n.Args) != 2 {
		return ""
	}
	word := func(x *ir.Node) string {
		switch {
		case x.Is(1):
			return "one"
		case x.Is(0.5):
			return "half"
		}
		return x.Name
	}
	x, y := n.Args[0], n.Args[1]
	switch {
	case word(x) == "" || word(y) == "", n.Op == ir.Div && x.Is(1):
		return ""
	case n.Op == ir.Mul && x.Is(0.5):
		return "half_" + word(y)
	case operatorWords[n.Op] != "":
		return word(x) + operatorWords[n.Op] + word(y)
	}
	return ""
}

func describe(n *ir.Node, depth int) string {
	switch {
	case n.Name != "":
		return n.Name
	case n.Op == ir.Position:
		return n.Axes[0].Name + "_position"
	case depth == 0 || len(n.Args) == 0:
		return ""
	}
	// phrase joins words and the descriptions of nodes, if each has one.
	phrase := func(prefix string, x *ir.Node, infix string, y ...*ir.Node) string {
		parts := []string{describe(x, depth-1)}
		for _, other := range y {
			parts = append(parts, describe(other, depth-1))
		}
		if slices.Contains(parts, "") {
			return ""
		}
		return prefix + parts[0] + infix + strings.Join(parts[1:], "")
	}
	x, y := n.Args[0], n.Args[len(n.Args)-1]
	switch n.Op {
	case ir.Div:
		if x.Is(1) {
			return phrase("inv_", y, "")
		}
	case ir.Square:
		return phrase("", x, "_squared")
	case ir.Mul, ir.Weigh:
		return phrase("", x, "_times_", y)
	case ir.Gather:
		if y.Op == ir.Const {
			return phrase("", x, "_"+strconv.Itoa(int(y.Value)))
		}
		return phrase("", x, "_at_", y)
	case ir.Scatter:
		return phrase("", x, "_by_", y)
	case ir.TakeRows, ir.AddRows:
		return phrase("kept_", y, "")
	case ir.CollapsedColumn:
		table := x
		return phrase("collapsed_", table.Args[table.Slot+table.Binder+n.Slot], "")
	}
	if _, operator := n.Op.Precedence(); len(n.Args) == 1 && n.Op != ir.Select && !n.Op.Shrinks() && (!operator || n.Op == ir.Neg) {
		return phrase(string(n.Op)+"_", x, "")
	}
	return ""
}
