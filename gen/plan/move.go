package plan

import (
	"fmt"
	"slices"

	"github.com/mcgen-dev/mcgen/gen/diff"
	"github.com/mcgen-dev/mcgen/gen/pin"
	"github.com/mcgen-dev/mcgen/gen/shortcut"
	"github.com/mcgen-dev/mcgen/ir"
)

// A Move is a jump.Move.
type Move struct {
	*ir.Move
	Block     *Block
	Shortcuts []Shortcut
}

// A Shortcut is a jump.Shortcut.
type Shortcut struct {
	Branches []bool
	Block    *Block
	Rest     []int
}

// A Block is a jump.Block.
type Block struct {
	Steps    []Step
	Apply    *Program
	Writes   []Write
	Reads    []Read
	Partials []Partial
}

// A Step is a jump.Step.
type Step struct {
	Aux              int
	Draw, LogQ, Test *Program
	Then, Else       *Block
}

// A Write is a jump.Write.
type Write struct {
	Edit             ir.Edit
	Target, Position int
	Value            Result
}

// A Read is a jump.Read.
type Read struct {
	Aux             bool
	Target, Element int
}

// A Partial is a jump.Partial.
type Partial struct {
	Write, Read int
	Value       Result
	Diagonal    bool
}

// A mover plans one move.
type mover struct {
	*jumper
	move *ir.Move
}

func (j *jumper) addMove(move *ir.Move, finder *shortcut.Finder) error {
	m := mover{j, move}
	body, err := m.block(move.Body, move.Name)
	planned := Move{Move: move, Block: body}
	for _, s := range finder.Of(move) {
		planned.Shortcuts = append(planned.Shortcuts, m.shortcut(s))
	}
	j.Jumps.Moves = append(j.Jumps.Moves, planned)
	return err
}

func (m mover) shortcut(s shortcut.Shortcut) Shortcut {
	name := m.move.Name
	for _, taken := range s.Branches {
		name += map[bool]string{true: "_then", false: "_else"}[taken]
	}
	p := m.piece(name+"_shortcut", "works out the log ratio of one path at once", fmt.Sprintf("%s: the Jacobian, and the rows that change.", m.move.Pos))
	p.give(s.LogRatio)
	b := &Block{Apply: p.Program}
	for _, w := range s.Writes {
		b.Writes = append(b.Writes, m.write(p, w, w.Position, w.Value))
	}
	return Shortcut{s.Branches, b, s.Rest}
}

// write gives the position and the value of a write, if it has them.
func (m mover) write(p *piece, w *ir.Write, position, value *ir.Node) Write {
	write := Write{Edit: w.Edit, Target: w.Target}
	if p.label = w.Text; position != nil {
		write.Position = p.give(position).Index
	}
	if value != nil {
		write.Value = p.give(value, m.axesOf(w)...)
	}
	return write
}

func (m mover) piece(name, summary, label string) *piece {
	p := m.newPiece(name, fmt.Sprintf("%s, in the move %s.", summary, m.move.Name))
	for i, aux := range m.move.Aux {
		p.read(aux, Slot{Vector: "f.Aux", Index: i})
	}
	if p.label = label; m.move.Scale != nil {
		p.read(m.move.Scale, Slot{Vector: "f.Scale", Index: NoIndex})
	}
	return p
}

// single is a program with one result.
func (m mover) single(name, summary, label string, n *ir.Node) *Program {
	p := m.piece(name, summary, label)
	p.give(pin.New().At(n, nil))
	return p.Program
}

func (m mover) block(source *ir.Block, name string) (b *Block, err error) {
	b = &Block{}
	for _, s := range source.Steps {
		step := Step{Aux: s.Aux}
		if s.Test == nil {
			aux := m.move.Aux[s.Aux].Name
			step.Draw = m.single(name+"_draw_"+aux, "draws "+aux, s.Text, s.Draw)
			step.LogQ = m.single(name+"_score_"+aux, "is the log density of "+aux, s.Text, s.LogQ)
		} else {
			step.Test = m.single(name+"_test", "chooses a branch", s.Text, s.Test)
			if step.Then, err = m.block(s.Then, name+"_then"); err != nil {
				return nil, err
			}
			if step.Else, err = m.block(s.Else, name+"_else"); err != nil {
				return nil, err
			}
		}
		b.Steps = append(b.Steps, step)
	}
	if len(source.Writes) > 0 {
		err = m.apply(b, source.Writes, name)
	}
	return b, err
}

// apply plans the program that works out a block's new values, and their derivatives in what they read.
func (m mover) apply(b *Block, writes []*ir.Write, name string) error {
	p, pinner := m.piece(name+"_apply", "works out the new values and their Jacobian", ""), pin.New()
	b.Apply = p.Program
	values := make([]*ir.Node, len(writes))
	for i, w := range writes {
		var position *ir.Node
		if w.Position != nil {
			position = pinner.At(w.Position, nil)
		}
		if w.Value != nil {
			values[i] = pinner.At(w.Value, nil)
		}
		b.Writes = append(b.Writes, m.write(p, w, position, values[i]))
	}

	p.label = "What the new values read, and their derivatives in it."
	var leaves []*ir.Node
	var leafAxes [][]*ir.Dim
	for _, use := range pin.Reads(slices.DeleteFunc(slices.Clone(values), func(n *ir.Node) bool { return n == nil })...) {
		if use.Input == m.move.Scale {
			continue
		}
		read, axes := Read{Target: m.sites[use.Input], Element: NoIndex}, use.Input.Axes
		if i := slices.Index(m.move.Aux, use.Input); i >= 0 {
			read.Aux, read.Target = true, i
		}
		if use.Element != nil {
			read.Element, axes = p.give(use.Element).Index, nil
		}
		b.Reads, leaves, leafAxes = append(b.Reads, read), append(leaves, use.Node), append(leafAxes, axes)
	}
	for i, value := range values {
		if value == nil || value.Type == ir.Int {
			continue
		}
		blocks, err := diff.Jacobian(value, m.axesOf(writes[i]), leaves, leafAxes)
		if err != nil {
			return fmt.Errorf("%s: %w", writes[i].Text, err)
		}
		for k, block := range blocks {
			if !block.Node.Is(0) && leaves[k].Type == ir.Real {
				b.Partials = append(b.Partials, Partial{i, k, p.give(block.Node, block.Axes...), block.Diagonal})
			}
		}
	}
	return nil
}

// axesOf returns the axes of what a write sets.
func (m mover) axesOf(w *ir.Write) []*ir.Dim {
	if w.Edit == ir.SetAux {
		return nil
	}
	axes := m.Model.Params[w.Target].Value.Axes
	if w.Edit == ir.Assign {
		return axes
	}
	return axes[1:]
}
