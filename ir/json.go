package ir

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// formatVersion is the version of the JSON form of a Model.
const formatVersion = 1

// A document is a Model as JSON. Nodes and dims are written once, in tables,
// and referred to by ID.
type document struct {
	Version int
	Model   *plainModel
	Dims    []dimRecord
	Nodes   []nodeRecord
}

type plainModel Model

type dimRecord struct {
	Name string
	Pos  Pos
	Size *Node `json:",omitempty"`
	Live *Node `json:",omitempty"`
	Of   *Dim  `json:",omitempty"`
}

type nodeRecord struct {
	ID     int
	Op     Op
	Name   string   `json:",omitempty"`
	Args   []*Node  `json:",omitempty"`
	Value  number   `json:",omitempty"`
	Input  int      `json:",omitempty"` // place in Model.Inputs
	Axes   []*Dim   `json:",omitempty"`
	Shapes [][]*Dim `json:",omitempty"`
	Binder int      `json:",omitempty"`
	Slot   int      `json:",omitempty"`
}

// A number is written as text, since JSON has no infinities.
type number float64

func (x number) MarshalText() ([]byte, error) {
	return strconv.AppendFloat(nil, float64(x), 'g', -1, 64), nil
}

func (x *number) UnmarshalText(text []byte) error {
	v, err := strconv.ParseFloat(string(text), 64)
	*x = number(v)
	return err
}

type intervalRecord struct {
	Lo, Hi       number
	Strict, Wild bool
}

// MarshalJSON writes the ends as text.
func (a Interval) MarshalJSON() ([]byte, error) {
	return json.Marshal(intervalRecord{number(a.Lo), number(a.Hi), a.Strict, a.Wild})
}

// UnmarshalJSON reads what MarshalJSON writes.
func (a *Interval) UnmarshalJSON(src []byte) error {
	var r intervalRecord
	err := json.Unmarshal(src, &r)
	*a = Interval{float64(r.Lo), float64(r.Hi), r.Strict, r.Wild}
	return err
}

// MarshalJSON writes n's ID.
func (n *Node) MarshalJSON() ([]byte, error) { return json.Marshal(n.ID) }

// UnmarshalJSON reads an ID, which Model.UnmarshalJSON then looks up.
func (n *Node) UnmarshalJSON(src []byte) error { return json.Unmarshal(src, &n.ID) }

// MarshalJSON writes d's ID.
func (d *Dim) MarshalJSON() ([]byte, error) { return json.Marshal(d.ID) }

// UnmarshalJSON reads an ID, which Model.UnmarshalJSON then looks up.
func (d *Dim) UnmarshalJSON(src []byte) error { return json.Unmarshal(src, &d.ID) }

// MarshalJSON writes the model and the nodes that it uses.
func (m *Model) MarshalJSON() ([]byte, error) {
	doc := document{Version: formatVersion, Model: (*plainModel)(m)}
	for _, d := range m.Graph.Dims {
		doc.Dims = append(doc.Dims, dimRecord{d.Name, d.Pos, d.Size, d.Live, d.Of})
	}
	places := map[*Input]int{}
	for i, in := range m.Inputs() {
		places[in] = i
	}
	nodes := Reach(m.Roots()...)
	slices.SortFunc(nodes, func(a, b *Node) int { return a.ID - b.ID })
	for _, n := range nodes {
		doc.Nodes = append(doc.Nodes,
			nodeRecord{n.ID, n.Op, n.Name, n.Args, number(n.Value), places[n.Input], n.Axes, n.Shapes, n.Binder, n.Slot})
	}
	return json.Marshal(doc)
}

// Clone returns a copy of m in a graph of its own.
func (m *Model) Clone() (*Model, error) {
	src, err := m.MarshalJSON()
	if err != nil {
		return nil, err
	}
	clone := new(Model)
	return clone, clone.UnmarshalJSON(src)
}

