package plan

import (
	"fmt"
	"slices"

	"github.com/mcgen-dev/mcgen/gen/pin"
	"github.com/mcgen-dev/mcgen/gen/shortcut"
	"github.com/mcgen-dev/mcgen/ir"
)

// Jumps describes the small programs of a model that has discrete parameters or
// moves. It mirrors package jump, which says what each is for.
type Jumps struct {
	Sizes []*Program // one for each dim that changes size, in order
	Sites []Site
	Terms []Formula
	Moves []Move

	Outs   int
	Arrays [][][]*ir.Dim // the shapes that each array has to hold
}

// A Formula is a jump.Formula.
type Formula struct {
	Whole, Row *Program
	Rows       *Program
	Shape      []*ir.Dim
	Reads      []Access
}

// An Access is a jump.Access.
type Access struct {
	Site     int
	Elements *ir.Node // data over the formula's Shape, or nil
}

// A Site is a jump.Site.
type Site struct {
	*ir.Param
	Rough, Whole, SizesDims     bool
	Shape, Unit                 []*ir.Dim
	SizedBy                     []int
	Presence                    *Formula
	Length, Bounds, Draw, Prior *Program
}

// A jumper builds Jumps.
type jumper struct {
	*Plan
	sites map[*ir.Input]int
	local map[int]bool // the sites that can change an element at a time
}

// needsJumps reports whether gradients alone cannot sample the model.
func needsJumps(m *ir.Model) bool {
	return len(m.Moves) > 0 || slices.ContainsFunc(m.Params, (*ir.Param).Discrete) || len(roughInputs(m, false)) > 0
}

// roughInputs finds the continuous parameters that reach an index, or if asked a count, through a comparison.
func roughInputs(m *ir.Model, counts bool) map[*ir.Input]bool {
	var densities, integers, comparisons []*ir.Node
	for _, t := range m.AllTerms() {
		densities = append(densities, t.LogProb)
	}
	ir.Walk(densities, func(n *ir.Node) []*ir.Node {
		switch {
		case n.Static() || n.Boolean():
			return nil
		case n.Op == ir.Where:
			return n.Args[1:]
		case n.Op == ir.Gather, n.Op == ir.Scatter:
			integers = append(integers, n.Args[1])
		case counts && n.Op == ir.Sum && n.Type == ir.Int:
			integers = append(integers, n)
		}
		return n.Args
	})
	for _, n := range ir.Reach(integers...) {
		if (n.Op == ir.Lt || n.Op == ir.Le) && (n.Args[0].Type == ir.Real || n.Args[1].Type == ir.Real) {
			comparisons = append(comparisons, n)
		}
	}
	rough, compared := map[*ir.Input]bool{}, ir.Reach(comparisons...)
	for _, p := range m.Params {
		// A single element cannot move where the prior ties it to others exactly.
		free := slices.Equal(p.Free.Axes, p.Value.Axes)
		if free && slices.Contains(compared, m.Graph.Read(p.Value)) {
			rough[p.Value] = true
		}
	}
	return rough
}

func (p *Plan) addJumps() error {
	m := p.Model
	p.Jumps = &Jumps{}
	j := &jumper{Plan: p, sites: map[*ir.Input]int{}, local: map[int]bool{}}
	rough := roughInputs(m, true)
	for i, param := range m.Params {
		j.sites[param.Value] = i
		j.local[i] = param.Discrete() || rough[param.Value] || param.Exists != nil
	}
	for _, move := range m.Moves {
		for _, block := range move.Blocks() {
			for _, w := range block.Writes {
				j.local[w.Target] = j.local[w.Target] || w.Edit == ir.Replace
			}
		}
	}
	sizing := j.addSizes()
	for i, param := range m.Params {
		site := j.site(param)
		site.Rough, site.SizesDims = rough[param.Value], slices.Contains(sizing, i)
		p.Jumps.Sites = append(p.Jumps.Sites, site)
	}
	j.addTerms()
	finder := shortcut.NewFinder(m)
	for _, move := range m.Moves {
		if err := j.addMove(move, finder); err != nil {
			return err
		}
	}
	p.Programs = append(p.Programs, active(m))
	return nil
}

// A piece is one of the small programs, in the making.
type piece struct {
	builder
	jumps        *Jumps
	label        string
	outs, arrays int
}

func (j *jumper) newPiece(name, summary string) *piece {
	b := newBuilder(j.Model, Piece)
	b.Name, b.Summary = name, summary
	for _, p := range j.Model.Params {
		b.read(p.Value, stateSlot(p))
	}
	j.Programs = append(j.Programs, b.Program)
	return &piece{builder: b, jumps: j.Jumps}
}

func stateSlot(p *ir.Param) Slot { return rowSlot("e.state", p) }

// at returns the frame's position along each of dims.
func (p *piece) at(dims []*ir.Dim) pin.Point {
	point := pin.Point{}
	for i, d := range dims {
		point[d] = p.read(&ir.Input{Name: d.Name + "_at", Kind: ir.IntVariable, Range: ir.NonNegative}, Slot{Vector: "f.At", Index: i})
	}
	return point
}

// A Result is a jump.Result.
type Result struct {
	Array bool
	Index int
}

