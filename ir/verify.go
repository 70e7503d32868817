package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Verify checks that roots, and all under them, are well formed.
func Verify(roots ...*Node) error {
	for _, n := range Reach(roots...) {
		if err := n.verify(); err != nil {
			return fmt.Errorf("%s: %w", n.line(), err)
		}
	}
	for _, root := range roots {
		if len(root.Open) > 0 {
			return fmt.Errorf("%s: a carried state is used outside its scan or ODE", root.line())
		}
	}
	return nil
}

// verify checks what must hold before a node can be made.
func (f Form) verify() error {
	if !f.wellShaped() {
		return fmt.Errorf("%q is no op, or has the wrong arguments or axes", f.Op)
	}
	for _, a := range f.Args {
		if (a.Type == Tuple) != (f.Op == Select) {
			return errors.New("select, and only select, takes a tuple")
		}
	}
	if f.Op == Select && (f.Slot < 0 || f.Slot >= f.Args[0].Results()) {
		return fmt.Errorf("the tuple has no result %d", f.Slot)
	}
	return nil
}

// Results is the number of arrays in the tuple n.
func (n *Node) Results() int {
	switch {
	case n.Op == ODE:
		return n.Slot
	case n.Op.Binds():
		return 2 * n.Slot
	}
	return len(n.Call().Out)
}

func (f Form) wellShaped() bool {
	args, axes := len(f.Args), len(f.Axes)
	if rule := f.Op.Rule(); rule != nil {
		return args == rule.Arity
	}
	switch f.Op {
	case Const:
		return args == 0
	case Read:
		return args == 0 && f.Input != nil
	case Position, Length:
		return args == 0 && axes == 1
	case Sum, MaxOver, Pivot, Select:
		return args == 1
	case Gather:
		return args == 2 && axes == 1
	case Scatter:
		return args == 2 && axes >= 1
	case Stack:
		return args >= 1 && axes == 1
	case Carry:
		return args == 0
	case Scan, ReverseScan:
		return f.Slot > 0 && args == 3*f.Slot && axes == 1
	case ODE:
		return f.Slot > 0 && args == 3*f.Slot+solverArgs && axes >= 1
	}
	if f.Op.IsRoutine() {
		return len(f.Shapes) > args
	}
	return f.Op.Draws() && args == drawArity[f.Op]
}

func (n *Node) verify() error {
	if n.Op.Shrinks() {
		if slices.ContainsFunc(n.Args, func(a *Node) bool { return !a.Static() }) {
			return errors.New("only data can be shrunk")
		}
		return nil
	}
	if n.Op.Searches() && n.Args[0].Op == SortRows {
		return nil
	}
	if err := n.Form.verify(); err != nil {
		return err
	}
	switch {
	case n.Op == Gather, n.Op == Scatter:
		if n.Args[1].Type != Int {
			return errors.New("the index is not an integer")
		}
		if n.Op == Scatter && n.Args[0].Dims.With(n.Args[1].Dims...).Without(n.Axes[1:]...).Has(n.Axes[0]) {
			return errors.New("it both keeps and scatters into one dim")
		}
	case n.Op == Stack:
		if size, ok := n.Axes[0].Fixed(); ok && size != len(n.Args) {
			return errors.New("the parts do not fill the dim")
		}
		if slices.ContainsFunc(n.Args, func(a *Node) bool { return a.Dims.Has(n.Axes[0]) }) {
			return errors.New("a part varies over the stacked dim")
		}
	case n.Op.Binds():
		return n.Recurrence().verify()
	}
	return nil
}

func (r Recurrence) verify() error {
	for k, carry := range r.Carries {
		switch {
		case carry.Op != Carry || carry.Binder != r.Binder || carry.Slot != k:
			return fmt.Errorf("state %d is not its own carry", k)
		case r.Inits[k].Inside(r.Binder) || !r.Inits[k].Dims.Within(r.StateDims(k)):
			return fmt.Errorf("the start of state %d does not fit it", k)
		case !r.Steps[k].Dims.Within(carry.Dims):
			return fmt.Errorf("the step of state %d has a dim that the state lacks", k)
		}
	}
	return nil
}
