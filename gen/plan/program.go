// Package plan turns a model into the programs that its generated code runs:
// for each method, what it reads, and which expressions it must work out.
package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcgen-dev/mcgen/ir"
)

// A Plan is a model on its way through the passes.
type Plan struct {
	Model    *ir.Model
	Order    *Order
	Programs []*Program
	Jumps    *Jumps  // nil unless the model has discrete parameters or moves
	Split    *ir.Dim // the rows that threads can share, if any
	NewData  NewData
	Tables   []Table
}

// A Table is a shorter form of some rows of the data, which a term uses in their place.
type Table struct {
	Term     string
	Node     *ir.Node
	From, To *ir.Dim
}

// Shrink returns the dim for the rows of a table, which it makes the first time.
func (p *Plan) Shrink(table *ir.Node, term string) *ir.Dim {
	if i := slices.IndexFunc(p.Tables, func(t Table) bool { return t.Node == table }); i >= 0 {
		return p.Tables[i].To
	}
	g, from := p.Model.Graph, table.Axes[0]
	to := g.NewDim(from.Name+" kept", g.Make(ir.Form{Op: ir.RowCount, Args: []*ir.Node{table}}), from.Pos)
	p.Order.roles[to], p.Tables = p.Order.role(from), append(p.Tables, Table{term, table, from, to})
	return to
}

// Shrunk reports whether d is the rows of a table.
func (p *Plan) Shrunk(d *ir.Dim) bool { return d.Size != nil && d.Size.Op == ir.RowCount }

// String lists the tables and the programs.
func (p *Plan) String() string {
	var text strings.Builder
	for _, t := range p.Tables {
		fmt.Fprintf(&text, "%q uses %s over %s; how many rows remain is known when data is bound\n", t.Term, t.Node.Op, t.From.Name)
	}
	for _, program := range p.Programs {
		text.WriteString(program.String())
	}
	return text.String()
}

// A Kind says which method of the evaluator a program is, and is its name.
type Kind string

// The kinds of program. Package target describes each.
const (
	LogDensity    Kind = "LogDensity" // on the natural scale
	LogProb       Kind = "LogProb"
	LogProbGrad   Kind = "LogProbGrad"
	Grad          Kind = "Grad"
	ToRow         Kind = "ToRow"
	FromRow       Kind = "FromRow"
	LogProbGradIn Kind = "LogProbGradIn"
	Recentre      Kind = "Recentre"
	RecentreGrad  Kind = "RecentreGrad"
	Derive        Kind = "Derive"
	DrawParams    Kind = "DrawParams"
	DrawObserved  Kind = "DrawObserved"
	Pointwise     Kind = "Pointwise"
	Responses     Kind = "Responses" // the observed values, laid out as DrawObserved's
	Omitted       Kind = "Omitted"   // only if a ParamIf's condition is data
	Active        Kind = "Active"
	Piece         Kind = "Piece" // one of the small programs of package jump
)

// Hot reports whether a sampler runs the program at every step.
func (k Kind) Hot() bool { return k == LogProb || k == LogProbGrad || k == Grad || k == LogProbGradIn }

// Plain reports whether the program is left as plain loops, which read best, since it is not run often or draws at random.
func (k Kind) Plain() bool {
	return slices.Contains([]Kind{LogDensity, FromRow, Derive, DrawParams, DrawObserved, Responses, Omitted}, k)
}

// A Program adds up some terms and writes some outputs.
type Program struct {
	Kind          Kind
	Name, Summary string // of a Piece
	Inputs        map[*ir.Input]Input
	Terms         []Term
	Outputs       []Output
	// Wrt holds inputs, each with the place for the terms' derivative in it,
	// until differentiation turns them into outputs.
	Wrt []Output
}

// An Input is where a program finds one of its inputs, and what it calls it.
type Input struct {
	Name string
	Slot Slot
}

