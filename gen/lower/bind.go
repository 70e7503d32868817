package lower

import (
	"slices"

	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/ir"
)

// A Stage is one part of binding the data, after it has been read. The stages
// run in order, so nothing is computed from data before the checks that it relies on.
type Stage struct {
	Items  []*Item
	Fields []*Array // what it fills in
	// Sized, if set, is a dim that now takes its size from the field Size.
	Sized *ir.Dim
	Size  *Array
	// Summary, if set, is a field that new data takes over from the fitted data.
	Summary *Array
	Check   *ir.Check // if that is what the items do
}

// maxOutputs is the most fields that one stage fills in, which bounds the size of its Go function.
const maxOutputs = 64

type binder struct {
	*common
	known map[*ir.Node]bool
	sized map[*ir.Dim]bool
	seen  map[*ir.Node]bool

	summaries map[*ir.Node]bool
}

// bind lowers the checks on the data, and the work for every field that the programs want.
func (c *common) bind(m *ir.Model, summaries map[*ir.Node]bool) {
	b := &binder{common: c, summaries: summaries, known: map[*ir.Node]bool{}, sized: map[*ir.Dim]bool{}, seen: map[*ir.Node]bool{}}
	for _, in := range m.Data {
		c.model.Fields = append(c.model.Fields, c.field(m.Graph.Read(in)))
	}
	for _, check := range m.Checks {
		b.check(check)
	}
	// Whatever the data is given over has to fit, even if nothing reads it.
	for _, in := range m.Inputs() {
		b.size(in.Axes...)
		b.size(in.Into)
	}
	for _, d := range m.Graph.Dims {
		b.size(d)
	}
	var rest []*ir.Node
	for _, field := range c.wanted {
		rest = append(rest, field.Node)
	}
	b.prepare(rest...)
	for chunk := range slices.Chunk(slices.DeleteFunc(rest, b.has), maxOutputs) {
		b.fill(chunk...)
	}
}

func (b *binder) has(n *ir.Node) bool { return b.known[n] || n.Op == ir.Read }

// prepare adds the stages that must precede any that computes the nodes: those
// that size their dims, those that shrink the data, which is done once, and those that summarise it.
func (b *binder) prepare(nodes ...*ir.Node) {
	for _, n := range nodes {
		if b.seen[n] {
			continue
		}
		b.seen[n] = true
		b.prepare(n.Args...)
		b.size(slices.Concat(n.Dims, n.Axes, slices.Concat(n.Shapes...))...)
		if n.Op == ir.Read {
			b.size(n.Input.Into)
		}
		if n.Op.Shrinks() {
			b.fill(n.Args...)
			b.fill(n)
		}
		if b.summaries[n] {
			b.fill(n)
			b.model.Binding = append(b.model.Binding, Stage{Summary: b.field(n)})
		}
	}
}

func (b *binder) size(dims ...*ir.Dim) {
	for _, d := range dims {
		if d == nil || b.sized[d.Root()] {
			continue
		}
		d = d.Root()
		b.sized[d] = true
		if _, fixed := d.FixedRoom(); d.Size != nil && !fixed {
			b.prepare(d.Size)
			b.fill(d.Size)
			b.model.Binding = append(b.model.Binding, Stage{Sized: d, Size: b.field(d.Size)})
		}
	}
}

func (b *binder) lowerer(roots ...*ir.Node) *lowerer {
	l := &lowerer{common: b.common, known: b.known, uses: map[*ir.Node]int{}}
	l.reset()
	unknown := func(n *ir.Node) []*ir.Node {
		if b.has(n) {
			return nil
		}
		return n.Args
	}
	for _, n := range ir.Walk(roots, unknown) {
		for _, a := range unknown(n) {
			l.uses[a]++
		}
	}
	for _, root := range roots {
		l.uses[root]++
	}
	return l
}

// fill adds a stage that stores the nodes in their fields.
func (b *binder) fill(nodes ...*ir.Node) {
	var stage Stage
	l := b.lowerer(nodes...)
	for _, n := range nodes {
		if !b.has(n) && l.offered[n] == nil {
			stage.Fields, l.offered[n] = append(stage.Fields, b.field(n)), b.field(n)
		}
	}
	if len(stage.Fields) == 0 {
		return
	}
	for _, field := range stage.Fields {
		l.deliver(field.Node, field)
	}
	stage.Items = l.finish()
	for _, field := range stage.Fields {
		b.known[field.Node] = true
	}
	b.model.Fields, b.model.Binding = append(b.model.Fields, stage.Fields...), append(b.model.Binding, stage)
}

func (b *binder) check(check *ir.Check) {
	nodes := append([]*ir.Node{check.Holds, check.Value}, check.Bounds...)
	b.prepare(nodes...)
	l := b.lowerer(nodes...)
	step := l.newStep(Check, ir.SetOf(check.Axes...))
	step.Check = check
	for _, n := range nodes {
		l.scalar(step, n)
	}
	l.add(step)
	b.model.Binding = append(b.model.Binding, Stage{Items: l.finish(), Check: check})
}

// Alone lowers one number as a function that stands alone: in plain loops, and with nothing worked out beforehand.
func Alone(order *plan.Order, inputs map[*ir.Input]plan.Input, n *ir.Node, result plan.Slot) []*Item {
	l := (&binder{common: &common{order: order}, known: map[*ir.Node]bool{}}).lowerer(n)
	l.inputs = inputs
	l.deliver(n, slotArray("result", result))
	return l.finish()
}