// give adds an output over axes: the next number of the frame, or its next array.
func (p *piece) give(n *ir.Node, axes ...*ir.Dim) Result {
	if len(axes) > 0 {
		return p.giveArray(n, axes)
	}
	p.Outputs = append(p.Outputs, Output{p.label, n, Slot{Vector: "f.Out", Index: p.outs}})
	p.outs++
	p.jumps.Outs = max(p.jumps.Outs, p.outs)
	return Result{Index: p.outs - 1}
}

func (p *piece) giveArray(n *ir.Node, axes []*ir.Dim) Result {
	k := p.arrays
	p.arrays++
	if k == len(p.jumps.Arrays) {
		p.jumps.Arrays = append(p.jumps.Arrays, nil)
	}
	p.jumps.Arrays[k] = append(p.jumps.Arrays[k], axes)
	p.Outputs = append(p.Outputs, Output{p.label, n, Slot{Vector: fmt.Sprintf("f.Arrays[%d]", k), Axes: axes}})
	return Result{true, k}
}

// addSizes adds the programs that work out the current sizes, and returns the sites that they read.
func (j *jumper) addSizes() (sizing []int) {
	for _, d := range j.Model.Graph.Dims {
		if d.Live != nil {
			p := j.newPiece("resize_"+d.Name, "works out the current size of "+d.Name+".")
			p.Outputs = []Output{{Node: d.Live, Slot: Slot{Vector: "e.live", Index: len(j.Jumps.Sizes)}}}
			j.Jumps.Sizes, sizing = append(j.Jumps.Sizes, p.Program), append(sizing, j.sitesUnder(d.Live)...)
		}
	}
	return sizing
}

// sitesUnder lists the sites that roots read, themselves or through the size of a dim.
func (j *jumper) sitesUnder(roots ...*ir.Node) (sites []int) {
	for _, n := range ir.Walk(roots, func(n *ir.Node) []*ir.Node { return append(currentSizes(n), n.Args...) }) {
		if i, ok := j.sites[n.Input]; ok {
			sites = append(sites, i)
		}
	}
	slices.Sort(sites)
	return sites
}

// currentSizes returns the sizes of the dims that n runs along, if they change.
func currentSizes(n *ir.Node) (sizes []*ir.Node) {
	for _, d := range n.Axes {
		if d.Resizes() && !n.Static() && n.Op != ir.Gather {
			sizes = append(sizes, d.Root().Live)
		}
	}
	return sizes
}

func (j *jumper) site(p *ir.Param) Site {
	axes := p.Value.Axes
	s := Site{Param: p, Shape: axes, Whole: p.Resizes() && !slices.Contains(p.Over, axes[0])}
	if slices.Equal(p.Over, axes[:len(p.Over)]) {
		s.Shape, s.Unit = p.Over, axes[len(p.Over):]
	}
	unit := func(name, summary string) (*piece, func(*ir.Node) *ir.Node) {
		b, pinner := j.newPiece(p.Name+"_"+name, fmt.Sprintf(summary, p.Name)), pin.New()
		b.label = label(&p.Term)
		at := b.at(s.Shape)
		return b, func(n *ir.Node) *ir.Node { return pinner.At(n, at) }
	}
	if p.Resizes() {
		b := j.newPiece(p.Name+"_length", "is the current length of "+p.Name+".")
		b.give(axes[0].Length())
		s.Length, s.SizedBy = b.Program, j.sitesUnder(axes[0].Root().Live)
	}
	if p.Exists != nil {
		b := j.newPiece(p.Name+"_exists", "is not 0 if a unit of "+p.Name+" exists.")
		at := b.at(s.Shape)
		row := pin.New().At(p.Exists, at)
		b.give(row)
		// Elements are listed as the compiler lays arrays out, which must be as the site's own rows are.
		s.Presence = &Formula{Row: b.Program, Shape: s.Shape,
			Reads: j.accesses(row, nil, at, s.Shape, slices.Equal(j.Order.Layout(ir.SetOf(s.Shape...)), s.Shape))}
	}
	if p.Discrete() {
		b, pinned := unit("bounds", "gives the least and greatest value of an element of %s.")
		b.give(pinned(p.Lower))
		b.give(pinned(p.Upper))
		s.Bounds = b.Program
	}
	if (p.Discrete() || p.Exists != nil || p.Resizes()) && !s.Whole {
		b, pinned := unit("prior_at", "is the log prior density of a unit of %s.")
		b.give(pinned(p.LogProb))
		if s.Prior = b.Program; p.Draw != nil {
			b, pinned = unit("draw", "draws a unit of %s from its prior.")
			b.giveArray(pinned(p.Draw), s.Unit)
			s.Draw = b.Program
		}
	}
	return s
}

// active marks the entries of the unconstrained vector that exist.
func active(m *ir.Model) *Program {
	b := newBuilder(m, Active)
	for _, p := range m.Params {
		exists := m.Graph.Const(1)
		if p.Exists != nil {
			exists = p.Exists
		}
		if !p.Discrete() {
			b.Outputs = append(b.Outputs, Output{paramLabel(p), exists, freeSlot("mask", p)})
		}
	}
	return b.Program
}
