package sites

import (
	"fmt"

	"github.com/mcgen-dev/mcgen/runtime/internal/accept"
	"github.com/mcgen-dev/mcgen/runtime/jump"
)

// A linearisation is the Jacobian of a pass, without the values that it only copies. A
// value is known by its place in the state, and auxiliary ones come after the state.
type linearisation struct {
	accept.Jacobian
	inputs, outputs []int   // by column and by row
	columnOf        []int32 // by value: 1 + its column, or 0
	rows            []rowOf // of the block in hand
	firstRow        []int   // by write: where its rows start
	simplexes       bool
}

// A rowOf ties a row to one of the numbers in a write's value.
type rowOf struct{ offset, row int }

// linearise builds the Jacobian of a pass, and decides which of the ceased units are removed.
func (m *Move) linearise(p *pass) {
	l := &m.linear
	for _, input := range l.inputs {
		l.columnOf[input] = 0
	}
	l.Reset()
	l.inputs, l.outputs, l.simplexes = l.inputs[:0], l.outputs[:0], false
	m.findColumns(p)
	for _, b := range p.from.blocks {
		m.findRows(p, b)
		for i := range b.Partials {
			m.addPartial(b, &b.Partials[i])
		}
	}
	for i := range p.change.ceased {
		m.classify(p, &p.change.ceased[i])
	}
}

func (l *linearisation) addColumn(input, simplex int) {
	if l.columnOf[input] == 0 {
		l.inputs, l.columnOf[input] = append(l.inputs, input), int32(1+l.AddColumn(simplex))
	}
}

// findColumns lists the old real values that are not copied: those that cease to
// exist, are overwritten, or are used up.
func (m *Move) findColumns(p *pass) {
	s, c, l := m.state, p.change, &m.linear
	for _, u := range c.ceased {
		if site := s.sites[u.site]; !site.Discrete {
			for e := u.index * site.width; e < (u.index+1)*site.width; e++ {
				l.addColumn(site.start+e, site.simplex(e))
			}
		}
	}
	for _, site := range p.edited {
		if !site.Discrete {
			l.simplexes = l.simplexes || site.Simplex
			m.findOverwritten(c, site)
		}
	}
	for i, aux := range m.described.Aux {
		if !aux.Discrete && p.from.declared[i] && (p.setBy[i] != nil || !p.to.declared[i]) {
			l.addColumn(len(s.x)+i, accept.Free)
		}
	}
}

func (m *Move) findOverwritten(c *Change, site *site) {
	d := &c.drafts[site.id]
	if site.alive != nil {
		c.undo()
		defer c.redo()
	}
	for i, e := range d.edits {
		from, to := 0, 0
		switch e.op {
		case jump.Assign:
			to = c.oldLength(site)
		case jump.Replace:
			if old, _ := d.origin(e.position, i); old != nowhere {
				from, to = old, old+1
			}
		}
		for element := from * site.stride; element < to*site.stride; element++ {
			if site.alive == nil || site.has(element) {
				m.linear.addColumn(site.start+element, site.simplex(element))
			}
		}
	}
}

func (c *Change) oldLength(site *site) int {
	for _, l := range c.lengths {
		if l.site == site.id && !c.undone {
			return l.other
		}
	}
	return site.length
}

// findRows lists the real values that a block writes and that exist afterwards.
func (m *Move) findRows(p *pass, b *block) {
	l := &m.linear
	l.rows, l.firstRow = l.rows[:0], append(l.firstRow[:0], 0)
	for i := range b.writes {
		switch w := &b.writes[i]; {
		case w.site == nil:
			if !m.described.Aux[w.Target].Discrete && p.setBy[w.Target] == w && p.to.declared[w.Target] {
				l.addRow(0, len(m.state.x)+w.Target, accept.Free)
			}
		case w.site.Discrete, w.Op == jump.Delete:
		case w.Op == jump.Assign:
			for position := range p.change.oldLength(w.site) {
				l.addPosition(p.change, w, position, position*w.site.stride)
			}
		default:
			l.addPosition(p.change, w, p.change.drafts[w.Target].edits[w.edit].position, 0)
		}
		l.firstRow = append(l.firstRow, len(l.rows))
	}
}

func (l *linearisation) addPosition(c *Change, w *write, position, offset int) {
	site := w.site
	final, overwritten := c.drafts[site.id].follow(position, w.edit+1)
	if final == nowhere || overwritten {
		return
	}
	for i := range site.stride {
		if element := final*site.stride + i; site.has(element) {
			l.addRow(offset+i, site.start+element, site.simplex(element))
		}
	}
}

func (l *linearisation) addRow(offset, output, simplex int) {
	l.rows, l.outputs = append(l.rows, rowOf{offset, l.AddRow(simplex)}), append(l.outputs, output)
}

// span returns the values that a read covers.
func (m *Move) span(b *block, read jump.Read) (first, count int) {
	if read.Aux {
		return len(m.state.x) + read.Target, 1
	}
	site := m.state.sites[read.Target]
	if read.Element == jump.All {
		return site.start, site.size
	}
	if element := b.frame.Out[read.Element]; element >= 0 && element < float64(site.size) {
		return site.start + int(element), 1
	}
	return 0, 0
}

func (m *Move) addPartial(b *block, partial *jump.Partial) {
	l := &m.linear
	first, count := m.span(b, b.Reads[partial.Read])
	columns, values := l.columnOf[first:first+count], b.result(partial.Value)
	for _, r := range l.rows[l.firstRow[partial.Write]:l.firstRow[partial.Write+1]] {
		if partial.Diagonal {
			if r.offset < count && columns[r.offset] > 0 {
				l.Add(r.row, int(columns[r.offset]-1), values[r.offset])
			}
			continue
		}
		for i, column := range columns {
			if column > 0 {
				l.Add(r.row, int(column-1), values[r.offset*count+i])
			}
		}
	}
}

// classify marks a ceased unit as removed if its value flows on. If it is dropped, it has no columns.
func (m *Move) classify(p *pass, u *unit) {
	site, l := m.state.sites[u.site], &m.linear
	start := site.start + u.index*site.width
	u.removed = site.Draw == nil
	if site.Discrete {
		for _, b := range p.from.blocks {
			for _, read := range b.Reads {
				first, count := m.span(b, read)
				u.removed = u.removed || first < start+site.width && start < first+count
			}
		}
		return
	}
	columns := l.columnOf[start : start+site.width]
	for _, column := range columns {
		u.removed = u.removed || l.Flows(int(column-1))
	}
	for _, column := range columns {
		if !u.removed {
			l.Drop(int(column - 1))
		}
	}
}

// nameOf names a value: an element of the state, or an auxiliary value.
func (m *Move) nameOf(value int) string {
	if aux := value - len(m.state.x); aux >= 0 {
		return fmt.Sprintf("aux %q", m.described.Aux[aux].Name)
	}
	return m.state.nameAt(value)
}

func (m *Move) notSquare(p *pass) error {
	dropped := map[int]bool{}
	for _, place := range p.change.droppedPlaces() {
		dropped[place] = true
	}
	var inputs, outputs []string
	for _, input := range m.linear.inputs {
		if !dropped[input] {
			inputs = append(inputs, m.nameOf(input))
		}
	}
	for _, output := range m.linear.outputs {
		outputs = append(outputs, m.nameOf(output))
	}
	return m.fault("", accept.NotSquare(inputs, outputs))
}