// UnmarshalJSON reads and verifies a model.
func (m *Model) UnmarshalJSON(src []byte) error {
	if len(src) > maxJSON {
		return fmt.Errorf("the model takes %d bytes as JSON, and the limit is %d", len(src), maxJSON)
	}
	*m = Model{Graph: NewGraph()}
	doc := document{Model: (*plainModel)(m)}
	if err := json.Unmarshal(src, &doc); err != nil {
		return err
	}
	if doc.Version != formatVersion {
		return fmt.Errorf("the model has format version %d, and this mcgen reads version %d", doc.Version, formatVersion)
	}
	if err := checkCount(len(doc.Nodes) + len(doc.Dims)); err != nil {
		return err
	}
	if m.hasNull() {
		return errors.New("the model has a null where a declaration belongs")
	}
	l := linker{model: m, nodes: map[int]*Node{}}
	l.link(doc)
	if l.err != nil {
		return l.err
	}
	if err := Verify(m.Roots()...); err != nil {
		return err
	}
	if err := m.CheckShapes(); err != nil {
		return err
	}
	return m.audit()
}

func (m *Model) hasNull() bool {
	incomplete := func(b *Block) bool {
		return b == nil || slices.Contains(b.Steps, nil) || slices.Contains(b.Writes, nil)
	}
	if slices.ContainsFunc(m.Moves, func(move *Move) bool { return move == nil || slices.ContainsFunc(move.Blocks(), incomplete) }) {
		return true
	}
	return slices.Contains(m.Params, nil) || slices.Contains(m.Inputs(), nil) || slices.Contains(m.Terms, nil) ||
		slices.Contains(m.Deterministics, nil) || slices.Contains(m.Checks, nil)
}

// A linker replaces the IDs in a decoded document by what they stand for.
type linker struct {
	model *Model
	nodes map[int]*Node
	err   error // the first fault
}

func (l *linker) link(doc document) {
	sized := l.linkDims(doc.Dims)
	for _, field := range l.model.dimFields() {
		l.dim(field)
	}
	inputs := l.model.Inputs()
	for _, r := range doc.Nodes {
		if l.linkNode(r, inputs); l.err != nil {
			return
		}
		for _, size := range sized[r.ID] {
			*size = l.nodes[r.ID]
		}
	}
	required, optional := l.model.nodeFields()
	for _, field := range required {
		l.node(field)
	}
	for _, field := range optional {
		if *field != nil {
			l.node(field)
		}
	}
}

// linkDims makes the dims, and returns their fields that await a node, by its ID.
func (l *linker) linkDims(records []dimRecord) map[int][]**Node {
	sized := map[int][]**Node{}
	for _, r := range records {
		if r.Of != nil {
			l.dim(&r.Of)
		}
		d := l.model.Graph.NewDim(r.Name, nil, r.Pos)
		if d.Of = r.Of; d.Of != nil {
			d.Of.twin = d
		} else if r.Size != nil {
			sized[r.Size.ID] = append(sized[r.Size.ID], &d.Size)
			if r.Live != nil {
				sized[r.Live.ID] = append(sized[r.Live.ID], &d.Live)
			}
		}
	}
	return sized
}

func (l *linker) linkNode(r nodeRecord, inputs []*Input) {
	for i := range r.Args {
		l.node(&r.Args[i])
	}
	for _, axes := range slices.Concat(r.Shapes, [][]*Dim{r.Axes}) {
		for i := range axes {
			l.dim(&axes[i])
		}
	}
	form := Form{Op: r.Op, Args: r.Args, Value: float64(r.Value), Axes: r.Axes, Shapes: r.Shapes, Binder: r.Binder, Slot: r.Slot}
	if r.Op == Read && r.Input >= 0 && r.Input < len(inputs) {
		form.Input = inputs[r.Input]
	}
	if l.err != nil {
		return
	}
	if err := form.verify(); err != nil {
		l.fail("node %d: %w", r.ID, err)
		return
	}
	g := l.model.Graph
	g.binders = max(g.binders, r.Binder)
	l.nodes[r.ID] = g.Make(form).Named(r.Name)
}

func (l *linker) node(field **Node) {
	if *field == nil || l.nodes[(*field).ID] == nil {
		l.fail("the model refers to a node that it has not defined")
		return
	}
	*field = l.nodes[(*field).ID]
}

func (l *linker) dim(field **Dim) {
	dims := l.model.Graph.Dims
	if *field == nil || (*field).ID < 0 || (*field).ID >= len(dims) {
		l.fail("the model refers to a dim that it has not defined")
		return
	}
	*field = dims[(*field).ID]
}

func (l *linker) fail(format string, args ...any) {
	if l.err == nil {
		l.err = fmt.Errorf(format, args...)
	}
}
