package emit

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcgen-dev/mcgen/gen/lower"
	"github.com/mcgen-dev/mcgen/ir"
)

// A namer hands out identifiers that differ within one scope.
type namer struct {
	taken map[string]bool
	next  map[string]int
}

func newNamer(reserved ...string) *namer {
	n := &namer{taken: map[string]bool{}, next: map[string]int{}}
	for _, name := range reserved {
		n.taken[name] = true
	}
	return n
}

// fresh returns base, with a number if it is taken or is a word of Go.
func (n *namer) fresh(base string) string {
	name := base
	if last, _ := utf8.DecodeLastRuneInString(base); unicode.IsDigit(last) {
		base += "_"
	}
	for n.taken[name] || token.IsKeyword(name) || types.Universe.Lookup(name) != nil {
		n.next[base]++
		name = base + strconv.Itoa(n.next[base]+1)
	}
	n.taken[name] = true
	return name
}

// joined splits a name at everything but letters and digits, and capitalises each part after the first.
func joined(name string) string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i := 1; i < len(parts); i++ {
		parts[i] = withFirst(unicode.ToUpper, parts[i])
	}
	return strings.Join(parts, "")
}

func withFirst(change func(rune) rune, word string) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(change(first)) + word[size:]
}

// private is the unexported Go name for a hint such as "log_radon".
func private(hint string) string {
	name := joined(hint)
	if runes := []rune(name); len(runes) > 2*maxHint {
		name = string(runes[:2*maxHint])
	}
	if !token.IsIdentifier(name) && !token.IsKeyword(name) {
		name = "x" + name
	}
	// An initialism is lowered whole: HMMEvaluator becomes hmmEvaluator.
	runes := []rune(name)
	for i := 0; i < len(runes) && unicode.IsUpper(runes[i]) && (i == 0 || i+1 == len(runes) || !unicode.IsLower(runes[i+1])); i++ {
		runes[i] = unicode.ToLower(runes[i])
	}
	return string(runes)
}

// exportedNames gives each of the model's names its field. On a clash, a name
// that is already spelled like the field keeps it, and the others gain underscores.
func exportedNames(names []string, reserved ...string) map[string]string {
	fields, taken := map[string]string{}, slices.Clone(reserved)
	natural := func(name string) string {
		field := withFirst(unicode.ToUpper, cmp.Or(joined(name), "x"))
		if !token.IsExported(field) {
			return "X" + field
		}
		return field
	}
	for _, spelled := range []bool{true, false} {
		for _, name := range names {
			if field := natural(name); (field == name) == spelled {
				for slices.Contains(taken, field) {
					field += "_"
				}
				fields[name], taken = field, append(taken, field)
			}
		}
	}
	return fields
}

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
	if a.Name != "" || n == nil {
		return cmp.Or(a.Name, a.Subject+"_values")
	}
	if name := describe(n, 2); name != "" && len(name) <= maxHint {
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
