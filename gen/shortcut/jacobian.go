package shortcut

import (
	"math/bits"
	"slices"

	"github.com/mcgen-dev/mcgen/gen/diff"
	"github.com/mcgen-dev/mcgen/ir"
)

// largestJacobian bounds a determinant's expansion, which can double with each row.
const largestJacobian = 8

// An exchange is the values of one variable that a proposal uses up, and those that it leaves in their place.
type exchange struct {
	taken, given []*ir.Node
	simplex      bool
}

// exchange follows each edit of a vector back to the element that it removes or overwrites.
func (p *proposal) exchange(param *ir.Param) (e exchange, ok bool) {
	old, edits := p.model.Graph.Read(param.Value), p.edits[param.Value]
	if value := p.numbers[param.Value]; value != nil {
		return exchange{taken: []*ir.Node{old}, given: []*ir.Node{value}}, true
	}
	lost := map[*ir.Write]bool{}
	for i, w := range edits {
		if w.Edit == ir.Insert {
			continue
		}
		switch position, writer, ok := p.origin(linearOf(w.Position), edits[:i]); {
		case !ok:
			return e, false
		case writer != nil:
			lost[writer] = true
		default:
			e.taken = append(e.taken, element(old, nil, position.node(old.Graph())))
		}
	}
	for _, w := range edits {
		if w.Edit != ir.Delete && !lost[w] {
			e.given = append(e.given, w.Value)
		}
	}
	e.simplex = param.Simplex && len(edits) > 0
	return e, true
}

// origin takes a position back through some edits: to an old position, or to the edit that wrote it.
func (p *proposal) origin(position linear, edits []*ir.Write) (old linear, writer *ir.Write, ok bool) {
	for _, w := range slices.Backward(edits) {
		switch sign, ok := p.facts.sign(position.plus(-1, linearOf(w.Position))); {
		case !ok:
			return old, nil, false
		case sign == 0 && w.Edit != ir.Delete:
			return old, w, true
		case sign >= 0:
			position = position.shifted(-growth(w))
		}
	}
	return position, nil, true
}

// exchanges lists those of the real values. It reports false if it cannot tell which they are.
func (p *proposal) exchanges(move *ir.Move, forward, reverse []int) (all []exchange, ok bool) {
	for _, param := range p.model.Params {
		e, ok := p.exchange(param)
		switch deletes := slices.ContainsFunc(p.edits[param.Value], func(w *ir.Write) bool { return w.Edit == ir.Delete }); {
		case !param.Discrete() && ok:
			all = append(all, e)
		case !param.Discrete(), deletes && (!ok || slices.ContainsFunc(e.taken, p.forgets)):
			return nil, false
		}
	}
	for i, aux := range move.Aux {
		var e exchange
		value := p.numbers[aux]
		if slices.Contains(forward, i) && (value != nil || !slices.Contains(reverse, i)) {
			e.taken = []*ir.Node{p.model.Graph.Read(aux)}
		}
		if slices.Contains(reverse, i) && value != nil {
			e.given = []*ir.Node{value}
		}
		if aux.Kind == ir.Variable {
			all = append(all, e)
		}
	}
	return all, true
}

// forgets reports whether an old value is not written anywhere, in which case it may count as dropped.
func (p *proposal) forgets(old *ir.Node) bool {
	return !slices.ContainsFunc(p.writes, func(w *ir.Write) bool { return w.Value == old })
}

// determinant is that of the derivatives of what is given in what is taken. A
// simplex counts all its entries but one, which is the constant less the others.
func (p *proposal) determinant(exchanges []exchange) (det *ir.Node, ok bool) {
	var taken, given []*ir.Node
	for _, e := range exchanges {
		if e.simplex && (len(e.taken) == 0 || len(e.given) == 0) {
			return nil, false
		}
		if taken = append(taken, e.taken...); e.simplex {
			e.given = e.given[1:]
		}
		given = append(given, e.given...)
	}
	if len(given) > largestJacobian || !p.readsApart(given, taken) {
		return nil, false
	}
	matrix := make([][]*ir.Node, len(given))
	for i, value := range given {
		blocks, err := diff.Jacobian(value, nil, taken, make([][]*ir.Dim, len(taken)))
		if err != nil {
			return nil, false
		}
		for _, e := range exchanges {
			for k, block := range blocks[:len(e.taken)] {
				if !e.simplex {
					matrix[i] = append(matrix[i], block.Node)
				} else if k > 0 {
					matrix[i] = append(matrix[i], block.Node.Sub(blocks[0].Node))
				}
			}
			blocks = blocks[len(e.taken):]
		}
	}
	columns := len(taken)
	for _, e := range exchanges {
		if e.simplex {
			columns--
		}
	}
	if columns != len(given) {
		return nil, false
	}
	det = minor(matrix, 1<<columns-1, map[uint]*ir.Node{0: p.model.Graph.Const(1)})
	return det, !det.Is(0)
}

// readsApart reports whether every element that flows into the values is either one of those taken, or surely none.
func (p *proposal) readsApart(values, taken []*ir.Node) bool {
	apart := true
	ir.Walk(values, func(n *ir.Node) []*ir.Node {
		if n.Type == ir.Int || slices.Contains(taken, n) {
			return nil
		}
		isElement := n.Op == ir.Gather && n.Args[0].Op == ir.Read && whole(n.Args[1])
		for _, other := range taken {
			if other.Op == ir.Gather && isElement && other.Args[0] == n.Args[0] {
				sign, _ := p.facts.sign(gap(n.Args[1], other.Args[1]))
				apart = apart && sign != 0
			}
			apart = apart && (other.Op != ir.Gather || other.Args[0] != n)
		}
		if isElement {
			return nil
		}
		return n.Args
	})
	return apart
}

// minor is the determinant of a set of columns in as many of the last rows, by Laplace's expansion.
func minor(matrix [][]*ir.Node, columns uint, done map[uint]*ir.Node) *ir.Node {
	if done[columns] == nil {
		row := matrix[len(matrix)-bits.OnesCount(columns)]
		sum, op := row[0].Num(0), [2]ir.Op{ir.Add, ir.Sub}
		for k, entry := range row {
			if bit := uint(1) << k; columns&bit != 0 && !entry.Is(0) {
				sum = ir.Apply(op[bits.OnesCount(columns&(bit-1))%2], sum, entry.Mul(minor(matrix, columns&^bit, done)))
			}
		}
		done[columns] = sum
	}
	return done[columns]
}
