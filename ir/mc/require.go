package mc

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/ir/interp"
)

// A requirement is a condition on a value, with the words for when it fails:
// "<subject> is <value>, but <want>".
type requirement struct {
	holds   Expr
	value   Expr
	subject string // the value's formula if empty
	want    string
	bounds  []Expr // fill the "{}" in want

	// dataOnly is set where a failure would make the density NaN, and so −Inf, anyway.
	dataOnly bool
}

// require enforces r as early as it can be known: now if it is constant, and at
// binding if it is data. Otherwise it returns the number of failures, for the density to heed.
func (m *Model) require(r requirement) (faults Expr) {
	holds := r.holds.in(m)
	switch {
	case !holds.Static():
		if !r.dataOnly {
			return Sum(Not(r.holds))
		}
	case holds.Range.Lo == 1 || m.checked[holds]:
	case holds.Stage == ir.Constant && m.allConstant(r):
		m.checkConstant(r)
	default:
		m.checked[holds] = true
		m.ir.Checks = append(m.ir.Checks, m.check(r))
	}
	return num(0)
}

// requireAll enforces each requirement where cond holds, and counts the failures as require does.
func (m *Model) requireAll(cond Expr, needs []requirement) (faults Expr) {
	faults = num(0)
	for _, r := range needs {
		if !r.dataOnly || cond.static() {
			r.holds = Or(Not(cond), r.holds)
		}
		faults = faults.Add(m.require(r))
	}
	return faults
}

func (m *Model) allConstant(r requirement) bool {
	for _, x := range append([]Expr{r.value}, r.bounds...) {
		if x.in(m).Stage != ir.Constant {
			return false
		}
	}
	return true
}

func (m *Model) check(r requirement) *ir.Check {
	check := &ir.Check{Pos: here(), Holds: r.holds.in(m), Value: r.value.in(m), Bounds: m.nodes(r.bounds),
		Subject: cmp.Or(r.subject, r.value.String()), Want: r.want}
	dims := check.Holds.Dims.With(check.Value.Dims...)
	for _, bound := range check.Bounds {
		dims = dims.With(bound.Dims...)
	}
	own := ir.Dims(r.value.axes()).Shared(dims...)
	check.Axes = append(own, dims.Without(own...)...)
	return check
}

func (m *Model) checkConstant(r requirement) {
	check := m.check(r)
	env := interp.Env{}
	for p := range env.Points(nil, check.Axes) {
		if env.At(check.Holds, p) != 0 {
			continue
		}
		want := check.Want
		for _, bound := range check.Bounds {
			want = strings.Replace(want, "{}", strconv.FormatFloat(env.At(bound, p), 'g', 12, 64), 1)
		}
		value := num(env.At(check.Value, p))
		if check.Subject != value.String() {
			fail("%s is %s, but %s", check.Subject, value, want).try("correct the constants that it comes from")
		}
		mistake := fail("%s is not allowed: %s", value, want)
		if value.is(0) {
			mistake.try("change that number; if it is a ratio, note that 1/2 is 0 in Go, and 1.0/2 is 0.5")
		}
		mistake.try("change that number")
	}
}

// picksOutOfRange counts the picks under the nodes whose index, made of parameters, is out of range.
func (m *Model) picksOutOfRange(nodes ...*ir.Node) Expr {
	faults := num(0)
	if len(m.inRange) > 0 {
		for _, n := range ir.Reach(nodes...) {
			if need, ok := m.inRange[n]; ok {
				faults = faults.Add(m.require(need))
			}
		}
	}
	return faults
}

// settle enforces the requirements that the data decides, and is 1 where the rest hold all along inner.
func (m *Model) settle(needs []requirement, inner ir.Dims) Expr {
	var unsettled []requirement
	for _, need := range needs {
		if need.holds.sound().static() {
			m.require(need)
		} else {
			unsettled = append(unsettled, need)
		}
	}
	return allHold(unsettled, inner)
}

// allHold is 1 where every requirement holds at every position along inner.
func allHold(needs []requirement, inner ir.Dims) Expr {
	all := num(1)
	for _, r := range needs {
		holds := r.holds.sound()
		if over := holds.dims.Shared(inner...); len(over) > 0 {
			holds = Not(Not(holds).reduce(ir.Sum, over...))
		}
		if !r.dataOnly || holds.static() {
			all = And(all, holds)
		}
	}
	return all
}
