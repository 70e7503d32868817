package sites

import (
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/jump"
)

// A formula is a term of the density, or the condition on which a site exists.
type formula struct {
	jump.Formula
	mostRows int     // beyond so many, working it out whole costs less
	value    float64 // of a term at the current state, if known
	known    bool
}

// A reader is a formula that reads a site.
type reader struct {
	formula int
	// The rows that read element e are rows[first[e]:first[e+1]]. If first is nil, any may.
	first, rows []int32
	aligned     bool // row e reads element e, for every row and element
}

func (s *State) addFormula(described jump.Formula) int {
	// A row is worked out at the old state too, and without vector kernels.
	const rowCost = 8
	rows := 1
	for _, size := range described.Shape {
		rows *= size
	}
	f := formula{Formula: described, mostRows: rows / rowCost}
	if f.Whole == nil {
		f.mostRows = rows
	}
	id := len(s.formulas)
	s.formulas = append(s.formulas, f)
	for _, access := range f.Reads {
		site, r := s.sites[access.Site], reader{formula: id}
		if f.Row != nil && access.Elements != nil && f.mostRows > 0 {
			r.first, r.rows = invert(access.Elements, site.size)
			r.aligned = rows == site.size
			for row, element := range access.Elements {
				r.aligned = r.aligned && element == float64(row)
			}
		}
		site.readers = append(site.readers, r)
	}
	return id
}

// invert lists, for each of size elements, the rows that read it.
func invert(elements []float64, size int) (first, rows []int32) {
	reads := func(element float64) bool { return element >= 0 && element < float64(size) }
	first = make([]int32, size+1)
	for _, element := range elements {
		if reads(element) {
			first[int(element)]++
		}
	}
	for e := range size {
		first[e+1] += first[e]
	}
	rows = make([]int32, first[size])
	for row, element := range slices.Backward(elements) {
		if reads(element) {
			first[int(element)]--
			rows[first[int(element)]] = int32(row)
		}
	}
	return first, rows
}

// value returns a term at the current state.
func (s *State) value(f *formula) float64 {
	if !f.known {
		f.value, f.known = s.run(f.Whole), true
	}
	return f.value
}

func (s *State) sumRows(f *formula, rows []int32) float64 {
	sum := 0.0
	for _, row := range rows {
		s.place(f.Shape, int(row))
		sum += s.run(f.Row)
	}
	return sum
}

// A reach is the part of each formula that some changes affect.
type reach struct {
	touched []int // the formulas with any part affected
	parts   []part
}

type part struct {
	rows           []int32
	touched, whole bool
	value          float64 // at the proposed state
}

func (r *reach) reset() {
	for _, id := range r.touched {
		p := &r.parts[id]
		p.rows, p.touched, p.whole = p.rows[:0], false, false
	}
	r.touched = r.touched[:0]
}

func (r *reach) part(id int) *part {
	p := &r.parts[id]
	if !p.touched {
		p.touched, r.touched = true, append(r.touched, id)
	}
	return p
}

// touch adds the rows that read an element.
func (r *reach) touch(formulas []formula, site *site, element int) {
	for i := range site.readers {
		reader := &site.readers[i]
		p := r.part(reader.formula)
		if p.whole = p.whole || reader.first == nil; p.whole {
			continue
		}
		rows := reader.rows[reader.first[element]:reader.first[element+1]]
		if p.whole = len(p.rows)+len(rows) > formulas[reader.formula].mostRows; p.whole {
			continue
		}
		p.rows = append(p.rows, rows...)
	}
}

// touchAll adds all that reads a site.
func (r *reach) touchAll(site *site) {
	for i := range site.readers {
		r.part(site.readers[i].formula).whole = true
	}
}

// distinct returns each of the part's rows once.
func (p *part) distinct() []int32 {
	if len(p.rows) > 1 {
		slices.Sort(p.rows)
		p.rows = slices.Compact(p.rows)
	}
	return p.rows
}