// A Term is a scalar part of a program's result.
type Term struct {
	Name, Label string
	Node        *ir.Node
	Faults      *ir.Node // the term is −Inf unless this is 0
}

// An Output is an expression and where it goes.
type Output struct {
	Label string
	Node  *ir.Node
	Slot  Slot
}

// A Slot is one variable's part of a flat vector that a method is given.
type Slot struct {
	Vector   string // the method's parameter, as Go
	Variable string // empty for a Frame's inputs and outputs: one number of the vector, or else all of it
	Index    int
	Row      bool // the vector is a row, not an unconstrained vector
	Axes     []*ir.Dim
}

// NoIndex is the Index of a slot that is a number, not part of a vector.
const NoIndex = -1

// New lays out the programs of a model, which it takes over.
func New(m *ir.Model) (*Plan, error) {
	p, jumps := &Plan{Model: m, Order: newOrder(m)}, needsJumps(m)
	for _, param := range m.Params {
		if jumps { // the metric that such a model learns has no room for a centring
			param.Family = nil
		}
	}
	p.Programs = []*Program{naturalDensity(m), density(m, LogProbGrad), toRow(m), fromRow(m)}
	p.planNewData()
	if p.Tunable() {
		p.Programs = append(p.Programs, density(m, LogProbGradIn), recentre(m), recentreGrad(m))
	}
	if p.Programs = append(p.Programs, simulation(m)...); jumps {
		return p, p.addJumps()
	}
	return p, nil
}

// Tunable reports whether warm-up chooses the centring of any parameter.
func (p *Plan) Tunable() bool {
	for _, param := range p.Model.Params {
		if param.Family != nil {
			return true
		}
	}
	return false
}

// Roots lists the program's expressions: terms, faults and outputs.
func (p *Program) Roots() []*ir.Node {
	var roots []*ir.Node
	for _, field := range p.fields() {
		roots = append(roots, *field)
	}
	return roots
}

// Rewrite replaces the program's Roots by what pass makes of them.
func (p *Program) Rewrite(pass func(roots []*ir.Node) []*ir.Node) {
	results := pass(p.Roots())
	for i, field := range p.fields() {
		*field = results[i]
	}
}

func (p *Program) fields() []**ir.Node {
	var fields []**ir.Node
	for i := range p.Terms {
		fields = append(fields, &p.Terms[i].Node, &p.Terms[i].Faults)
	}
	for i := range p.Outputs {
		fields = append(fields, &p.Outputs[i].Node)
	}
	return fields
}

// String lists the program's IR.
func (p *Program) String() string {
	var roots []ir.Root
	for _, t := range p.Terms {
		roots = append(roots, ir.Root{Label: "term " + t.Label, Node: t.Node})
		if !t.Faults.Is(0) {
			roots = append(roots, ir.Root{Label: "its faults", Node: t.Faults})
		}
	}
	for _, out := range p.Outputs {
		roots = append(roots, ir.Root{Label: fmt.Sprintf("%s[%s]", out.Slot.Vector, cmp.Or(out.Slot.Variable, fmt.Sprint(out.Slot.Index))), Node: out.Node})
	}
	return fmt.Sprintf("== %s\n%s", cmp.Or(p.Name, string(p.Kind)), ir.Listing(roots...))
}

func freeSlot(vector string, p *ir.Param) Slot {
	return Slot{Vector: vector, Variable: p.Name, Axes: p.Free.Axes}
}

func rowSlot(vector string, p *ir.Param) Slot {
	return Slot{Vector: vector, Variable: p.Name, Row: true, Axes: p.Value.Axes}
}

func label(t *ir.Term) string {
	if t.Distribution == "" {
		return fmt.Sprintf("%s: log p += %s", t.Pos, t.Response)
	}
	return fmt.Sprintf("%s: %s ~ %s", t.Pos, t.Response, t.Distribution)
}

func gradientLabel(p *ir.Param) string { return "Gradient in " + p.Name + "." }
