package driver

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/jump"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// An Audit holds a jump.Evaluator's description against what its programs do.
type Audit struct {
	Faults []string
	// Local and Partials count the row-by-row changes and the derivatives that were compared.
	Local, Partials int
	Total           float64 // of the terms
}

type auditor struct {
	Audit
	e         jump.Evaluator
	model     *jump.Model
	variables []target.Variable
	frame     *jump.Frame
}

// audit checks the description at the state row.
func audit(e jump.Evaluator, variables []target.Variable, row []float64) Audit {
	a := &auditor{e: e, model: e.Describe(), variables: variables}
	a.frame = &jump.Frame{At: make([]float64, 4), Aux: make([]float64, 8), Scale: 0.3, Rand: rand.New(rand.NewPCG(1, 2)), Out: make([]float64, a.model.Outs)}
	for _, size := range a.model.Arrays {
		a.frame.Arrays = append(a.frame.Arrays, make([]float64, size))
	}
	copy(e.State(), row)
	e.Resize()
	for t, term := range a.model.Terms {
		a.Total += a.run(term.Whole)
		for site := range a.model.Sites {
			a.checkReads(t, site)
		}
	}
	for _, move := range a.model.Moves {
		for range 8 {
			a.checkBlock(move.Name, &move.Body)
		}
	}
	return a.Audit
}

func (a *auditor) run(p jump.Program) float64 {
	p(a.frame)
	return a.frame.Out[0]
}

// rowsReading adds up the term's rows that read an element, and reports false if any row may.
func (a *auditor) rowsReading(term jump.Formula, site, element int) (sum float64, local bool) {
	rows := map[int]bool{}
	for _, access := range term.Reads {
		if access.Site == site && access.Elements == nil {
			return 0, false
		}
		for row, read := range access.Elements {
			if access.Site == site && int(read) == element && !rows[row] {
				rows[row] = true
				for k, rest := len(term.Shape)-1, row; k >= 0; k-- {
					a.frame.At[k], rest = float64(rest%term.Shape[k]), rest/term.Shape[k]
				}
				sum += a.run(term.Row)
			}
		}
	}
	return sum, true
}

// checkReads changes each element of a site, and sees that the term changes only by the rows said to read it.
func (a *auditor) checkReads(t, site int) {
	term, state := a.model.Terms[t], a.variables[site].Row.Of(a.e.State())
	for i, old := range state {
		wholeBefore := a.run(term.Whole)
		before, local := a.rowsReading(term, site, i)
		if state[i] = old * 1.01; a.model.Sites[site].Discrete {
			state[i] = math.Abs(old - 1)
		}
		a.e.Resize()
		after, _ := a.rowsReading(term, site, i)
		if want := a.run(term.Whole) - wholeBefore; local && !same(after-before, want) {
			a.Faults = append(a.Faults, fmt.Sprintf("term %d changes by %v with %s, but its rows by %v", t, want, a.variables[site].Element(i), after-before))
		}
		if local && after != before {
			a.Local++
		}
		state[i] = old
		a.e.Resize()
	}
}

func (a *auditor) checkBlock(move string, b *jump.Block) {
	for _, step := range b.Steps {
		switch {
		case step.Draw != nil:
			a.frame.Aux[step.Aux] = a.run(step.Draw)
			if logQ := a.run(step.LogQ); math.IsInf(logQ, 0) || math.IsNaN(logQ) {
				a.Faults = append(a.Faults, fmt.Sprintf("%s: its own draw %v has log density %v", move, a.frame.Aux[step.Aux], logQ))
			}
		case a.run(step.Test) != 0:
			a.checkBlock(move, step.Then)
		default:
			a.checkBlock(move, step.Else)
		}
	}
	for w, write := range b.Writes {
		if write.Op != jump.Delete && (write.Op == jump.SetAux || !a.model.Sites[write.Target].Discrete) {
			a.checkPartials(move, b, w)
		}
	}
}

// written runs a block, and returns the elements of one write that exist.
func (a *auditor) written(b *jump.Block, write jump.Write) []float64 {
	if !write.Value.Array {
		b.Apply(a.frame)
		return []float64{a.frame.Out[write.Value.Index]}
	}
	v := a.variables[write.Target]
	each, length := v.Row.Len()/v.Axes[0].Size, 1
	if write.Op == jump.Assign {
		if length = v.Axes[0].Size; v.Resizes {
			length = int(a.run(a.model.Sites[write.Target].Length))
		}
	}
	b.Apply(a.frame)
	return slices.Clone(a.frame.Arrays[write.Value.Index][:each*length])
}

// checkPartials compares the derivatives of one write, in every real input, with central differences.
func (a *auditor) checkPartials(move string, b *jump.Block, w int) {
	check := func(aux bool, target, element, size int, x *float64) {
		const h = 1e-6
		old := *x
		*x = old + h
		up := a.written(b, b.Writes[w])
		*x = old - h
		down := a.written(b, b.Writes[w])
		*x = old
		a.written(b, b.Writes[w])
		for row := range up {
			got := 0.0
			for _, p := range b.Partials {
				if read := b.Reads[p.Read]; p.Write == w && read.Aux == aux && read.Target == target {
					got += a.partial(p, read, row, element, size)
				}
			}
			if want := (up[row] - down[row]) / (2 * h); !(math.Abs(got-want) < 1e-6) {
				a.Faults = append(a.Faults, fmt.Sprintf("%s: write %d[%d] has slope %v in input %d[%d], not %v", move, w, row, want, target, element, got))
			}
			if got != 0 {
				a.Partials++
			}
		}
	}
	for k := range a.frame.Aux {
		if x := a.frame.Aux[k]; x != math.Trunc(x) {
			check(true, k, 0, 1, &a.frame.Aux[k])
		}
	}
	for k, site := range a.model.Sites {
		state := a.variables[k].Row.Of(a.e.State())
		for i := range state {
			if !site.Discrete && !math.IsNaN(state[i]) {
				check(false, k, i, len(state), &state[i])
			}
		}
	}
}

func (a *auditor) partial(p jump.Partial, read jump.Read, row, element, size int) float64 {
	var values []float64
	if p.Value.Array {
		values = a.frame.Arrays[p.Value.Index]
	} else {
		values = a.frame.Out[p.Value.Index:]
	}
	switch {
	case read.Element != jump.All && int(a.frame.Out[read.Element]) != element, p.Diagonal && row != element:
		return 0
	case read.Element != jump.All || p.Diagonal:
		return values[row]
	}
	return values[row*size+element]
}

// same allows for NaN, which an element has that comes to exist with no value.
func same(x, y float64) bool {
	return x == y || math.Abs(x-y) < 1e-10 || math.IsNaN(x) && math.IsNaN(y)
}
