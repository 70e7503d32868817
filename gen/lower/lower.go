package lower

import (
	"slices"
	"strings"

	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/ir"
)

// A Model is a plan as loops.
type Model struct {
	Routines []*Routine
	Binding  []Stage
	Fields   []*Array // what the model holds, in the order in which it is bound
	Kept     map[*Array]bool
	Elements map[*ir.Node]*Array // the fields that hold each plan.Access's Elements
	Indexes  []*Index
}

// A Routine is a program as loops. A long one comes in parts, since the Go
// compiler takes more than linear time over a function.
type Routine struct {
	*plan.Program
	Parts         [][]*Item
	Temps, Spills int
}

// Lower lowers every program of p, and then the work that they leave to binding.
func Lower(p *plan.Plan) *Model {
	c := &common{order: p.Order, fields: map[*ir.Node]*Array{}, indexes: map[indexKey]*Index{}, model: &Model{Kept: map[*Array]bool{}}}
	for _, program := range p.Programs {
		c.model.Routines = append(c.model.Routines, c.routine(program))
	}
	if p.Jumps != nil {
		c.wantElements(p.Jumps)
	}
	for _, field := range c.wanted {
		c.model.Kept[field] = true
	}
	for _, index := range c.model.Indexes {
		index.Positions = c.field(index.Node)
	}
	c.subject = ""
	c.bind(p.Model, p.NewData.Kept)
	return c.model
}

func (c *common) wantElements(j *plan.Jumps) {
	c.model.Elements = map[*ir.Node]*Array{}
	formulas := slices.Clone(j.Terms)
	for _, site := range j.Sites {
		if site.Presence != nil {
			formulas = append(formulas, *site.Presence)
		}
	}
	for _, f := range formulas {
		for _, access := range f.Reads {
			if access.Elements != nil {
				c.model.Elements[access.Elements] = c.field(access.Elements)
			}
		}
	}
}

// common is what the programs of a model share.
type common struct {
	order   *plan.Order
	model   *Model
	fields  map[*ir.Node]*Array
	subject string   // the term or variable being worked on
	wanted  []*Array // the fields that something reads, in order
	indexes map[indexKey]*Index
}

type indexKey struct {
	positions *ir.Node
	into      *ir.Dim
}

// field returns the place in the model of a node that depends only on data.
func (c *common) field(n *ir.Node) *Array {
	if c.fields[n] == nil {
		c.fields[n] = c.newField(n)
		c.wanted = append(c.wanted, c.fields[n])
	}
	return c.fields[n]
}

func (c *common) newField(n *ir.Node) *Array {
	return &Array{Name: n.Name, Subject: c.subject, Node: n, Place: Field, Axes: c.order.Layout(n.Dims), dims: n.Dims, pinned: true}
}

func (c *common) index(positions *ir.Node, into *ir.Dim) *Index {
	key := indexKey{positions, into.Root()}
	if c.indexes[key] == nil {
		c.indexes[key] = &Index{Node: positions, Into: key.into}
		c.model.Indexes = append(c.model.Indexes, c.indexes[key])
	}
	return c.indexes[key]
}

func (c *common) routine(p *plan.Program) *Routine {
	l := c.newLowerer(p.Roots())
	l.inputs, l.blocked = p.Inputs, !p.Kind.Plain()

	slots := make([]*Array, len(p.Outputs))
	for i, out := range p.Outputs {
		slots[i] = slotArray(strings.TrimPrefix(out.Slot.Vector, "f.")+"_"+out.Slot.Variable, out.Slot)
		l.offer(out.Node, slots[i])
	}
	for i, t := range p.Terms {
		l.label, c.subject = t.Label, t.Name
		step := l.newStep(Term, nil)
		step.Node, step.Faults, step.TermIndex = t.Node, t.Faults, i
		l.scalar(step, t.Node)
		l.scalar(step, t.Faults)
		l.add(step)
	}
	for i, out := range p.Outputs {
		if l.label, c.subject = out.Label, out.Slot.Variable; out.Slot.Vector == "grad" {
			c.subject = "d_" + c.subject
		}
		l.deliver(out.Node, slots[i])
	}
	r := &Routine{Program: p}
	items := l.finish()
	r.Temps = assignTemps(items)
	r.Parts, r.Spills = split(items)
	return r
}

func slotArray(name string, slot plan.Slot) *Array {
	return &Array{Name: name, Place: InSlot, Slot: slot, Axes: slot.Axes, dims: ir.SetOf(slot.Axes...), pinned: true}
}
