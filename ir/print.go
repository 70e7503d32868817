package ir

import (
	"fmt"
	"strconv"
	"strings"
)

// A Root is an expression with a label to print it under.
type Root struct {
	Label string
	Node  *Node
}

// Listing prints the nodes under roots, one a line, each root after what it needs:
//
//	%7 = gather[J] %3 %5 : real [N] continuous  # alpha
func Listing(roots ...Root) string {
	var text strings.Builder
	printed := map[*Node]bool{}
	for _, root := range roots {
		fresh := Walk([]*Node{root.Node}, func(n *Node) []*Node {
			if printed[n] {
				return nil
			}
			return n.Args
		})
		for _, n := range fresh {
			if !printed[n] && n.Op != Const {
				fmt.Fprintf(&text, "\t%s\n", n.line())
			}
			printed[n] = true
		}
		fmt.Fprintf(&text, "%s: %s\n", root.Label, root.Node.reference())
	}
	return text.String()
}

func (n *Node) reference() string {
	if n.Op == Const {
		return formatNumber(n.Value)
	}
	return "%" + strconv.Itoa(n.ID)
}

func formatNumber(v float64) string {
	return strings.TrimPrefix(strconv.FormatFloat(v, 'g', -1, 64), "+")
}

func (n *Node) line() string {
	line := n.reference() + " = " + string(n.Op)
	if len(n.Axes) > 0 {
		line += "[" + Dims(n.Axes).String() + "]"
	}
	if n.Op == Read {
		line += " " + strconv.Quote(n.Input.Name)
	}
	if n.Op == Select || n.Op == Carry {
		line += " #" + strconv.Itoa(n.Slot)
	}
	for _, a := range n.Args {
		line += " " + a.reference()
	}
	line += fmt.Sprintf(" : %s [%s] %s", n.Type, n.Dims, n.Stage)
	if n.Name != "" && n.Op != Read {
		line += "  # " + n.Name
	}
	return line
}

// formulaBudget is the most operations that a Formula spells out.
const formulaBudget = 14

// Formula prints n as one would write it, "alpha[county] + beta*floor", using
// the names of its parts where they have any. What does not fit is "…".
func Formula(n *Node) string {
	f := formula{budget: formulaBudget}
	return f.operand(n, 0)
}

// Definition is the Formula of n even if n itself has a name.
func Definition(n *Node) string {
	f := formula{budget: formulaBudget}
	text, _ := f.spell(n)
	return text
}

type formula struct{ budget int }

const atom = 7

var precedence = map[Op]int{Or: 1, And: 2, Eq: 3, Ne: 3, Lt: 3, Le: 3, Add: 4, Sub: 4, Mul: 5, Div: 5, Neg: 6}

// Precedence is how tightly an operator binds, in Go and in formulas; higher is tighter.
func (op Op) Precedence() (level int, operator bool) {
	level, operator = precedence[op]
	if !operator {
		level = atom
	}
	return level, operator
}

// operand prints n, in brackets if it binds less tightly than least.
func (f *formula) operand(n *Node, least int) string {
	if n.Name != "" {
		return n.Name
	}
	text, level := f.spell(n)
	if level < least {
		return "(" + text + ")"
	}
	return text
}

func (f *formula) spell(n *Node) (text string, level int) {
	if len(n.Args) > 0 {
		if f.budget--; f.budget < 0 {
			return "…", atom
		}
	}
	level, operator := n.Op.Precedence()
	switch {
	case n.Op == Neg:
		return "-" + f.operand(n.Args[0], level), level
	case operator:
		symbol := n.Op.Rule().Go
		if level < precedence[Mul] {
			symbol = " " + symbol + " "
		}
		return f.operand(n.Args[0], level) + symbol + f.operand(n.Args[1], level+1), level
	}
	return f.atom(n), atom
}

func (f *formula) atom(n *Node) string {
	switch n.Op {
	case Const:
		return formatNumber(n.Value)
	case Read:
		return n.Input.Name
	case Position:
		return n.Axes[0].Name + ".pos"
	case Length:
		return n.Axes[0].Name
	case Gather:
		return f.operand(n.Args[0], atom) + "[" + f.operand(n.Args[1], 0) + "]"
	case Carry:
		if n.Slot == ClockSlot {
			return "time"
		}
		return "state"
	case Select:
		return f.operand(n.Args[0], atom)
	case Scan, ReverseScan, ODE:
		return string(n.Op) + " over " + n.Axes[0].Name
	}
	args := make([]string, len(n.Args))
	for i, a := range n.Args {
		args[i] = f.operand(a, 0)
	}
	return string(n.Op) + "(" + strings.Join(args, ", ") + ")"
}
